"""What the formats share that have a word on each line."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import Self

from verblattice.errors import RecordError, VerblatticeError
from verblattice.formats.base import Format
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake
from verblattice.records.sentence import Sentence

VETTED = 50_000
"""The characters by which a whole file is judged."""

_WHOLE_FILE_FAULTS = {
    "lemmas": "it has no lemmas; run a lemmatiser, as a parser's whole pipeline does",
    "trees": (
        "it has no dependency trees. Run a parser or, if it is one side of aligned text, "
        "add --target and --links"
    ),
    "labels": None,
    "columns": None,
}


class DamageError(RecordError):
    """`row` counts the sentence's lines from 0."""

    def __init__(self, row: int, detail: str, reason: str = "malformed") -> None:
        super().__init__(reason, detail)
        self.row = row


class SentenceFormat(Format):
    subject = "SBJ"
    needs_language = True

    def __init__(self, name: str | None, needs_trees: bool) -> None:
        """`name`, with the line, is the source of a sentence that has no id."""
        self.name, self._needs_trees = name, needs_trees

    @abstractmethod
    def parts(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        """The lines of each sentence, in NFC, after the number of the first."""

    @abstractmethod
    def sentence(self, text: str, line: int, warnings: list[Problem]) -> Sentence | None:
        """None for a part that has no words."""

    @abstractmethod
    def forms(self, text: str) -> list[str]:
        """Quickly, and with no checks."""

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        for line, part in self.parts(text, first_line):
            try:
                if sentence := self.sentence(part, line, intake.problems):
                    intake.sentences.append(sentence)
            except RecordError as error:
                place = line + (error.row if isinstance(error, DamageError) else 0)
                intake.problems.append(Problem.of(place, error, part.encode(errors="replace")))

    def checked(self, sentence: Sentence) -> Sentence:
        if sentence.check().heads is None and self._needs_trees:
            raise RecordError("trees", "it has no dependency tree")
        return sentence

    def vet(self, opening: str) -> Self:
        """Refuse the whole file if most of its first sentences lack the same thing."""
        intake = Intake()
        whole = self.layout.up_to_last_separator.match(opening, 0, VETTED)
        self.read(opening if len(opening) <= VETTED else whole[0] if whole else "", 1, intake)
        faults = [problem for problem in intake.problems if problem.reason in _WHOLE_FILE_FAULTS]
        if len(faults) > len(intake.sentences):
            reason = Counter(fault.reason for fault in faults).most_common(1)[0][0]
            details = [fault.detail for fault in faults if fault.reason == reason]
            detail = next((d for d in details if "unknown" not in d), details[0])
            raise VerblatticeError(f"{self.name}: {_WHOLE_FILE_FAULTS[reason] or detail}")
        return self
