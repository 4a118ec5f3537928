"""Which constructions are typical of some documents, against others."""

from collections.abc import Iterator
from itertools import islice
from math import log2

import numpy as np

from verblattice.entries.association import keyness
from verblattice.entries.contrasts import distinct
from verblattice.errors import VerblatticeError
from verblattice.lattice.tables import Table
from verblattice.records.answers import Comparison, Side
from verblattice.records.batch import Kind
from verblattice.records.findings import Contrast
from verblattice.records.notation import length
from verblattice.records.selection import EVERYTHING, Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.views.scope import Scope
from verblattice.views.tallies import LEFT_OUT, Tallied, Tallier
from verblattice.views.verbs import known_key

FOCUS, AGAINST = 0, 1
LEAST_FREQUENCY = 3
"""On the two sides together."""
REPEATERS = 20
"""For each construction that is shown, so many are kept that may turn out to repeat others."""


def compare(
    store: Store, verb: str | None, focus: Selection, against: Selection, limit: int | None
) -> Comparison:
    """`limit` is for each side. With no conditions, `against` is the rest of the corpus."""
    if not focus:
        raise VerblatticeError("say which documents to compare, as in --where genre=news")
    key = known_key(store, verb) if verb else None
    notes = list(queries.caveats(store, Kind.PVCC, key and key.verb, if_empty=False))
    with store.reading() as cursors:
        scope = Scope(store, cursors, EVERYTHING)
        listings = scope.listings(EVERYTHING)
        ours, theirs = (
            {one.document.id for one in scope.listings(side)} for side in (focus, against)
        )
        if against and (both := len(ours & theirs)):
            notes.append(f"Documents that are on both sides count for the first: {both:,}.")
        ids = (one.document.id for one in listings)
        sides = np.array(
            [FOCUS if one in ours else AGAINST if one in theirs else LEFT_OUT for one in ids]
        )
        tallier = Tallier(scope, listings, sides)
        if len(sizes := tallier.sizes) < 2 or not sizes.all():
            empty = "second" if sizes[FOCUS] else "first"
            raise VerblatticeError(
                f"there is nothing to compare, as the {empty} side has no clauses of its own"
            )
        found = list(tallier.each(key, np.arange(2), lambda some: _scored(some, sizes, limit)))
    ends = [list(islice(distinct(_ranked(found, sizes, side)), limit)) for side in (FOCUS, AGAINST)]
    if not any(ends):
        notes.append(f"No construction has {LEAST_FREQUENCY} uses in those documents.")
    first, second = map(Side, tallier.documents.tolist(), sizes.astype(int).tolist())
    return Comparison(first, second, ends[FOCUS] + ends[AGAINST][::-1], notes)


def _scored(found: Tallied, sizes: Table, limit: int | None) -> tuple[Tallied, Table]:
    counts = found.tallies["count"]
    kept = np.flatnonzero(counts.sum(1) >= LEAST_FREQUENCY)
    scores = keyness(
        counts[kept, FOCUS], sizes[FOCUS], counts[kept, AGAINST], sizes[AGAINST]
    ).round(1)
    if limit and len(kept) > 2 * (most := REPEATERS * limit):
        ordered = np.sort(scores)
        is_extreme = (scores <= ordered[most]) | (scores >= ordered[-most])
        kept, scores = kept[is_extreme], scores[is_extreme]
    return found.only(kept), scores


def _ranked(
    found: list[tuple[Tallied, Table]], sizes: Table, side: int
) -> Iterator[tuple[Contrast, int]]:
    """One side's, each with its frequency there. Of equal ones, the longest is first."""
    scores = np.concatenate([np.empty(0), *(its for _, its in found)])
    batches = np.arange(len(found)).repeat([len(its) for _, its in found])
    starts = batches.searchsorted(batches)
    own = np.flatnonzero(scores >= 0 if side == FOCUS else scores < 0)
    own = own[np.argsort(-np.abs(scores[own]))]
    for equals in np.split(own, np.flatnonzero(np.diff(scores[own])) + 1):
        some = [_contrast(found[batches[n]][0], n - starts[n], scores[n], sizes) for n in equals]
        for one in sorted(some, key=lambda one: (-length(one.slots), str(one))):
            yield one, one.frequency if side == FOCUS else one.against_frequency


def _contrast(found: Tallied, number: int, score: float, sizes: Table) -> Contrast:
    record, (ours, theirs) = found.record(number), found.tallies[number].tolist()
    (count, documents, _), (other_count, other_documents, _) = ours, theirs
    size, other_size = sizes.tolist()
    return Contrast(
        record.verb,
        record.slots,
        int(count),
        round(1e6 * count / size, 1),
        int(documents),
        int(other_count),
        round(1e6 * other_count / other_size, 1),
        int(other_documents),
        round(log2((count or 0.5) / size / ((other_count or 0.5) / other_size)), 2),
        float(score),
    )
