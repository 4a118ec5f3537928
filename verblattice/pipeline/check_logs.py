"""`check` on what only ever grows: the logs, and the examples that their records name."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from verblattice.consumers.sinks import Progress
from verblattice.particles.evidence import Evidence
from verblattice.pipeline.checking import UNREADABLE, Fault, all_shards, rows
from verblattice.records import format1
from verblattice.records.batch import Block, Kind, decode_example
from verblattice.records.clause import ALWAYS_FITTING_SLOTS, cube_size
from verblattice.records.limits import MAX_CLAUSE_BYTES, MAX_COUNT, MAX_CUBE
from verblattice.records.notation import Slots
from verblattice.records.origins import NO_EXAMPLE
from verblattice.records.runs import Origins, Run, are_live, read_origins
from verblattice.store import log, pieces
from verblattice.store.shards import Totals, get_totals
from verblattice.store.store import Store
from verblattice.store.tables import NUMBERED, Cursors
from verblattice.store.verb_state import NO_CHUNK, VerbKey, VerbState, each_state
from verblattice.translations.pairing import decode_pairing, decode_sides, decode_target

RECORDS_AT_ONCE = 10_000
"""So many are read before the store's pages are given back."""

_decode_slots = msgspec.msgpack.Decoder(Slots).decode
_decode_evidence = msgspec.msgpack.Decoder(Evidence).decode


def blocks(store: Store, shard: int, end: int) -> Iterator[tuple[int, list[msgspec.Raw]]]:
    """The shard's examples before number `end`: each block's, after the number of its first."""
    for key, packed in rows(store, "examples", bytes((shard,))):
        if (last := NUMBERED.unpack(key)[1]) >= end:
            return
        items = Block(0, packed).items()
        yield last + 1 - len(items), items


def examples(store: Store, progress: Progress) -> Iterator[Fault]:
    """The words shard's are read along with the word index."""
    for shard in all_shards(store):
        with store.reading() as cursors:
            total, reached = get_totals(cursors, shard).examples, 0
            has_more = _has_from(cursors.examples, shard, total)
        for first, items in blocks(store, shard, total):
            if first != reached:
                break
            reached += len(items)
            for item in items if shard != store.about.profile.words_shard else ():
                decode_example(item)
        if reached != total or has_more:
            yield Fault("examples", f"those of shard {shard} go astray at {reached:,} of {total:,}")
        progress("Reading examples", shard + 1, len(all_shards(store)))


def logs(store: Store, progress: Progress) -> Iterator[Fault]:
    for shard in range(store.about.profile.shard_count):
        yield from _logs_of(store, shard)
        progress("Reading logs", shard + 1, store.about.profile.shard_count)


def confirm_contents(kind: Kind, run: Run) -> None:
    """Raises one of `UNREADABLE`. The kernels trust a record, and could crash on a damaged one."""
    contents = run.all_contents()
    for content, count in zip(contents, run.rows()["count"].tolist(), strict=True):
        if not 0 <= count <= MAX_COUNT:
            raise ValueError(f"a record has the count {count}")
        if kind == Kind.VPC:
            if count:
                _decode_evidence(content)
            continue
        if kind == Kind.TRANSLATION and count:
            content = (found := decode_pairing(content)).slots
            decode_target(found.target), decode_sides(found.sides)
        if len(content) > MAX_CLAUSE_BYTES or (
            len(slots := _decode_slots(content)) > ALWAYS_FITTING_SLOTS
            and cube_size(slots) > MAX_CUBE
        ):
            raise ValueError("a clause is past the limits")


def _logs_of(store: Store, shard: int) -> Iterator[Fault]:
    named, has_format_1 = defaultdict[VerbKey, set[int]](set), False
    with store.reading() as cursors:
        totals = get_totals(cursors, shard)
        states = dict(pair for kind in Kind for pair in each_state(cursors, shard, kind))
        for piece in (held.piece for held in pieces.each(cursors, shard)):
            has_format_1 |= piece.key == format1.KEY
            for verb in piece.verbs if piece.key != format1.KEY else ():
                named[VerbKey(shard, piece.kind, verb)].add(piece.number)
        has_more = _has_from(cursors.log, shard, totals.chunks)
    owned, unreleased = set[int](), 0
    for key, state in states.items():
        name, numbers = f"{key.kind.label} {key.verb}", named.pop(key, set())
        if store.about.profile.shard_of(key.verb) != shard:
            yield Fault("verbs", f"{name} lies in shard {shard}, which is not its own")
        try:
            with store.reading() as cursors:
                origins = _follow(cursors, key, state, owned)
        except UNREADABLE as error:
            yield Fault("log", f"{name}: its log cannot be read ({error})")
            continue
        # A purged log starts at the revision that lets it end at the old one's.
        if len(origins) > state.records or (
            len(origins) < state.records and not store.about.purges
        ):
            yield Fault("log", f"{name}: its log has {len(origins):,} records, unlike its totals")
        yield from _against_others(name, origins, totals, numbers, has_format_1)
        if (unreleased := unreleased + len(origins)) >= RECORDS_AT_ONCE:
            unreleased = 0
            store.release_pages()
    for key in named:
        yield Fault("verbs", f"{key.kind.label} {key.verb} has pieces, and no log")
    if has_more or len(owned) != totals.chunks:
        yield Fault("log", f"shard {shard} has chunks that its verbs or its totals do not name")


def _follow(cursors: Cursors, key: VerbKey, state: VerbState, owned: set[int]) -> Origins:
    """The origins along a verb's chain of chunks, which are added to `owned`."""
    number, end, origins = state.last_chunk, state.records, []
    while number != NO_CHUNK:
        if number in owned or not cursors.log.set_key(NUMBERED.pack(key.shard, number)):
            raise ValueError(f"chunk {number} is missing, or is another's")
        owned.add(number)
        header, run = log.get_chunk(cursors, key.shard, number)
        is_linked = header.previous < number and header.first + header.records == end
        if not is_linked or header.kind != key.kind or run.size != header.records:
            raise ValueError(f"chunk {number} does not fit the chain")
        confirm_contents(key.kind, run)
        origins.append(run.origins)
        number, end = header.previous, header.first
    return read_origins(b"".join(reversed(origins)))


def _against_others(
    name: str, origins: Origins, totals: Totals, held: set[int], has_format_1: bool
) -> Iterator[Fault]:
    """`held` are the pieces that name the verb. Format 1's may be in any log."""
    if np.any((origins["example"] < NO_EXAMPLE) | (origins["example"] >= totals.examples)):
        yield Fault("log", f"{name}: a record names an example that its shard lacks")
    live = set(origins["piece"][are_live(origins)].tolist())
    if has_format_1:
        live.discard(format1.NUMBER)
    if live != held:
        yield Fault(
            "pieces", f"{name}: its log and the pieces disagree on piece {min(live ^ held)}"
        )


def _has_from(cursor: Any, shard: int, number: int) -> bool:
    return bool(cursor.set_range(NUMBERED.pack(shard, number)) and cursor.key()[0] == shard)
