"""The entries of the word index, which lead from a lemma to the sentences that have it.

A posting is one integer. From the top: a sentence's number, its lot, and its `word_length`. A lot
comes from the sentence's digest, so a sample by lots owes nothing to the order of arrival.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial

LENGTHS, LOTS = 2**8, 2**16
POSTING_STEP = LOTS * LENGTHS

Indexed = tuple[int, Collection[str]]
"""A sentence's digest, or the low bits of it, and its content lemmas. A pair has none."""


def word_length(lemmas: Collection[str]) -> int:
    """The mean length of a sentence's content words, in tenths of a letter."""
    return min(10 * len("".join(lemmas)) // (len(lemmas) or 1), LENGTHS - 1)


def postings_of(sentences: Iterable[Indexed]) -> dict[str, bytes]:
    """For each lemma, its postings as 64-bit integers. The sentences are numbered from 0."""
    postings: dict[str, array[int]] = defaultdict(partial(array, "q"))
    for number, (digest, lemmas) in enumerate(sentences):
        posting = number * POSTING_STEP + digest % LOTS * LENGTHS + word_length(lemmas)
        for lemma in lemmas:
            postings[lemma].append(posting)
    return {lemma: its.tobytes() for lemma, its in postings.items()}
