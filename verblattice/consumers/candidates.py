"""Candidates for the idiom validator, read from files or found in their sentences."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import xxhash

from verblattice.clauses.languages import language
from verblattice.consumers.preview import preview
from verblattice.consumers.sinks import Report, Summary
from verblattice.consumers.sources import Sources
from verblattice.errors import VerblatticeError
from verblattice.formats import word_list
from verblattice.idioms.matching import Matcher
from verblattice.records.batch import Kind
from verblattice.records.candidate import Candidate, Words
from verblattice.records.intake import Intake, Tally
from verblattice.records.published import Pvcc
from verblattice.records.sentence import Sentence
from verblattice.store import queries
from verblattice.store.store import About, Store


def matcher(store: Store, idioms: str | Path | None) -> Matcher:
    """For the idioms in a file, one a line, or else for the store's pVCCs that have fillers."""
    if idioms:
        listed = ((row[0], row[0].lower().split()) for row in word_list.rows(idioms, "\t"))
    else:
        pvccs = queries.constructions(store, Kind.PVCC, None, None)
        listed = ((str(p), _words_of(p)) for p in pvccs if any(p.slots.values()))
    return Matcher(listed, language(store.about.profile.language))


def _words_of(pvcc: Pvcc) -> list[str]:
    """In their likely order. Slots in capitals, and `SELF`, are no words of the text."""
    slots = sorted(pvcc.slots.items(), key=lambda slot: (not slot[0].isupper(), not slot[1]))
    parts = [pvcc.verb, *(part for slot in slots for part in slot if part and not part.isupper())]
    return " ".join(parts).lower().split()


def candidates_in(
    about: About,
    sources: Sources,
    finder: Matcher | None,
    report: Report,
    summary: Summary,
) -> Iterator[list[Candidate]]:
    """Those that the files hold or, given a `finder`, those that it finds in their sentences."""
    hints = sources.hints()._replace(as_sentences=finder is not None, needs_trees=False)
    return preview(
        sources.some_files(), hints, None, partial(_candidates, about, finder), report, summary
    )


def _candidates(
    about: About, finder: Matcher | None, intakes: Iterable[Intake], _: Tally
) -> list[Candidate]:
    found = []
    for intake in intakes:
        if intake.clauses or intake.alignments or (intake.sentences and not finder):
            raise VerblatticeError(
                "it holds no candidates; to find some in sentences, give --idioms or --own-idioms"
            )
        # Their lemmas must be those that the store has.
        texts: list[Words | Sentence] = [candidate.words for candidate in intake.candidates]
        for words in texts + list(intake.sentences):
            words.lemmas = about.rules.corrected(words.lemmas, about.profile.language)
        found += intake.candidates
        for sentence in intake.sentences if finder else ():
            name = sentence.source or xxhash.xxh32_hexdigest(sentence.text.encode())
            found += finder.candidates(sentence, name)  # type: ignore[union-attr]
    return found
