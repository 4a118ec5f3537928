"""The daemon on a folder of files."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from verblattice.consumers.files import FileReader
from verblattice.consumers.folder import Folder
from verblattice.consumers.sources import Sources
from verblattice.daemon.loop import Daemon
from verblattice.pipeline.outcome import Update
from verblattice.pipeline.store_sink import StoreSink
from verblattice.records.batch import Kind
from verblattice.records.decoding import Problem
from verblattice.records.published import VerbList

logger = logging.getLogger(__name__)

COMMIT_SIZE = 2**23
LOOK_SECONDS = 0.5


class FolderFeed:
    def __init__(
        self,
        daemon: Daemon,
        path: Path,
        sources: Sources,
        show: Callable[[Kind, VerbList[Any]], None],
    ) -> None:
        store, self._stopping, self._show = daemon.store, daemon.stopping, show
        self.worker = daemon.worker(self._publish)
        profile = sources.with_language(daemon.settings.counting.profile)
        sink = StoreSink(store, profile, daemon.metrics, COMMIT_SIZE, self.worker.note)
        reader = FileReader(sink, _report, sources)
        on_refusal = daemon.metrics.refused.labels("file").inc
        folder = Folder(path, reader, sources.encoding, store.path, on_refusal)
        daemon.metrics.refused_files.set_function(lambda: len(folder.refused))
        self._folder, self._steps, self._health = folder, folder.steps(), daemon.health
        self.worker.take_all()

    def pull(self, timeout: float) -> None:
        has_read = next(self._steps)
        self._health.set("folder", self._folder.trouble)
        if not has_read and self.worker.is_flooded:
            self.worker.end_flood()
        elif not has_read:
            self._stopping.wait(min(timeout, LOOK_SECONDS))

    def work(self, seconds: float) -> None:
        self.worker.work(seconds)

    def _publish(self, _: int, updates: list[Update]) -> None:
        for update in updates:
            self._show(update.key.kind, update.message)


def _report(name: str, problem: Problem) -> None:
    place = {"file": name, "line": problem.place, "cause": problem.detail}
    logger.warning("record kept" if problem.kept else "record refused", extra=place)
