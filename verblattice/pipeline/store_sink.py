"""Files into a store, and the store's memory of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

import msgspec

from verblattice.consumers.converting import Converter
from verblattice.consumers.repeats import Places
from verblattice.consumers.route import route
from verblattice.errors import VerblatticeError
from verblattice.formats.base import Format
from verblattice.pipeline.metrics import Metrics
from verblattice.records.batch import Batch
from verblattice.records.building import withdrawal_batches
from verblattice.records.document import Listing, Withdrawal
from verblattice.records.file_progress import Book, Note
from verblattice.records.intake import Tally
from verblattice.records.profile import Profile
from verblattice.records.runs import with_places
from verblattice.store import documents, notes, pieces
from verblattice.store.appending import Appended, append
from verblattice.store.store import Store


def refuse_if_fed_by_kafka(store: Store, command: str) -> None:
    if store.about.ledger:
        raise VerblatticeError(
            f"Kafka feeds the store {store.path}, and its next rebuild would undo this. "
            f"Use: verblattice {command} --kafka HOST:PORT"
        )


def store_to_amend(path: Path, command: str) -> Store:
    """A daemon may hold its lock, and stopping that would not help, so look before locking."""
    with Store(path) as store:
        refuse_if_fed_by_kafka(store, command)
    return Store(path, write=True)


class StoreArchive:
    """An `Archive`. Whoever amends it must then bring the lists up to date."""

    losses = 0

    def __init__(
        self, store: Store, on_stored: Callable[[Appended], None] = lambda _: None
    ) -> None:
        self._store, self._on_stored = store, on_stored

    def notes(self, book: Book, prefix: bytes = b"") -> Mapping[bytes, bytes]:
        with self._store.reading() as cursors:
            return notes.read(cursors, book, prefix)

    def withdrawals(self, source: bytes) -> list[Withdrawal]:
        with self._store.reading() as cursors:
            return list(pieces.withdrawals(cursors, self._store.about.profile.words_shard, source))

    def listings(self) -> list[Listing]:
        with self._store.reading() as cursors:
            return documents.listings(cursors)

    def amend(self, notes: list[Note], withdrawals: list[Withdrawal]) -> None:
        self.commit(withdrawal_batches(self._store.about.profile, withdrawals), notes)

    def commit(self, batches: Iterable[Batch], new_notes: Iterable[Note] = ()) -> Appended:
        with self._store.writing() as cursors:
            appended = append(cursors, self._store.about.profile.words_shard, enumerate(batches))
            notes.write(cursors, new_notes)
        self._on_stored(appended)
        return appended


class StoreSink:
    """A `Sink` for `ingest` and for a watched folder."""

    is_exclusive = True

    def __init__(
        self,
        store: Store,
        request: Profile,
        metrics: Metrics,
        commit_size: int,
        on_stored: Callable[[Appended], None],
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        refuse_if_fed_by_kafka(store, "send FILE...")
        # Nothing is fixed until something is counted, so a first attempt can be put right.
        profile = store.about.profile
        store.amend(
            profile=(profile.overridden if store.is_blank() else profile.joined)(request).settled()
        )
        self.commit_size, self.archive = commit_size, StoreArchive(store, on_stored)
        self._store, self._metrics, self._pause = store, metrics, pause
        self._batches: list[Batch] = []
        self._subject: str | None = None

    @property
    def profile(self) -> Profile:
        return self._store.about.profile

    def begin(self, file_format: Format, opening: int | None) -> None:
        file_format.admit(self.profile, "the store")
        self._subject = file_format.subject

    def converter(self) -> Converter:
        return partial(route, self.profile, self._store.about.rules)

    def add(self, converted: bytes, places: Places | None, tally: Tally) -> None:
        batches = msgspec.msgpack.decode(converted, type=list[Batch])
        if places is not None:
            for batch in batches:
                batch.origins = with_places(batch.origins, places, "alignments" in tally.taken)
        self._batches += batches
        self._metrics.count(tally)

    def commit(self, notes: list[Note], withdrawals: list[Withdrawal]) -> Counter[str]:
        batches, self._batches = self._batches, []
        if batches:
            self._store.amend(profile=self.profile.joined(Profile(subject=self._subject)))
        batches += withdrawal_batches(self.profile, withdrawals)
        with self._metrics.commit_time.time():
            appended = self.archive.commit(batches, notes)
        self._metrics.count(Tally(known=appended.known))
        return appended.known

    def pause(self) -> None:
        self._pause()
