"""Files into a store."""

from collections.abc import Callable
from functools import partial

import msgspec

from verblattice.consumers.files import Converter
from verblattice.consumers.marks import Mark, Marks
from verblattice.consumers.route import route
from verblattice.errors import VerblatticeError
from verblattice.formats.base import Format
from verblattice.pipeline.metrics import Metrics
from verblattice.records.batch import Batch
from verblattice.records.intake import Tally
from verblattice.records.profile import Profile
from verblattice.store import files, log
from verblattice.store.store import Store


class StoreSink:
    def __init__(
        self,
        store: Store,
        request: Profile,
        metrics: Metrics,
        commit_size: int,
        on_stored: Callable[[Batch], None] | None = None,
    ) -> None:
        if store.about.ledger:
            raise VerblatticeError(
                f"Kafka feeds the store {store.path}, and it would lose these records at its "
                "next rebuild. Use: verblattice send FILE... --kafka HOST:PORT"
            )
        # Nothing is fixed until something is counted, so a first attempt can be put right.
        profile = store.about.profile
        store.amend(
            profile=(profile.overridden if store.is_blank() else profile.joined)(request).settled()
        )
        self.commit_size = commit_size
        self._store, self._metrics, self._on_stored = store, metrics, on_stored
        self._batches: list[Batch] = []
        self._subject: str | None = None
        with store.reading() as cursors:
            self._marks = Marks(files.all_marks(cursors))

    def begin(self, file_format: Format, opening: int | None) -> Marks:
        file_format.admit(self._store.about.profile, "the store")
        self._subject = file_format.subject
        return self._marks

    def converter(self) -> Converter:
        return partial(route, self._store.about.profile)

    def add(self, converted: bytes, tally: Tally) -> None:
        self._batches += msgspec.msgpack.decode(converted, type=list[Batch])
        self._metrics.count(tally)

    def commit(self, mark: Mark | None) -> None:
        store, batches, self._batches = self._store, self._batches, []
        if batches:
            store.amend(profile=store.about.profile.joined(Profile(subject=self._subject)))
        with self._metrics.commit_time.time(), store.writing() as cursors:
            log.append(cursors, batches)
            if mark:
                files.put_mark(cursors, mark.key(), mark.packed())
        if mark:
            self._marks.learn([mark.packed()])
        if self._on_stored:
            for batch in batches:
                self._on_stored(batch)
