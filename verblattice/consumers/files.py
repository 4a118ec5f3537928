"""Reading files and pipes into a store, or to Kafka."""

import time
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, takewhile

from verblattice.consumers import removing
from verblattice.consumers.converting import Conversion, converted, size_of
from verblattice.consumers.labelling import StreamLabeller
from verblattice.consumers.planning import Planner
from verblattice.consumers.reading import Reading, refuse_if_foreign
from verblattice.consumers.sinks import Progress, Report, Sink, Summary
from verblattice.consumers.sources import Sources
from verblattice.consumers.versions import Versions
from verblattice.errors import StoreError, VerblatticeError
from verblattice.formats.pipes import Pipe, SignalledError
from verblattice.formats.recognition import format_of
from verblattice.formats.text import PAUSE, TextFile, TruncatedError, blocks
from verblattice.records.document import next_generation, today

PIPES = "stdin"
"""The source of what comes through any pipe."""


class FileReader:
    def __init__(self, sink: Sink, report: Report, sources: Sources) -> None:
        self.summary = Summary()
        self.versions = Versions(sink.archive)
        self._sink, self._report, self._sources = sink, report, sources

    def read_all(self, files: Sequence[TextFile], progress: Progress) -> None:
        """One file that is refused does not stop the rest."""
        replaced = removing.to_be_replaced(self.versions, self._sources, files)
        sizes = [file.size() for file in files]
        total = None if None in sizes else sum(filter(None, sizes))
        for start, file in zip(accumulate(sizes, _plus, initial=0), files, strict=False):
            try:
                for _ in self.steps(file):
                    progress("Reading", start + file.position, total)
            except StoreError:
                raise
            except VerblatticeError as error:
                self.summary.failures.append(str(error))
            if self.summary.signal:
                break
        if replaced:
            removing.finish_replacing(self.versions, replaced, self.summary)

    def steps(self, file: TextFile, is_quiet: bool | None = None) -> Iterator[None]:
        """Read what is new in the file, yielding now and then. It is safe to stop at any time.

        `is_quiet` is for a watched file, which may still be being written. What refuses the file
        is recorded, and raised.
        """
        is_file = file.is_rereadable()
        try:
            if not is_file:
                yield from self._pipe_steps(file)
            elif plan := Planner(self._sink, self.versions, self._sources, file, is_quiet).plan():
                yield from Reading(
                    self._sink, self.versions, plan, self._report, self.summary
                ).steps()
        except VerblatticeError as error:
            if isinstance(error, StoreError) or (
                isinstance(error, TruncatedError) and is_quiet is False
            ):
                raise
            fault = file.naming(error)
            refusals = self.versions.refusals(file.paths() if is_file else f"{PIPES}/{today()}")
            refusals.whole, refusals.time = fault.encode(errors="replace").decode(), time.time()
            self._sink.archive.amend([refusals.as_note()], [])
            raise VerblatticeError(fault) from None

    def _pipe_steps(self, file: TextFile) -> Iterator[None]:
        with Pipe(file) as pipe:
            try:
                yield from self._read_pipe(file, pipe.pieces())
            except SignalledError:
                pass
            finally:
                self.summary.signal = pipe.signal

    def _read_pipe(self, file: TextFile, pieces: Iterator[str]) -> Iterator[None]:
        sink, sources = self._sink, self._sources
        file_format, pieces = format_of(file, pieces, sources.hints())
        if not file_format:
            return
        sink.begin(file_format, None)
        labeller = StreamLabeller(PIPES, sources.description)
        unread = labeller.labelled(file_format, blocks(pieces, file_format.layout))
        language = None if sources.anyway else sink.profile.language
        for first in unread:  # Each turn goes on to the next pause.
            burst = takewhile(lambda block: block is not PAUSE, chain([first], unread))
            conversion = Conversion(file_format, sink.converter(), next_generation(), language)
            refusals, uncommitted = self.versions.refusals(f"{PIPES}/{today()}"), 0
            try:
                for task, done in converted(conversion, burst):
                    if not self.summary.taken:
                        refuse_if_foreign(done)
                    sink.add(done.output, None, done.tally)
                    self.summary.add(done.tally)
                    refusals.note(done.problems)
                    for problem in done.problems:
                        self._report(file.name, problem)
                    if (uncommitted := uncommitted + size_of(task)) >= sink.commit_size:
                        self.summary.known += sink.commit([refusals.as_note()], [])
                        uncommitted = 0
                    yield
            except VerblatticeError as error:
                if uncommitted and not isinstance(error, StoreError):
                    self.summary.known += sink.commit([refusals.as_note()], [])
                raise
            if uncommitted:
                self.summary.known += sink.commit([refusals.as_note()], [])
                sink.pause()


def _plus(start: int, size: int | None) -> int:
    return start + (size or 0)
