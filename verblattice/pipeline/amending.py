"""`remove`, `reextract` and `purge`, on a store that files feed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from verblattice.consumers import removing
from verblattice.consumers.sinks import Progress
from verblattice.errors import VerblatticeError
from verblattice.pipeline import reextracting
from verblattice.pipeline.ingest import keeping_current
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.reextracting import Reextraction
from verblattice.pipeline.replaying import Reach, Replay
from verblattice.pipeline.store_sink import StoreArchive, store_to_amend
from verblattice.pipeline.worker import Worker
from verblattice.records.batch import Kind
from verblattice.records.building import withdrawal_batches
from verblattice.records.document import PIECE_KEY, Listing
from verblattice.records.file_progress import Book, Note
from verblattice.records.rules import Corrections, Rules
from verblattice.records.runs import are_live
from verblattice.records.selection import Selection
from verblattice.store import log, queries
from verblattice.store.store import Store, successor
from verblattice.store.verb_state import VerbState, put_state


def remove(
    path: Path, selection: Selection, dry_run: bool, max_vertices: int, progress: Progress
) -> list[Listing]:
    if dry_run:
        with Store(path) as store:
            return removing.remove(StoreArchive(store), selection, dry_run)
    with (
        store_to_amend(path, "remove") as store,
        _amended(store, max_vertices, progress) as archive,
    ):
        return removing.remove(archive, selection)


def reextract(
    path: Path, lemmas: Corrections | None, max_vertices: int, progress: Progress
) -> Reextraction:
    """`lemmas`, if given, become the store's table."""
    with store_to_amend(path, "reextract") as store:
        former = store.about.rules
        if lemmas is not None:
            store.amend(rules=Rules(lemmas))
        with _amended(store, max_vertices, progress) as archive:
            return reextracting.reextract(store, former, archive.commit, progress)


def purge(path: Path, max_vertices: int, progress: Progress) -> tuple[int, int]:
    """Write the store anew, without what was withdrawn. Returns its size before and after."""
    with Store(path, write=True, create=False) as old:
        if old.about.ledger:
            raise VerblatticeError(
                f"Kafka feeds the store {path}, and its ledger holds the text too. To purge both, "
                "`carry` the stores to a new --topic-prefix, run on new stores, and delete the old"
            )
        about, before = msgspec.structs.replace(old.about, purges=old.about.purges + 1), old.size()
        with successor(path, about) as new, _amended(new, max_vertices, progress) as archive:
            _keep_revisions(old, new)
            shards = range(about.profile.words_shard + 1)
            for shard in shards:
                replay = Replay(old, shard, about.profile)
                for step in replay.steps(Reach()):
                    archive.commit(step.batches)
                progress("Copying", shard + 1, len(shards))
            removals = [one for one in replay.withdrawals if len(one.key) < PIECE_KEY]
            notes = (Note(b, *pair) for b in Book for pair in StoreArchive(old).notes(b).items())
            archive.commit(withdrawal_batches(about.profile, removals), notes)
        return before, old.size()


def _keep_revisions(old: Store, new: Store) -> None:
    """A revision never falls, so each new log starts where it will end at the old one's."""
    with new.writing() as cursors:
        for key, state in (pair for kind in Kind for pair in queries.states(old, kind)):
            with old.reading() as source:
                live = int(are_live(log.read(source, key, state, 0, state.records).rows()).sum())
            if live:
                put_state(cursors, key, VerbState(state.records - live))


@contextmanager
def _amended(store: Store, max_vertices: int, progress: Progress) -> Iterator[StoreArchive]:
    worker = Worker(store, Metrics(), 0, max_vertices)
    with keeping_current(worker, progress):
        yield StoreArchive(store, worker.note)
