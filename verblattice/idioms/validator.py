"""Verdicts. Each depends on the counts and on its own candidate, and on nothing else."""

from functools import lru_cache, partial
from math import exp
from typing import Literal

from verblattice.idioms.attraction import attractions
from verblattice.idioms.counts import Counts, shared
from verblattice.idioms.features import window
from verblattice.idioms.typicality import Typicality
from verblattice.idioms.uses import Phrase, use_of
from verblattice.languages import Language
from verblattice.records.candidate import CONTENT, Candidate, Verdict
from verblattice.records.limits import MAX_WORD
from verblattice.records.postings import LENGTHS

ENOUGH_EVIDENCE = 5
PRIOR, SCALE = 1.77, 0.19
"""They make log odds of the weighted cues, for running text. benchmarks/fit_idioms.py fits them."""
UNAIDED = 1.5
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

    def judge(self, candidate: Candidate, method: str) -> Verdict:
        """By the paper's method, or else by the counts."""
        if method == "paper":
            return verdict(candidate, method, *self._by_paper(candidate))
        return verdict(candidate, "counts", *self._by_use(candidate))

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
                parts = typicality.parts(use)
            elif not use.is_canonical:
                parts = {"canonical": -UNAIDED}
        parts = {"prior": PRIOR} | {
            name: round(SCALE * part, 4) + 0 for name, part in parts.items()
        }
        return probability(sum(parts.values())), parts, evidence

    def _word_lengths(self, lemma: str) -> tuple[int, int]:
        postings = self.counts.holding(lemma)
        return len(postings), int((postings % LENGTHS).sum())


def probability(log_odds: float) -> float:
    return round(1 / (1 + exp(-log_odds)), 6)


def verdict(
    candidate: Candidate, method: str, score: float, parts: dict[str, float], evidence: int
) -> Verdict:
    label: Literal["idiomatic", "literal"] = "idiomatic" if score > 0.5 else "literal"
    is_enough = evidence >= ENOUGH_EVIDENCE or method == "encoder"
    return Verdict(
        candidate.id,
        candidate.idiom,
        label,
        score,
        method,
        parts,
        evidence,
        is_enough,
        *_shown(candidate),
    )


def _shown(candidate: Candidate) -> tuple[str, list[tuple[int, int]]]:
    words, forms, text, marks = window(candidate), candidate.words.forms, "", []
    for place, form in enumerate(forms[words], words.start):
        text += " " if text else "… " * bool(place)
        if place in candidate.span:
            marks.append((len(text), len(text) + len(form[:MAX_WORD])))
        text += form[:MAX_WORD]
    return text + " …" * (words.stop < len(forms)), marks
