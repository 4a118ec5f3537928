"""What any source hands on: checked records, and the problems met in reading them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from verblattice.records.alignment import Alignment, AlignmentRecord
from verblattice.records.candidate import Candidate, CandidateRecord
from verblattice.records.clause import Clause
from verblattice.records.decoding import Decoder, Problem
from verblattice.records.sentence import Sentence, SentenceRecord


@dataclass
class Intake:
    """The lists of records are named as their topics are."""

    clauses: list[Clause] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    alignments: list[Alignment] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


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

    def count(self, intake: Intake) -> None:
        for topic in DECODERS:
            if records := getattr(intake, topic):
                self.taken[topic] += len(records)
        for problem in intake.problems:
            if not problem.kept:
                self.refused[problem.reason] += 1

    def add(self, other: "Tally") -> None:
        self.taken += other.taken
        self.refused += other.refused
        self.extracted += other.extracted
        self.skipped += other.skipped


DECODERS: dict[str, Decoder[Any]] = {
    "clauses": Decoder(Clause),
    "sentences": Decoder(SentenceRecord),
    "alignments": Decoder(AlignmentRecord),
    "candidates": Decoder(CandidateRecord),
}
