"""Files that are only looked at, with nothing stored."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from verblattice.clauses.extract import extract
from verblattice.consumers.barren import Barrenness
from verblattice.consumers.converting import Conversion, Converter, converted
from verblattice.consumers.route import leave_free
from verblattice.consumers.sinks import Report, Summary
from verblattice.errors import VerblatticeError
from verblattice.formats.hints import Hints
from verblattice.formats.recognition import format_of
from verblattice.formats.text import TextFile, blocks
from verblattice.languages import language
from verblattice.records.clause import Clause
from verblattice.records.intake import Intake, Tally
from verblattice.records.profile import Profile
from verblattice.records.rules import Rules


def preview(
    files: Iterable[TextFile],
    hints: Hints,
    profile: Profile | None,
    converter: Converter,
    report: Report,
    summary: Summary,
) -> Iterator[Any]:
    """What the converter makes of them, bit by bit. With no profile, any format is taken."""
    for file in files:
        try:
            file_format, pieces = format_of(file, file.pieces(), hints)
            if not file_format:
                continue
            if profile:
                file_format.admit(profile, "the command")
            unread = blocks(pieces, file_format.layout)
            barrenness, code = Barrenness(), profile.language if profile else None
            for _, done in converted(Conversion(file_format, converter, language=code), unread):
                barrenness.add(done.barrenness)
                summary.add(done.tally)
                for problem in done.problems:
                    report(file.name, problem)
                yield done.output
            summary.note(file.name, barrenness)
        except VerblatticeError as error:
            summary.fail(file.naming(error), error)


def as_clause_lines(profile: Profile, intakes: Iterable[Intake], tally: Tally) -> bytes:
    clauses = []
    for intake in intakes:
        leave_free(intake, frozenset(profile.free_fillers or ()))
        clauses += intake.clauses
        for sentence in intake.sentences:
            sentence.lemmas = Rules().lemmas_of(sentence, profile.language)
            for clause in extract(sentence, language(profile.language), tally.skipped):
                clauses.append(Clause(clause.verb, clause.slots, 1, sentence.text, sentence.source))
                tally.extracted["clauses"] += 1
    return msgspec.json.Encoder().encode_lines(clauses)
