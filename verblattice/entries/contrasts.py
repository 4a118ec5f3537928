"""The statistics of `compare` and `trends`, on tallies by groups of documents."""

from collections.abc import Iterable, Iterator
from math import ceil, log
from typing import NamedTuple, TypeVar

import numpy as np

from verblattice.entries.association import keyness
from verblattice.lattice.tables import Table
from verblattice.records.notation import holds
from verblattice.records.published import Pvcc

P = TypeVar("P", bound=Pvcc)

MAX_CUTS = 11
SIDE_DOCUMENTS, SIDE_SHARE = 6, 0.1
"""Each side of a cut has so many documents, or this share of them."""
HIGH_SIDE_DOCUMENTS = 3
"""So many must hold a construction on its high side, or half of that side's."""
LEAST_SCORE = 10.83
"""p < 0.001, for a single test."""
NEAR_FREQUENCY = 2
"""A construction repeats a longer or shorter one if their frequencies are within this ratio."""


class Steps(NamedTuple):
    """For each construction, the cut in time across which its rate changes most."""

    cut: Table
    """So many groups lie before it."""
    score: Table
    """Below 0 for a fall."""


def cuts(documents: Table) -> Table:
    """Where a change is looked for, given each period's documents: the periods that follow."""
    before, total = documents.cumsum()[:-1], documents.sum()
    smaller = np.minimum(before, total - before)
    least = min(SIDE_DOCUMENTS, ceil(SIDE_SHARE * total), smaller.max())
    possible = np.flatnonzero(smaller >= least) + 1
    return np.unique(possible[np.linspace(0, len(possible) - 1, MAX_CUTS).round().astype(int)])


def steps(tallies: Table, sizes: Table, documents: Table) -> Steps:
    """`sizes` and `documents` have each group's clauses and documents.

    The score is G², divided by how much more the documents on one side differ than chance would
    have them. So a burst in a few documents scores low.
    """

    def sides(column: Table) -> tuple[Table, Table]:
        sums = column.cumsum(-1)
        return sums[..., :-1], sums[..., -1:] - sums[..., :-1]

    counts, held, squares = (sides(tallies[name]) for name in ("count", "documents", "squares"))
    clauses, sources = sides(sizes), sides(documents)
    change = keyness(counts[1], clauses[1], counts[0], clauses[0])
    pearson = [clauses[n] * squares[n] / np.maximum(counts[n], 1) - counts[n] for n in (0, 1)]
    dispersion = np.maximum(*(pearson[n] / np.maximum(sources[n] - 1, 1) for n in (0, 1))).clip(1)
    is_spread = [held[n] >= np.minimum(HIGH_SIDE_DOCUMENTS, (sources[n] + 1) // 2) for n in (0, 1)]
    scores = change / dispersion * np.where(change > 0, is_spread[1], is_spread[0])
    best = np.abs(scores).argmax(1)
    return Steps(best + 1, scores[np.arange(len(best)), best])


def least_score(tests: int) -> float:
    """Chance alone seldom lets any of so many tests reach it."""
    return max(2 * log(10 * max(tests, 1)), LEAST_SCORE)


def distinct(ranked: Iterable[tuple[P, int]]) -> Iterator[P]:
    """Without those that repeat an earlier one. Each comes with the frequency that tells."""
    kept: dict[str, list[tuple[P, int]]] = {}
    for one, frequency in ranked:
        rivals = kept.setdefault(one.verb, [])
        if not any(
            max(frequency, other) < NEAR_FREQUENCY * min(frequency, other)
            and (holds(one.slots, rival.slots) or holds(rival.slots, one.slots))
            for rival, other in rivals
        ):
            rivals.append((one, frequency))
            yield one
