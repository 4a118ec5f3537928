"""What any source hands on: checked records, and the problems met in reading them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from verblattice.records.alignment import Alignment, AlignmentRecord
from verblattice.records.candidate import Candidate, CandidateRecord
from verblattice.records.clause import Clause, ClauseColumns
from verblattice.records.decoding import Decoder, Problem
from verblattice.records.document import Document, Withdrawal
from verblattice.records.file_progress import Note
from verblattice.records.sentence import Sentence, SentenceRecord


@dataclass
class Intake:
    """The lists of records are named as their topics are."""

    clauses: list[Clause] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    alignments: list[Alignment] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    document: Document | None = None
    """The one that holds the records. Candidates need none."""
    generation: int = 0
    places: Sequence[int] = ()
    """For each record of a file, a number that it shares only with its repeats in other files."""
    digests: list[int] = field(default_factory=list)
    """Of its sentences or pairs, once they have been asked for."""
    columns: ClauseColumns | None = None
    """Of its clauses, once they have been asked for."""
    withdrawals: list[Withdrawal] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def topic(self) -> str | None:
        """The kind of its records. No intake has more than one."""
        return next((topic for topic in DECODERS if getattr(self, topic)), None)

    def with_digests(self) -> Iterator[tuple[Any, int]]:
        records = self.sentences or self.alignments
        self.digests = self.digests or [record.digest() for record in records]
        return zip(records, self.digests, strict=True)

    def halves(self) -> Iterator["Intake"]:
        """Of one that has clauses."""
        middle = len(self.clauses) // 2
        for half in (slice(middle), slice(middle, None)):
            yield replace(self, clauses=self.clauses[half], places=self.places[half], columns=None)

    def records(self) -> list[Any]:
        return getattr(self, topic) if (topic := self.topic()) else []


@dataclass
class Tally:
    taken: Counter[str] = field(default_factory=Counter)
    """Records, by kind."""
    refused: Counter[str] = field(default_factory=Counter)
    """Records, by reason."""
    extracted: Counter[str] = field(default_factory=Counter)
    """What parsed text gave, by kind."""
    skipped: Counter[str] = field(default_factory=Counter)
    """What was well-formed and gave nothing, by cause."""
    known: Counter[str] = field(default_factory=Counter)
    """Of the sentences and pairs that were taken, those that the store had already."""

    def count(self, intake: Intake) -> None:
        for topic in DECODERS:
            if records := getattr(intake, topic):
                self.taken[topic] += len(records)
        for problem in intake.problems:
            if not problem.kept:
                self.refused[problem.reason] += problem.records

    def add(self, other: "Tally") -> None:
        self.taken += other.taken
        self.refused += other.refused
        self.extracted += other.extracted
        self.skipped += other.skipped
        self.known += other.known


DECODERS: dict[str, Decoder[Any]] = {
    "clauses": Decoder(Clause),
    "sentences": Decoder(SentenceRecord),
    "alignments": Decoder(AlignmentRecord),
    "candidates": Decoder(CandidateRecord),
}
