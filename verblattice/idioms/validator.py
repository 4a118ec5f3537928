"""Verdicts. Each depends on the counts and on its own candidate, and on nothing else."""

from functools import lru_cache, partial
from math import exp

from verblattice.idioms.attraction import attractions
from verblattice.idioms.counts import Counts, shared
from verblattice.idioms.typicality import Typicality
from verblattice.idioms.uses import Phrase, use_of
from verblattice.languages import Language
from verblattice.records.candidate import CONTENT, Candidate, Method, Verdict
from verblattice.records.postings import LENGTHS

ENOUGH_EVIDENCE = 5
PRIOR = 0.3
"""An average use is idiomatic."""
UNAIDED = 0.3
"""With too few other uses to compare, this much rests on whether the phrase is canonical."""
KEPT_PHRASES, KEPT_COUNTS = 2_000, 2**17


class Validator:
    def __init__(self, counts: Counts, language: Language) -> None:
        self.counts, self._language = counts, language
        word_lengths = lru_cache(KEPT_COUNTS)(self._word_lengths)
        self._typicality = lru_cache(KEPT_PHRASES)(partial(Typicality, counts, word_lengths))
        self._together = lru_cache(KEPT_COUNTS)(
            lambda a, b: len(shared(counts.holding(a), counts.holding(b)))
        )

    def judge(self, candidate: Candidate, method: Method = "default") -> Verdict:
        method = candidate.method or method
        score, parts, evidence = (self._by_paper if method == "paper" else self._by_use)(candidate)
        enough = evidence >= ENOUGH_EVIDENCE
        return Verdict(
            candidate.id,
            candidate.idiom,
            "idiomatic" if score > 0.5 else "literal",
            score,
            method,
            parts,
            evidence,
            enough,
        )

    def _by_paper(self, candidate: Candidate) -> tuple[float, dict[str, float], int]:
        def frequency(lemma: str) -> int:
            return len(self.counts.holding(lemma))

        ila, cal = attractions(candidate, frequency, self._together)
        lemmas = [
            lemma for lemma, tag in Phrase.of(candidate, self._language).words if tag in CONTENT
        ]
        evidence = min(map(frequency, lemmas)) if len(lemmas) > 1 else 0
        return ila / (ila + cal) if ila else 0.0, {"ila": ila, "cal": cal}, evidence

    def _by_use(self, candidate: Candidate) -> tuple[float, dict[str, float], int]:
        phrase, evidence, parts = Phrase.of(candidate, self._language), 0, {"canonical": UNAIDED}
        if phrase.words and (use := use_of(candidate.words, phrase, candidate.span)):
            typicality = self._typicality(phrase)
            evidence = len(typicality.uses) - (use.sentence in typicality.uses)
            if evidence >= ENOUGH_EVIDENCE:
                parts = {"prior": PRIOR} | typicality.parts(use)
            elif not use.is_canonical:
                parts = {"canonical": -UNAIDED}
        score = 1 / (1 + exp(-sum(parts.values())))
        return round(score, 6), {name: round(part, 4) + 0 for name, part in parts.items()}, evidence

    def _word_lengths(self, lemma: str) -> tuple[int, int]:
        postings = self.counts.holding(lemma)
        return len(postings), int((postings % LENGTHS).sum())
