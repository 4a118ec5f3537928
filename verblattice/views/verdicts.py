"""The idiom validator, on a store's counts."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from verblattice.clauses.languages import language
from verblattice.consumers.files import FileReader, Summary
from verblattice.consumers.preview import Preview
from verblattice.consumers.sources import Sources
from verblattice.errors import VerblatticeError
from verblattice.formats import word_list
from verblattice.idioms.counts import Postings
from verblattice.idioms.matching import Matcher
from verblattice.idioms.validator import Validator
from verblattice.records.batch import Kind
from verblattice.records.candidate import POSTING_STEP, Candidate, Method, Verdict, Words
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake, Tally
from verblattice.records.published import Pvcc
from verblattice.store import log, queries, tenure, words
from verblattice.store.store import Store

KEPT_LEMMAS = 2**16


class Judge:
    """Judges on a store's first so many sentences: by default, all that it has now."""

    def __init__(self, store: Store, sentences: int | None = None) -> None:
        self._store, self._shard = store, store.about.profile.words_shard
        if sentences is None:
            with store.reading() as cursors:
                sentences = log.get_shard(cursors, self._shard).examples
        self.sentences = sentences
        self.holding: Any = lru_cache(KEPT_LEMMAS)(self._holding)
        self._validator = Validator(self, language(store.about.profile.language))

    def caveat(self) -> str | None:
        if doubt := tenure.caveat(self._store, [self._shard]):
            return f"{doubt} That is the shard of the word counts."
        return None if self.sentences else "The store has no sentences to judge by; ingest some."

    def verdicts(
        self, candidates: Iterable[Candidate], method: Method = "default"
    ) -> list[Verdict]:
        with self._store.reading() as self._cursors:
            return [self._validator.judge(candidate, method) for candidate in candidates]

    def _holding(self, lemma: str) -> Postings:
        postings = np.frombuffer(words.holding(self._cursors, lemma), np.int64)
        return postings[: postings.searchsorted(self.sentences * POSTING_STEP)]

    def words(self, posting: int) -> Words:
        number = posting // POSTING_STEP
        return words.decode_words(log.packed_example(self._cursors, self._shard, number))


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
    sources: Sources,
    finder: Matcher | None,
    report: Callable[[str, Problem], None],
    summary: Summary,
) -> Iterator[list[Candidate]]:
    """Those that the files hold or, given a `finder`, those that it finds in their sentences."""
    hints = sources.hints()._replace(as_sentences=finder is not None, needs_trees=False)
    found: list[Candidate] = []
    sink = Preview(None, partial(_candidates, finder), found.extend)
    for _ in FileReader(sink, report, hints, summary=summary).all_steps(sources.some_files()):
        yield found
        found.clear()


def _candidates(finder: Matcher | None, intakes: Iterable[Intake], _: Tally) -> list[Candidate]:
    found = []
    for intake in intakes:
        if intake.clauses or intake.alignments or (intake.sentences and not finder):
            raise VerblatticeError(
                "it holds no candidates; to find some in sentences, give --idioms or --own-idioms"
            )
        found += intake.candidates
        for sentence in intake.sentences if finder else ():
            name = sentence.source or xxhash.xxh32_hexdigest(sentence.text.encode())
            found += finder.candidates(sentence, name)  # type: ignore[union-attr]
    return found
