"""Candidates for the idiom validator, read from files or found in their sentences."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import xxhash

from verblattice.consumers.preview import preview
from verblattice.consumers.sinks import Report, Summary
from verblattice.consumers.sources import Sources
from verblattice.errors import VerblatticeError
from verblattice.formats import word_list
from verblattice.idioms.matching import Matcher
from verblattice.idioms.own import OwnMatcher
from verblattice.languages import language
from verblattice.records.batch import Kind
from verblattice.records.candidate import Candidate
from verblattice.records.intake import Intake, Tally
from verblattice.records.profile import Profile
from verblattice.store import queries
from verblattice.store.store import About, Store

Finder = Matcher | OwnMatcher


def matcher(
    store: Store | None, code: str | None, idioms: str | Path | None, encoding: str
) -> Finder:
    """For the idioms in a file, one a line, or else for the store's pVCCs that have fillers."""
    if idioms:
        return Matcher(word_list.idioms(idioms, language(code), encoding), language(code))
    if not store:
        raise VerblatticeError(
            "give a list as --idioms, or a --store whose constructions to look for"
        )
    return OwnMatcher(queries.constructions(store, Kind.PVCC, None, None), language(code))


def about_of(store: Store | None, code: str | None) -> About:
    """With no store, a text is read as a new one in that language would read it."""
    asked = Profile.requested(code, None, None, False)
    if store:
        store.about.profile.joined(asked, "the store")
    return store.about if store and (store.about.profile.language or not code) else About("", asked)


def candidates_in(
    about: About,
    sources: Sources,
    finder: Finder | None,
    report: Report,
    summary: Summary,
) -> Iterator[list[Candidate]]:
    """Those that the files hold or, given a `finder`, those that it finds in their sentences."""
    files, converter, found = sources.some_files(), partial(_candidates, about, finder), 0
    with sources.opened() as sources:
        hints = sources.hints()._replace(as_sentences=finder is not None, needs_trees=False)
        for some in preview(files, hints, None, converter, report, summary):
            found += len(some)
            yield some
    if finder and summary.taken and not found:
        summary.lacks.append(finder.why_none())


def _candidates(
    about: About, finder: Finder | None, intakes: Iterable[Intake], _: Tally
) -> list[Candidate]:
    found = []
    for intake in intakes:
        if intake.clauses or intake.alignments or (intake.sentences and not finder):
            raise VerblatticeError(
                "it holds no candidates; to find some in sentences, give --idioms or --own-idioms"
            )
        # Their lemmas must be those that the store has.
        for words in (candidate.words for candidate in intake.candidates):
            words.lemmas = about.rules.corrected(words.lemmas, about.profile.language)
        found += intake.candidates
        for sentence in intake.sentences if finder else ():
            sentence.lemmas = about.rules.lemmas_of(sentence, about.profile.language)
            name = sentence.source or xxhash.xxh32_hexdigest(sentence.text.encode())
            found += finder.candidates(sentence, name)  # type: ignore[union-attr]
    return found
