"""Refusing text that is evidently in another language than the corpus's."""

from collections.abc import Iterable
from itertools import chain

from verblattice.formats.foreign import evident_language
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake
from verblattice.records.sentence import Sentence

PASSAGE = 20
"""So many sentences are judged together. One alone may well be a quotation."""


def own_sentences(intake: Intake) -> list[Sentence]:
    """Those that should be in the corpus's language."""
    return intake.sentences or [pair.source for pair in intake.alignments]


def language_fault(sentences: Iterable[Sentence], expected: str) -> str | None:
    found = evident_language(chain.from_iterable(one.forms for one in sentences), expected)
    return found and f"it is evidently in {found}, and the corpus's language is {expected}"


def refuse_foreign(intake: Intake, expected: str, place: int, record: bytes = b"") -> None:
    """Take such passages out of the intake, and give it a problem for each run of them."""
    sentences, records = own_sentences(intake), intake.records()
    starts = range(0, max(len(sentences) - PASSAGE // 2, 1), PASSAGE) if sentences else ()
    end, problem = len(sentences), None
    for start in reversed(starts):
        if fault := language_fault(sentences[start:end], expected):
            if problem is None:
                intake.problems.append(problem := Problem(place, "language", "", record, records=0))
            problem.records += end - start
            problem.detail = f"from {sentences[start].text[:40]!r} on, {fault}"
            del records[start:end]
        else:
            problem = None
        end = start
