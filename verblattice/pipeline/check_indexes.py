"""`check` on the indexes of elements, of verbs' forms and of pieces' owners."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from verblattice.consumers.sinks import Progress
from verblattice.pipeline.check_lists import sound_log
from verblattice.pipeline.checking import UNREADABLE, Fault, all_shards, rows
from verblattice.records import format1
from verblattice.records.batch import Kind
from verblattice.records.document import DOCUMENT_KEY
from verblattice.records.runs import Run, are_counted
from verblattice.store import elements, pieces
from verblattice.store.shards import get_totals
from verblattice.store.store import Store
from verblattice.store.tables import NUMBERED, Cursors, each_under
from verblattice.store.verb_state import VerbKey, each_state, get_state


def element_index(store: Store, progress: Progress) -> Iterator[Fault]:
    """Each verb's digests, times their counts, add up to the same in the index and in its log."""
    shards = range(store.about.profile.shard_count)
    for shard in shards:
        with store.reading() as cursors:
            states, sums = list(each_state(cursors, shard, Kind.PVCC)), _sums(cursors, shard)
        for key, state in states:
            try:
                with store.reading() as cursors:
                    whole = sound_log(
                        cursors, key, state, state.ranked.revision if state.ranked else 0
                    )
            except UNREADABLE:
                continue  # The check on the logs reports it.
            if (sums.pop(key.verb, 0) - _sum_of(whole)) % 2**64:
                yield Fault("elements", f"those of {key.verb} are not the ones that its log gives")
        for verb in sums:
            yield Fault("elements", f"shard {shard} has some of {verb}, which has no log")
        store.release_pages()
        progress("Reading the index of elements", shard + 1, len(shards))


def forms(store: Store, _: Progress) -> Iterator[Fault]:
    for key, value in rows(store, "forms"):
        form, _separator, verb = key[1:].partition(b"\xff")
        with store.reading() as cursors:
            state = any(get_state(cursors, VerbKey(key[0], kind, verb.decode())) for kind in Kind)
        if value or not state:
            yield Fault("forms", f"{form.decode()} is not the form of any verb")


def owners(store: Store, _: Progress) -> Iterator[Fault]:
    for shard in all_shards(store):
        with store.reading() as cursors:
            keys = [key for key, _ in each_under(cursors.owners, bytes((shard,)))]
            numbers = range(1, get_totals(cursors, shard).pieces + 1)
            held = [
                one.piece for one in pieces.each(cursors, shard) if one.piece.key != format1.KEY
            ]
            named = pieces.owners(cursors, shard, (piece.number for piece in held))
        is_whole = keys == [NUMBERED.pack(shard, number) for number in numbers]
        if not is_whole or named != b"".join(piece.key[:DOCUMENT_KEY] for piece in held):
            yield Fault("owners", f"those of shard {shard} are unlike its pieces")


def _sums(cursors: Cursors, shard: int) -> Counter[str]:
    sums, stored = Counter[str](), sum(1 for _ in each_under(cursors.elements, bytes((shard,))))
    runs = elements.runs(cursors, shard)
    for run in runs:
        verbs, size = elements.names(cursors, shard, run).verbs, 0
        own = np.zeros(len(verbs), np.uint64)
        for page in elements.pages(cursors, shard, run):
            np.add.at(own, page.verbs, page.keys * page.counts.astype(np.uint64))
            size, stored = size + len(page.keys), stored - 1
        if size != run.rows:
            raise ValueError(f"a run of shard {shard} has {size:,} rows, unlike its totals")
        sums.update(dict(zip(verbs, own.tolist(), strict=True)))
    if stored != len(runs) + bool(runs):
        raise ValueError(f"shard {shard} has rows that are in no run")
    return sums


def _sum_of(log: Run) -> int:
    from verblattice.lattice.digests import Digested  # It loads the compiler, which is slow.

    digested, origins = Digested(log.contents, np.zeros(log.size, np.int64), True), log.rows()
    counts = (origins["count"] * are_counted(origins)).astype(np.uint64)
    return int((digested.keys * counts.repeat(np.diff(digested.ends, prepend=0))).sum())
