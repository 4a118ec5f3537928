"""The counting method: how a use compares with the phrase's other uses.

Most uses of an idiom are idiomatic, and those are alike. So each cue is measured against its mean
and spread over the stored uses, and a use that stands out on the literal side is literal.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from math import log, sqrt

from verblattice.idioms.counts import Counts
from verblattice.idioms.uses import Phrase, Use, stored_uses

# Each cue's weight, the same for every language. A higher value speaks for the idiom.
WEIGHTS = {
    "canonical": 1.5,  # It keeps to the idiom's own spelling.
    "whole": 0.3,  # How usual the phrase's exact form is.
    "before": 0.3,  # How usual the word before each noun is: its article, or a modifier.
    "inflection": 0.2,  # How usual each noun's form is.
    # Words for what one can touch are short, and keep the company of short words.
    "abstractness": 0.6,
}
COMPANY_WEIGHT = 0.5
"""For how the other uses that share the context's words fare on all of the above."""
COMPANY_PRIOR, LENGTH_PRIOR = 3, 5
"""A word counts as if it had this many more sentences, all of them average."""

WordLengths = Callable[[str], tuple[int, int]]
"""A lemma's number of sentences, and the sum of their word lengths."""


class Typicality:
    def __init__(self, counts: Counts, word_lengths: WordLengths, phrase: Phrase) -> None:
        self.uses, self._word_lengths = stored_uses(counts, phrase), word_lengths
        uses = self.uses.values()
        self._traits = Counter(chain.from_iterable(use.traits for use in uses))
        self._usual_length = sum(use.word_length for use in uses) / max(len(uses), 1)

        cues = [self._cues(use) for use in uses]
        self._scales = [_Scale(column) for column in zip(*cues, strict=True)]
        self._parts = {
            use.sentence: self._weighted(own) for use, own in zip(uses, cues, strict=True)
        }
        self._uses_with = Counter(chain.from_iterable(use.lemmas for use in uses))
        self._score_with: dict[str, float] = defaultdict(float)
        for use in uses:
            score = sum(self._parts[use.sentence])
            for lemma in use.lemmas:
                self._score_with[lemma] += score
        self._company_scale = _Scale([self._company(use) for use in uses])

    def parts(self, use: Use) -> dict[str, float]:
        """Each cue, weighted. A candidate that is itself stored is no evidence for itself."""
        company = COMPANY_WEIGHT * self._company_scale(self._company(use))
        return dict(zip(WEIGHTS, self._weighted(self._cues(use)), strict=True)) | {
            "company": company
        }

    def _weighted(self, cues: list[float]) -> list[float]:
        scaled = zip(WEIGHTS.values(), self._scales, cues, strict=True)
        return [weight * scale(cue) for weight, scale, cue in scaled]

    def _cues(self, use: Use) -> list[float]:
        stored = use.sentence in self.uses
        form = {"whole": 0.0, "before": 0.0, "inflection": 0.0}
        for trait in use.traits:
            form[trait[0]] += log(max(self._traits[trait] - stored, 0) + 0.5)
        usual, own = self._usual_length, stored * (use.word_length - self._usual_length)
        length = sum(
            [
                (total - usual * sentences - own) / (sentences - stored + LENGTH_PRIOR)
                for sentences, total in map(self._word_lengths, use.content)
            ]
        )
        return [use.is_canonical, *form.values(), length / sqrt(len(use.content) + 1)]

    def _company(self, use: Use) -> float:
        prior = COMPANY_PRIOR - (use.sentence in self.uses)
        own, uses_with = sum(self._parts.get(use.sentence, ())), self._uses_with
        scores = [
            (self._score_with[lemma] - own) / (uses_with[lemma] + prior)
            for lemma in use.lemmas
            if lemma in uses_with
        ]
        return sum(scores) / sqrt(len(use.lemmas) + 1)


class _Scale:
    """Standard scores, capped so that no one cue decides alone."""

    def __init__(self, values: Sequence[float]) -> None:
        self._mean = sum(values) / max(len(values), 1)
        variance = sum([(value - self._mean) ** 2 for value in values]) / max(len(values), 1)
        self._spread = max(sqrt(variance), 0.05)

    def __call__(self, value: float) -> float:
        return min(max((value - self._mean) / self._spread, -3), 3)
