"""A recount of every verb from its log, against what the store has derived."""

from collections.abc import Iterator

from verblattice.consumers.sinks import Progress
from verblattice.pipeline.job import counts_type
from verblattice.records.batch import Kind
from verblattice.records.limits import TooLargeError
from verblattice.records.runs import are_counted
from verblattice.store import lists, log, snapshots
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey, VerbState, each_state, get_state


def faults(store: Store, progress: Progress) -> Iterator[str]:
    with store.reading() as cursors:
        shards = range(store.about.profile.shard_count)
        keys = [key for n in shards for kind in Kind for key, _ in each_state(cursors, n, kind)]
    for done, key in enumerate(keys, 1):
        try:
            fault = _fault(store, key)
        except (TooLargeError, ValueError, TypeError, IndexError) as error:
            fault = f"its data cannot be read ({error})"
        if fault:
            yield f"{key.kind.label} {key.verb}: {fault}"
        progress("Recounting", done, len(keys))


def _fault(store: Store, key: VerbKey) -> str | None:
    """The recount merges only the records that count, so it owes nothing to ⊖."""
    kind = counts_type(key.kind)
    with store.reading() as cursors:
        state = get_state(cursors, key) or VerbState()
        ranked = state.ranked.revision if state.ranked else 0
        whole, stored = log.read(cursors, key, state, 0, ranked), lists.read(cursors, key)
        size = whole.size + log.read(cursors, key, state, ranked, state.records).size
        loaded, tail = snapshots.start_for(kind, cursors, key, state, ranked)
    if size > state.records or (size < state.records and not store.about.purges):
        return f"its log has {size:,} records, unlike its totals"
    if not state.ranked:
        return None
    counted = are_counted(whole.rows())
    recounts = {
        "its log": (kind.empty(whole.size), whole if counted.all() else whole.only(counted))
    }
    if loaded.edition:
        recounts["its stored lattice"] = loaded.counts, tail
    for name, (counts, run) in recounts.items():
        counts.merge(run)
        counts.rank(state.ranked.thresholds)
        rows = counts.rows().unpack()
        if len(rows) != state.listed or {r.key: r for r in rows} != {r.key: r for r in stored}:
            return f"its list is not the one that {name} gives"
        if (
            counts.occurrences != state.occurrences
            and not state.suspended_at
            and state.records == ranked
        ):
            return f"{name} gives {counts.occurrences:,} uses, unlike its totals"
    return None
