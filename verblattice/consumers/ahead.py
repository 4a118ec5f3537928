"""Starting on the next files while one is stored, so that many small ones use every core."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from verblattice.consumers import converting
from verblattice.consumers.planning import Plan, Planner
from verblattice.consumers.reading import Result, results_of
from verblattice.consumers.sinks import Sink
from verblattice.consumers.sources import Sources
from verblattice.consumers.versions import Versions
from verblattice.errors import VerblatticeError
from verblattice.formats.json_lines import OneVerb
from verblattice.formats.text import TextFile
from verblattice.processes import TASKS_AHEAD, Pool, cores


class Begun(NamedTuple):
    plan: Plan
    results: Iterator[Result]


class Ahead:
    """It plans a file before its turn, which is safe only where no one else writes to the sink."""

    def __init__(self, sink: Sink, versions: Versions, sources: Sources) -> None:
        self._sink, self._versions, self._sources = sink, versions, sources

    def is_worthwhile(self, size: int) -> bool:
        """For files of so many bytes in all."""
        is_possible = self._sink.is_exclusive and not (
            self._sources.parser or self._versions.old_files
        )
        return is_possible and cores() > 1 and size >= converting.TASK_SIZE

    def each(self, files: Sequence[TextFile]) -> Iterator[tuple[TextFile, Begun | None]]:
        """One that is not begun is left to be planned in its turn, and none is begun past it."""
        waiting: deque[tuple[TextFile, Begun]] = deque()
        with Pool(cores()) as pool:
            for file in files:
                plan = self._plan_if_new(file)
                if plan and all(plan.progress.name != its.plan.progress.name for _, its in waiting):
                    waiting.append((file, Begun(plan, results_of(plan, self._sink, pool))))
                    while _has_enough(waiting, pool):
                        yield waiting.popleft()
                else:
                    while waiting:
                        yield waiting.popleft()
                    yield file, None
            yield from waiting

    def _plan_if_new(self, file: TextFile) -> Plan | None:
        """Only if the files before it cannot change its plan."""
        if file.is_rereadable() and not self._versions.at(file.paths())[0]:
            with suppress(VerblatticeError):  # Its turn will report that.
                plan = Planner(self._sink, self._versions, self._sources, file, None).plan()
                if plan and plan.file_format.topic != "candidates":
                    return None if isinstance(plan.file_format, OneVerb) else plan
        return None


def _has_enough(waiting: deque[tuple[TextFile, Begun]], pool: Pool) -> bool:
    """Whether the helpers will have work while the first is stored."""
    after_first = [file.size() or 0 for file, _ in waiting][1:]
    return len(after_first) >= TASKS_AHEAD * pool.size or sum(after_first) >= converting.TASK_SIZE
