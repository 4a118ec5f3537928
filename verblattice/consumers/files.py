"""Reading files, each part of each once, into a store or to Kafka."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Protocol

from verblattice.consumers.marks import Digest, Mark, Marks, advanced, opening_of
from verblattice.errors import StoreError, VerblatticeError
from verblattice.formats.base import Format
from verblattice.formats.json_lines import OneVerb
from verblattice.formats.recognition import recognise, verb_in_name
from verblattice.formats.text import Block, TextFile, blocks
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake
from verblattice.records.limits import MAX_MESSAGE_BYTES

Progress = Callable[[str, int, int | None], None]
"""Is told the stage, how much of it is done, and of how much."""


class Sink(Protocol):
    """Where a file's records go."""

    commit_size: int
    """The characters of input worth a commit."""

    def begin(self, file_format: Format, opening: int | None) -> Marks:
        """Make ready for a file, or refuse its format. `opening` is None for a pipe."""

    def add(self, intake: Intake) -> None: ...

    def commit(self, mark: Mark | None) -> None:
        """Make what was added, and the mark, last: together or not at all."""


@dataclass
class Summary:
    taken: Counter[str] = field(default_factory=Counter)
    """Records, by kind."""
    refused: Counter[str] = field(default_factory=Counter)
    """Records, by reason."""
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
    verb: str | None = None
    growing: bool = False
    """Files may still be written to, so a last record that may be unfinished waits."""
    summary: Summary = field(default_factory=Summary)

    def read_all(self, files: Sequence[TextFile], progress: Progress) -> None:
        """A file that is refused does not stop the others."""
        sizes = [file.size() for file in files]
        total, done = None if None in sizes else sum(filter(None, sizes)), 0
        for file, size in zip(files, sizes, strict=True):
            try:
                for _ in self.steps(file):
                    progress("Reading", done + file.position, total)
            except StoreError:
                raise
            except VerblatticeError as error:
                self.summary.failures.append(naming(file, error))
            done += size or 0

    def steps(self, file: TextFile) -> Iterator[None]:
        """Read what is new in the file, yielding after each block. It is safe to stop at any."""
        pieces = file.pieces()
        opening = next(pieces, "")
        if not opening.strip():
            opening += next(pieces, "")
            if not opening.strip():
                return
        file_format = recognise(file.name, opening, self.verb or verb_in_name(file.name))
        pieces = chain([opening], pieces)
        digest, mark, line = Digest(), None, 1
        if not file.is_rereadable():
            self.sink.begin(file_format, None)
        else:
            verb = file_format.verb if isinstance(file_format, OneVerb) else None
            path = str(Path(file.name).resolve()).encode(errors="backslashreplace").decode()
            mark = Mark(path, opening_of(opening, file_format.layout), verb)
            marks = self.sink.begin(file_format, mark.opening)
            mark, is_repeat = marks.resume(mark, bool(self.verb), file.pieces(), file_format.layout)
            if is_repeat:
                self.summary.repeats.append(file.name)
                self.sink.commit(mark)
                return
            if mark.verb:
                file_format = OneVerb(mark.verb)
            pieces, line = _past(mark, pieces, digest)
        new = blocks(pieces, file_format.layout, line)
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
        try:
            for block in new:
                intake = Intake()
                if not block.overlong:
                    if self.growing and not (block.closed or file_format.is_finished(block.text)):
                        break
                    file_format.read(block.text, block.first_line, intake)
                elif block.first_line:
                    detail = f"the record is over {MAX_MESSAGE_BYTES:,} characters"
                    intake.problems.append(Problem(block.first_line, "limit", detail))
                self._take(name, intake)
                digest.update(block.text)
                # A refused last record stays unread, as it may only be unfinished.
                if block.closed or any(intake.counts().values()):
                    uncommitted += len(block.text)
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

    def _take(self, name: str, intake: Intake) -> None:
        self.sink.add(intake)
        self.summary.taken.update(intake.counts())
        for problem in intake.problems:
            if not problem.kept:
                self.summary.refused[problem.reason] += 1
            self.report(name, problem)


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
