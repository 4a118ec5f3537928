"""Reading files and pipes into a store, or to Kafka."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, islice, takewhile

from verblattice.consumers import removing
from verblattice.consumers.ahead import Ahead, Begun
from verblattice.consumers.barren import Barrenness
from verblattice.consumers.converting import Conversion, converted, size_of
from verblattice.consumers.labelling import StreamLabeller
from verblattice.consumers.planning import Plan, Planner
from verblattice.consumers.reading import Reading, refuse_if_foreign, results_of
from verblattice.consumers.sinks import Progress, Report, Sink, Summary
from verblattice.consumers.sources import Sources
from verblattice.consumers.versions import Versions
from verblattice.errors import StoreError, UnparsedError, VerblatticeError
from verblattice.formats.pipes import Pipe, SignalledError
from verblattice.formats.raw_text import RawText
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
        stage = "Parsing" if self._sources.parser else "Reading"
        starts = accumulate(sizes, _plus, initial=0)
        ahead = Ahead(self._sink, self.versions, self._sources)
        if ahead.is_worthwhile(total or 0):
            turns = ahead.each(files)
        else:
            turns = ((file, None) for file in self.in_turn(files))
        for (file, begun), start in zip(turns, starts, strict=False):
            try:
                for _ in self.steps(file, begun=begun):
                    progress(stage, start + file.position, total)
            except StoreError:
                raise
            except VerblatticeError as error:
                self.summary.fail(str(error), error)
            if self.summary.signal:
                break
        if replaced:
            removing.finish_replacing(self.versions, replaced, self.summary)

    def in_turn(self, files: Iterable[TextFile]) -> Iterator[TextFile]:
        """While one is read, the parser is at work on the small ones after it."""
        parser, waiting, size = self._sources.parser, deque[tuple[TextFile, int]](), 0
        for file in files:
            waiting.append((file, self._expect(file, parser.appetite) if parser else 1))
            size += waiting[-1][1]
            while size > (parser.appetite if parser else 0):
                size -= waiting[0][1]
                yield waiting.popleft()[0]
        yield from (file for file, _ in waiting)

    def _expect(self, file: TextFile, most: int) -> int:
        """Returns how much it holds the parser up. Of a known file, most is not parsed again."""
        with suppress(VerblatticeError, OSError):  # Reading it will report that.
            if (size := file.size() or most) < most and not self.versions.at(file.paths())[0]:
                file_format, pieces = format_of(file, file.pieces(), self._sources.hints())
                if isinstance(file_format, RawText):
                    for block in islice(blocks(pieces, file_format.layout), 2):
                        file_format.expect(block)
                    return size
        return most

    def steps(
        self, file: TextFile, is_quiet: bool | None = None, begun: Begun | None = None
    ) -> Iterator[None]:
        """Read what is new in the file, yielding now and then. It is safe to stop at any time.

        `is_quiet` is for a watched file, which may still be being written. What refuses the file
        is recorded, and raised.
        """
        is_file = file.is_rereadable()
        try:
            if not is_file:
                yield from self._pipe_steps(file)
            elif begun:
                self._sink.begin(begun.plan.file_format, begun.plan.progress.opening)
                yield from self._reading(begun.plan).steps(begun.results)
            elif plan := Planner(self._sink, self.versions, self._sources, file, is_quiet).plan():
                yield from self._reading(plan).steps(results_of(plan, self._sink))
        except VerblatticeError as error:
            if isinstance(error, StoreError) or (
                isinstance(error, TruncatedError) and is_quiet is False
            ):
                raise
            fault = file.naming(error)
            refusals = self.versions.refusals(file.paths() if is_file else f"{PIPES}/{today()}")
            refusals.whole, refusals.time = fault.encode(errors="replace").decode(), time.time()
            self._sink.archive.amend([refusals.as_note()], [])
            raise (UnparsedError if isinstance(error, UnparsedError) else VerblatticeError)(
                fault
            ) from None

    def _reading(self, plan: Plan) -> Reading:
        return Reading(self._sink, self.versions, plan, self._report, self.summary)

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
        language, barrenness = sink.profile.language, Barrenness()
        for first in unread:  # Each turn goes on to the next pause.
            burst = takewhile(lambda block: block is not PAUSE, chain([first], unread))
            conversion = Conversion(
                file_format, sink.converter(), next_generation(), language, not sources.anyway
            )
            refusals, uncommitted = self.versions.refusals(f"{PIPES}/{today()}"), 0
            try:
                for task, done in converted(conversion, burst):
                    if not self.summary.taken:
                        refuse_if_foreign(done)
                    sink.add(done.output, None, done.tally)
                    self.summary.add(done.tally)
                    barrenness.add(done.barrenness)
                    refusals.note(done.problems)
                    for problem in done.problems:
                        self._report(file.name, problem)
                    uncommitted += size_of(task) * file_format.cost
                    if uncommitted >= sink.commit_size:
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
        self.summary.note(file.name, barrenness)


def _plus(start: int, size: int | None) -> int:
    return start + (size or 0)
