"""Files that are only looked at, with nothing stored."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from verblattice.clauses.extract import extract
from verblattice.clauses.languages import language
from verblattice.consumers.files import Converter
from verblattice.consumers.marks import Mark, Marks
from verblattice.consumers.route import leave_free
from verblattice.formats.base import Format
from verblattice.records.clause import Clause
from verblattice.records.intake import Intake, Tally
from verblattice.records.profile import Profile


class Preview:
    """With no profile, it takes any format."""

    commit_size = 0

    def __init__(
        self, profile: Profile | None, converter: Converter, take: Callable[[Any], object]
    ) -> None:
        self._profile, self._converter, self._take = profile, converter, take

    def begin(self, file_format: Format, opening: int | None) -> Marks:
        if self._profile:
            file_format.admit(self._profile, "the command")
        return Marks()

    def converter(self) -> Converter:
        return self._converter

    def add(self, converted: Any, tally: Tally) -> None:
        self._take(converted)

    def commit(self, mark: Mark | None) -> None:
        pass


def as_clause_lines(profile: Profile, intakes: Iterable[Intake], tally: Tally) -> bytes:
    clauses = []
    for intake in intakes:
        leave_free(intake.clauses, frozenset(profile.free_fillers or ()))
        clauses += intake.clauses
        for sentence in intake.sentences:
            for clause in extract(sentence, language(profile.language), tally.skipped):
                clauses.append(Clause(clause.verb, clause.slots, 1, sentence.text, sentence.source))
                tally.extracted["clauses"] += 1
    return msgspec.json.Encoder().encode_lines(clauses)
