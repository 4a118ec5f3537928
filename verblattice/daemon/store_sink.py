"""Files into a store."""

from collections.abc import Callable

from verblattice.consumers.marks import Mark, Marks
from verblattice.consumers.route import Router
from verblattice.daemon.metrics import Metrics
from verblattice.errors import VerblatticeError
from verblattice.formats.base import Format
from verblattice.records.batch import Batch
from verblattice.records.intake import Intake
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
        store.amend(profile=store.about.profile.joined(request).settled())
        self.commit_size = commit_size
        self._store, self._metrics, self._on_stored = store, metrics, on_stored
        self._router = Router(store.about.profile)
        self._subject: str | None = None
        with store.reading() as cursors:
            self._marks = Marks(files.all_marks(cursors))

    def begin(self, file_format: Format, opening: int | None) -> Marks:
        file_format.admit(self._store.about.profile, "the store")
        self._subject = file_format.subject
        return self._marks

    def add(self, intake: Intake) -> None:
        self._router.add(intake)
        for kind, count in intake.counts().items():
            self._metrics.taken.labels(kind).inc(count)
        for problem in intake.problems:
            self._metrics.refused.labels(problem.reason).inc(not problem.kept)

    def commit(self, mark: Mark | None) -> None:
        batches, store = self._router.drain(), self._store
        if batches:
            store.amend(profile=store.about.profile.joined(Profile(subject=self._subject)))
        with self._metrics.commit_time.time(), store.writing() as cursors:
            for batch in batches:
                log.append(cursors, batch)
            if mark:
                files.put_mark(cursors, mark.key(), mark.packed())
        if mark:
            self._marks.learn([mark.packed()])
        if self._on_stored:
            for batch in batches:
                self._on_stored(batch)
