"""What was refused, and why, as it is kept for `status` and the API."""

import time
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from verblattice.records.decoding import Problem
from verblattice.records.document import source_key
from verblattice.records.file_progress import Book, Note

KEPT_CAUSES = 20


class Cause(Struct):
    place: int
    """The line in a file, or the offset in a topic."""
    reason: str
    detail: str


class Refusals(Struct):
    """Of one file, or of one day of a topic."""

    source: str
    time: float = 0
    """Of the latest, in Unix time."""
    whole: str | None = None
    """Why the file was refused, or could not be read to its end."""
    records: int = 0
    latest: list[Cause] = []

    def note(self, problems: Iterable[Problem], place: int | None = None) -> None:
        for problem in problems:
            if not problem.kept:
                cause = Cause(
                    problem.place if place is None else place, problem.reason, problem.detail
                )
                self.add(Refusals(self.source, time.time(), None, problem.records, [cause]))

    def add(self, later: "Refusals") -> None:
        self.time, self.records = later.time, self.records + later.records
        self.latest = (self.latest + later.latest)[-KEPT_CAUSES:]

    def forget_from(self, line: int) -> None:
        """A file is being read on from this line. A last record may only have been unfinished."""
        earlier = [cause for cause in self.latest if cause.place < line]
        self.records = self.records - (len(self.latest) - len(earlier)) if line > 1 else 0
        self.whole, self.latest = None, earlier

    def as_note(self) -> Note:
        packed = msgspec.msgpack.encode(self) if self.whole or self.records else None
        return Note(Book.REFUSALS, source_key(self.source), packed)
