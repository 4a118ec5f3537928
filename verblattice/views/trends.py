"""Which constructions are rising, falling or new."""

from itertools import islice

import numpy as np

from verblattice.entries.contrasts import LEAST_SCORE, Steps, cuts, distinct, least_score, steps
from verblattice.errors import VerblatticeError
from verblattice.lattice.tables import Table
from verblattice.records.answers import PeriodSize, Trends
from verblattice.records.batch import Kind
from verblattice.records.document import Listing
from verblattice.records.findings import Point, Trend
from verblattice.records.notation import length
from verblattice.records.selection import EVERYTHING, Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey
from verblattice.views.scope import Scope
from verblattice.views.tallies import LEFT_OUT, Tallied, Tallier
from verblattice.views.verbs import known_key

DATE_LENGTHS = {"year": 4, "month": 7, "day": 10}
ENOUGH_PERIODS = 3
LEAST_FREQUENCY = 5


def trends(
    store: Store, verb: str | None, by: str | None, selection: Selection, limit: int | None
) -> Trends:
    """By default it goes by the longest period of which there are three."""
    if by not in (None, *DATE_LENGTHS):
        raise VerblatticeError(f"trends go by {', '.join(DATE_LENGTHS)}, and not by {by!r}")
    key = known_key(store, verb) if verb else None
    notes = list(queries.caveats(store, Kind.PVCC, key and key.verb, if_empty=False))
    with store.reading() as cursors:
        scope = Scope(store, cursors, EVERYTHING)
        listings = [one for one in scope.listings(selection) if one.clauses]
        by = by or _fitting_period(listings)
        if len(names := _periods(listings, by)) < 2:
            raise VerblatticeError(_why_too_few(listings, by))
        places = {name: place for place, name in enumerate(names)}
        every, asked = scope.listings(EVERYTHING), {one.document.id for one in listings}
        dates = (
            one.document.date[: DATE_LENGTHS[by]] if one.document.id in asked else ""
            for one in every
        )
        periods = np.array([places.get(date, LEFT_OUT) for date in dates])
        if vague := len(listings) - np.count_nonzero(periods != LEFT_OUT):
            notes.append(f"Documents whose date names no {by} are left out: {vague:,}.")
        tallier = Tallier(scope, every, periods)
        found = _changes(tallier, key, names)
        kept = list(islice(distinct((one, one.frequency) for one in found), limit))
        for one, counts in tallier.by_period(kept):
            rates = (1e6 * counts / np.maximum(tallier.sizes, 1)).round(1)
            one.periods = list(map(Point, names, counts.astype(int).tolist(), rates.tolist()))
    if not kept:
        notes.append(
            f"From {names[0]} to {names[-1]}, nothing changes by more than chance would explain."
        )
    sizes = map(PeriodSize, names, tallier.documents.tolist(), tallier.sizes.astype(int).tolist())
    return Trends(by, list(sizes), kept, notes)


def _changes(tallier: Tallier, key: VerbKey | None, names: list[str]) -> list[Trend]:
    starts = cuts(tallier.documents)
    groups = starts.searchsorted(np.arange(len(names)), "right")
    sizes, documents = np.bincount(groups, tallier.sizes), np.bincount(groups, tallier.documents)

    def scored(some: Tallied) -> tuple[int, Tallied, Steps]:
        tested = np.flatnonzero(some.tallies["count"].sum(1) >= LEAST_FREQUENCY)
        found = steps(some.tallies[tested], sizes, documents)
        high = np.flatnonzero(np.abs(found.score) >= LEAST_SCORE)
        return len(tested), some.only(tested[high]), Steps(found.cut[high], found.score[high])

    batches = list(tallier.each(key, groups, scored))
    least = least_score(len(starts) * sum(tests for tests, _, _ in batches))
    found = [
        _trend(some, n, names[starts[its.cut[n] - 1]], its.cut[n], its.score[n], sizes)
        for _, some, its in batches
        for n in np.flatnonzero(np.abs(its.score) >= least).tolist()
    ]
    return sorted(found, key=lambda one: (-one.score, -length(one.slots), str(one)))


def _trend(found: Tallied, number: int, since: str, cut: int, score: float, sizes: Table) -> Trend:
    record, cells = found.record(number), found.tallies[number]
    before, after = (
        round(float(1e6 * cells["count"][side].sum() / sizes[side].sum()), 1)
        for side in (slice(cut), slice(cut, None))
    )
    return Trend(
        record.verb,
        record.slots,
        record.frequency,
        "falling" if score < 0 else "rising" if cells["count"][:cut].any() else "new",
        since,
        before,
        after,
        int(cells["documents"].sum()),
        round(abs(float(score)), 1),
        [],
    )


def _periods(listings: list[Listing], by: str) -> list[str]:
    size = DATE_LENGTHS[by]
    return sorted({one.document.date[:size] for one in listings if len(one.document.date) >= size})


def _fitting_period(listings: list[Listing]) -> str:
    return max(DATE_LENGTHS, key=lambda by: min(len(_periods(listings, by)), ENOUGH_PERIODS))


def _why_too_few(listings: list[Listing], by: str) -> str:
    lack = f"a trend needs documents with clauses from two {by}s"
    if len(_periods(listings, other := _fitting_period(listings))) > 1:
        return f"{lack}; try --by {other}"
    return f"{lack}. Without `ingest --date`, or a date in its metadata, one is of the day it came"
