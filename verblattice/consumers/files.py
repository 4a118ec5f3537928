"""Reading files, each part of each once, into a store or to Kafka."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, chain, takewhile
from pathlib import Path
from typing import Any, Protocol

from verblattice.consumers.marks import Digest, Mark, Marks, advanced, opening_of
from verblattice.errors import StoreError, VerblatticeError
from verblattice.formats.aligned import AlignedFiles
from verblattice.formats.base import Format
from verblattice.formats.hints import Hints
from verblattice.formats.json_lines import OneVerb
from verblattice.formats.recognition import recognise
from verblattice.formats.text import Block, TextFile, blocks
from verblattice.processes import in_order
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake, Tally
from verblattice.records.limits import MAX_MESSAGE_BYTES

Converter = Callable[[Iterable[Intake], Tally], Any]
"""It can be pickled, and so can what it returns."""
Progress = Callable[[str, int, int | None], None]
"""Is told the stage, how much of it is done, and of how much."""


TASK_SIZE = 2**22
"""The characters that a helper process is given at once."""


class Sink(Protocol):
    """Where a file's records go."""

    commit_size: int
    """The characters of input worth a commit."""

    def begin(self, file_format: Format, opening: int | None) -> Marks:
        """Make ready for a file, or refuse its format. `opening` is None for a pipe."""

    def converter(self) -> Converter:
        """What turns records into the form that `add` takes."""

    def add(self, converted: Any, tally: Tally) -> None: ...

    def commit(self, mark: Mark | None) -> None:
        """Make what was added, and the mark, last: together or not at all."""


@dataclass
class Summary(Tally):
    repeats: list[str] = field(default_factory=list)
    """Files that held nothing new."""
    failures: list[str] = field(default_factory=list)
    """Why whole files were refused."""
    verbs: int = 0
    """In the whole store, as are the next two."""
    listed: dict[str, int] = field(default_factory=dict)
    suspended: list[str] = field(default_factory=list)


@dataclass
class FileReader:
    sink: Sink
    report: Callable[[str, Problem], None]
    hints: Hints = field(default_factory=Hints)
    summary: Summary = field(default_factory=Summary)

    def read_all(self, files: Sequence[TextFile], progress: Progress) -> None:
        sizes = [file.size() for file in files]
        total = None if None in sizes else sum(filter(None, sizes))
        starts = [0, *accumulate(size or 0 for size in sizes)]
        for number in self.all_steps(files):
            progress("Reading", starts[number] + files[number].position, total)

    def all_steps(self, files: Sequence[TextFile]) -> Iterator[int]:
        """Yields the number of the file being read. One that is refused does not stop the rest."""
        for number, file in enumerate(files):
            try:
                for _ in self.steps(file):
                    yield number
            except StoreError:
                raise
            except VerblatticeError as error:
                self.summary.failures.append(naming(file, error))

    def steps(self, file: TextFile, is_quiet: bool | None = None) -> Iterator[None]:
        """Read what is new in the file, yielding now and then. It is safe to stop at any time.

        `is_quiet` is for a file that may still grow, whose last record then has to be whole.
        """
        file_format = file.checked_format() if isinstance(file, AlignedFiles) else None
        pieces = file.pieces()
        opening = next(pieces, "")
        if not opening.strip():
            opening += next(pieces, "")
            if not opening.strip():
                return
        if file_format is None:
            file_format = recognise(file.name, opening, self.hints)
        pieces = chain([opening], pieces)
        digest, mark, line = Digest(), None, 1
        if not file.is_rereadable():
            self.sink.begin(file_format, None)
        else:
            verb = file_format.verb if isinstance(file_format, OneVerb) else None
            # Asking about a file's candidates is another thing than counting its sentences.
            role = " (as candidates)" * (file_format.topic == "candidates")
            mark = Mark(file.paths() + role, opening_of(role + opening, file_format.layout), verb)
            marks = self.sink.begin(file_format, mark.opening)
            mark, is_repeat = marks.resume(
                mark, bool(self.hints.verb), file.pieces(), file_format.layout
            )
            if is_repeat:
                self.summary.repeats.append(file.name)
                self.sink.commit(mark)
                return
            if mark.verb:
                file_format = OneVerb(mark.verb)
            pieces, line = _past(mark, pieces, digest)
        new = blocks(pieces, file_format.layout, line)
        if is_quiet is not None:
            is_finished = file_format.is_finished
            new = takewhile(lambda b: b.closed or b.overlong or is_finished(b.text, is_quiet), new)
        yield from self._read(file.name, file_format, new, digest, mark)

    def _read(
        self,
        name: str,
        file_format: Format,
        new: Iterator[Block],
        digest: Digest,
        mark: Mark | None,
    ) -> Iterator[None]:
        uncommitted, reached = 0, mark
        work = partial(_convert, file_format, self.sink.converter())
        results = in_order(work, _tasks(new), lambda task: _size(task) >= TASK_SIZE)
        try:
            for task, (converted, tally, problems) in results:
                self.sink.add(converted, tally)
                self.summary.add(tally)
                for problem in problems:
                    self.report(name, problem)
                for block in task:
                    digest.update(block.text)
                # A refused last record stays unread, as it may only be unfinished.
                if task[-1].closed or tally.taken.total():
                    uncommitted += _size(task)
                    reached = mark and advanced(mark, digest)
                if uncommitted >= self.sink.commit_size:
                    uncommitted, mark = 0, reached
                    self.sink.commit(mark)
                yield
        except VerblatticeError:
            # What came before the damage in a file is good.
            if uncommitted:
                self.sink.commit(reached)
            raise
        if uncommitted:
            self.sink.commit(reached)


def _tasks(new: Iterator[Block]) -> Iterator[list[Block]]:
    """Runs of blocks. One that is not closed stands alone."""
    task: list[Block] = []
    try:
        for block in new:
            if task and not (block.closed and task[-1].closed and _size(task) < TASK_SIZE):
                yield task
                task = []
            task.append(block)
    except VerblatticeError:
        yield from [task] * bool(task)
        raise
    yield from [task] * bool(task)


def _size(task: list[Block]) -> int:
    return sum(len(block.text) for block in task)


def _convert(
    file_format: Format, converter: Converter, task: list[Block]
) -> tuple[Any, Tally, list[Problem]]:
    """It may run in a helper process."""
    tally, problems = Tally(), list[Problem]()

    def intakes() -> Iterator[Intake]:
        for block in task:
            intake = Intake()
            if not block.overlong:
                file_format.read(block.text, block.first_line, intake)
            elif block.first_line:
                detail = f"the record is over {MAX_MESSAGE_BYTES:,} characters"
                intake.problems.append(Problem(block.first_line, "limit", detail))
            tally.count(intake)
            problems.extend(intake.problems)
            yield intake

    return converter(intakes(), tally), tally, problems


def naming(file: TextFile, error: VerblatticeError) -> str:
    return str(error) if Path(file.name).name in str(error) else f"{file.name}: {error}"


def _past(mark: Mark, pieces: Iterator[str], digest: Digest) -> tuple[Iterator[str], int]:
    """The text after the mark, and its line number."""
    if not mark.checkpoints:
        return pieces, 1
    line, rest = 1, ""
    while (missing := mark.checkpoints[-1].length - digest.length) and (piece := next(pieces, "")):
        digest.update(piece[:missing])
        line += piece.count("\n", 0, missing)
        rest = piece[missing:]
    if digest.checkpoint() != mark.checkpoints[-1]:
        raise VerblatticeError(f"{mark.path} changed while it was being read")
    return chain([rest], pieces), line
