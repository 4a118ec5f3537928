"""`check` on what is derived from the logs: a recount of every verb."""

from collections.abc import Iterator
from operator import attrgetter

import msgspec

from verblattice.consumers.sinks import Progress
from verblattice.pipeline.check_logs import RECORDS_AT_ONCE, confirm_contents
from verblattice.pipeline.checking import UNREADABLE, Fault
from verblattice.pipeline.job import counts_type
from verblattice.records.batch import Kind
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import Run, are_counted
from verblattice.store import lists, log, snapshots
from verblattice.store.snapshots import Counts, top_of
from verblattice.store.store import Store
from verblattice.store.tables import Cursors, each_under
from verblattice.store.verb_state import VerbKey, VerbState, each_state, get_state

_BY_KEY = attrgetter("key")


def orphans(store: Store, _: Progress) -> Iterator[Fault]:
    for table in ("lists", "snapshots"):
        for shard in range(store.about.profile.shard_count):
            with store.reading() as cursors:
                found = list(_orphans_in(cursors, table, shard))
            yield from found
            store.release_pages()


def recounts(store: Store, progress: Progress) -> Iterator[Fault]:
    with store.reading() as cursors:
        shards = range(store.about.profile.shard_count)
        sizes = {
            key: state.records
            for shard in shards
            for kind in Kind
            for key, state in each_state(cursors, shard, kind)
        }
    unreleased = 0
    for done, (key, size) in enumerate(sizes.items(), 1):
        for table, fault in _recount(store, key):
            yield Fault(table, f"{key.kind.label} {key.verb}: {fault}")
        if (unreleased := unreleased + size) >= RECORDS_AT_ONCE:
            unreleased = 0
            store.release_pages()
        progress("Recounting", done, len(sizes))


def _orphans_in(cursors: Cursors, table: str, shard: int) -> Iterator[Fault]:
    keys = each_under(getattr(cursors, table), bytes((shard,)))
    for kind, verb in {(key[1], key[2:].partition(b"\xff")[0]) for key, _ in keys}:
        state = get_state(cursors, key := VerbKey(shard, Kind(kind), verb.decode()))
        if not (state and (state.list_parts if table == "lists" else state.snapshot)):
            yield Fault(table, f"{key.kind.label} {key.verb} has rows that its totals do not name")


def _recount(store: Store, key: VerbKey) -> Iterator[Fault]:
    """The recount merges only the records that count, so it owes nothing to ⊖."""
    kind, table = counts_type(key.kind), "log"
    try:
        with store.reading() as cursors:
            state = get_state(cursors, key) or VerbState()
            ranked = state.ranked.revision if state.ranked else 0
            whole = sound_log(cursors, key, state, ranked)
            table = "lists"
            stored = _sound_list(cursors, key, state)
            table = "snapshots"
            if state.snapshot:
                _confirm_snapshot(cursors, key, state.snapshot.revision <= ranked)
                loaded, tail = snapshots.start_for(kind, cursors, key, state, ranked)
        if not state.ranked:
            return
        table, counted = "lists", are_counted(whole.rows())
        run = whole if counted.all() else whole.only(counted)
        if fault := _compare(kind.empty(run.size), run, state, stored, "its log"):
            yield Fault(table, fault)
        elif state.snapshot:
            table = "snapshots"
            if sorted(loaded.top or (), key=_BY_KEY) != sorted(top_of(loaded.counts), key=_BY_KEY):
                yield Fault(table, "its stored lattice has another top than its list")
            elif fault := _compare(loaded.counts, tail, state, stored, "its stored lattice"):
                yield Fault(table, fault)
    except UNREADABLE as error:
        yield Fault(table, f"its data cannot be read ({error})")


def sound_log(cursors: Cursors, key: VerbKey, state: VerbState, stop: int) -> Run:
    if stop > state.records:
        raise ValueError("its list is of records that its log lacks")
    # `log.read` would follow a chain that loops for ever.
    number = state.last_chunk
    while number >= 0:
        header, run = log.get_chunk(cursors, key.shard, number)
        if header.previous >= number:
            raise ValueError(f"chunk {number} does not fit the chain")
        confirm_contents(key.kind, run)
        number = header.previous
    return log.read(cursors, key, state, 0, stop)


def _sound_list(cursors: Cursors, key: VerbKey, state: VerbState) -> dict[bytes, Row]:
    parts = dict(each_under(cursors.lists, key.numbered()))
    size = sum(msgspec.msgpack.decode(part, type=Rows).count for part in parts.values())
    if list(parts) != list(map(key.numbered, range(state.list_parts))) or size != state.list_rows:
        raise ValueError("its list is not the one that its totals describe")
    return {row.key: row for row in lists.read(cursors, key)}


def _confirm_snapshot(cursors: Cursors, key: VerbKey, is_in_time: bool) -> None:
    if not is_in_time:
        raise ValueError("its stored lattice is ahead of its list")
    if key.kind == Kind.PVCC:
        from verblattice.lattice.soundness import confirm_sound  # It loads the compiler.

        confirm_sound(lambda number: snapshots.parts(cursors, key)(number).joined())


def _compare(
    counts: Counts, run: Run, state: VerbState, stored: dict[bytes, Row], source: str
) -> str | None:
    assert state.ranked
    counts.merge(run)
    counts.rank(state.ranked.thresholds)
    rows = counts.rows().unpack()
    if len(rows) != state.listed or {row.key: row for row in rows} != stored:
        return f"its list is not the one that {source} gives"
    is_current = not state.suspended_at and state.records == state.ranked.revision
    if is_current and counts.occurrences != state.occurrences:
        return f"{source} gives {counts.occurrences:,} uses, unlike its totals"
    return None
