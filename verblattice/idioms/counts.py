"""What the methods ask of a corpus."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from verblattice.records.candidate import Words

Postings = NDArray[np.int64]


class Counts(Protocol):
    """A corpus at one moment. Only verbs, nouns and adjectives are looked up."""

    def holding(self, lemma: str) -> Postings:
        """The sentences that have this lemma, in order."""

    def words(self, posting: int) -> Words: ...


def shared(first: Postings, second: Postings) -> Postings:
    few, many = (first, second) if len(first) < len(second) else (second, first)
    both: Postings = few[many.take(many.searchsorted(few), mode="clip") == few]
    return both
