"""The documents that a store holds: as a list, over time, and by their metadata."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from operator import itemgetter

from verblattice.records.answers import Documents, Facets, Growth, Size
from verblattice.records.document import DATE_NAMES, Listing, read_date
from verblattice.records.selection import Selection, first_day
from verblattice.store import documents, shard_leases
from verblattice.store.store import Store

POINTS = 300
"""About the most that a curve of growth has."""
FACETS, VALUES, LONGEST_VALUE = 12, 100, 80


def listed(store: Store, selection: Selection, page: slice = slice(None)) -> Documents:
    selected, notes = selection.among(listings := _listings(store)), []
    if doubt := shard_leases.caveat(store, [store.about.profile.words_shard]):
        notes.append(f"{doubt} That is the shard that lists the documents.")
    if not selected:
        notes.append(selection.why_none(listings))
    return Documents([one.record() for one in selected[page]], notes, len(selected))


def growth(store: Store, selection: Selection) -> Growth:
    """A document arrives whole, with its latest piece."""

    def dated(one: Listing) -> float:
        return datetime.fromisoformat(first_day(one.document.date)).replace(tzinfo=UTC).timestamp()

    selected = selection.among(_listings(store))
    return Growth(_curve(selected, lambda one: one.generation // 10**9), _curve(selected, dated))


def _curve(listings: list[Listing], time_of: Callable[[Listing], float]) -> list[Size]:
    timed = sorted(((time_of(one), one) for one in listings), key=itemgetter(0))
    points, sentences, clauses = dict[float, Size](), 0, 0
    for number, (time, one) in enumerate(timed, 1):
        sentences, clauses = sentences + one.sentences, clauses + one.clauses
        step = (time - timed[0][0]) * POINTS // (timed[-1][0] - timed[0][0] or 1)
        points[step] = Size(time, number, sentences, clauses)
    return list(points.values())


def facets(store: Store) -> Facets:
    """The names that group documents best come first. Dates have their own filter."""
    counts = defaultdict[str, Counter[str]](Counter)
    for one in _listings(store):
        for name, value in one.document.meta.items():
            is_date = name in DATE_NAMES or (name.startswith("date") and read_date(value))
            if len(value) <= LONGEST_VALUE and not is_date:
                counts[name][value] += 1

    def grouped(name: str) -> int:
        """The documents that share their value with another, but for the largest such group."""
        return sum(size for _, size in counts[name].most_common()[1:] if size > 1)

    best = sorted(counts, key=lambda name: (-grouped(name), name))[:FACETS]
    return Facets({name: dict(sorted(counts[name].most_common(VALUES))) for name in best})


def _listings(store: Store) -> list[Listing]:
    with store.reading() as cursors:
        return documents.listings(cursors)
