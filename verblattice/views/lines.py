"""The concordance: every use of a construction."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, repeat
from typing import NamedTuple

from verblattice.entries.examples import marks
from verblattice.entries.uses import Uses
from verblattice.errors import VerblatticeError
from verblattice.lattice.tables import Table
from verblattice.records import notation
from verblattice.records.batch import Kind
from verblattice.records.findings import Line
from verblattice.records.notation import Slots
from verblattice.records.selection import Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.views.constructions import as_meant, slot_as_meant
from verblattice.views.entries import example_reader
from verblattice.views.scope import Scope
from verblattice.views.verbs import known_key

LINES_AT_ONCE = 5_000
"""So many are read in one transaction."""


class Page(NamedTuple):
    verb: str
    slots: Slots
    total: int
    """The construction's frequency."""
    lines: Iterator[Line]
    """They are read while the store is open."""
    notes: list[str]


def lines(
    store: Store,
    verb: str,
    construction: str,
    selection: Selection,
    without: Sequence[str] = (),
    sort: str | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> Page:
    """In a fixed order that is as good as random, or by the filler of the slot `sort`."""
    key = known_key(store, verb)
    with store.reading() as cursors:
        uses = Scope(store, cursors, selection).uses(key)
    clauses = uses.clauses
    slots = as_meant(key.verb, construction, clauses, store.language)
    lacked = [_known_slot(name, uses, "to leave out") for name in without]
    holders = clauses.lacking(lacked, clauses.holders(slots))
    total, ranks = clauses.frequency(holders), None
    if sort is not None:
        ranks = clauses.alphabetical_ranks(
            clauses.column(_known_slot(sort, uses, "to sort by"), holders)
        )
    stop = total if limit is None else min(offset + limit, total)
    numbers = uses.first(holders, stop, ranks)
    # A ready-made clause with a count stands for that many uses.
    ends = clauses.counts[numbers].cumsum()
    first = int(ends.searchsorted(offset, "right"))
    passed = offset - (int(ends[first - 1]) if first else 0)
    found = islice(
        _read(store, key.shard, uses, slots, numbers[first:], passed), max(stop - offset, 0)
    )
    notes = list(queries.caveats(store, Kind.PVCC, key.verb, if_empty=False))
    if not total:
        notes.append(_why_none(uses, slots, bool(selection)))
    elif offset >= total:
        notes.append(f"There are only {total:,} lines.")
    return Page(key.verb, notation.in_reading_order(slots), total, found, notes)


def _read(
    store: Store, shard: int, uses: Uses, slots: Slots, numbers: Table, passed: int
) -> Iterator[Line]:
    """`passed` of the first clause's uses are on an earlier page."""
    for start in range(0, len(numbers), LINES_AT_ONCE):
        with store.reading() as cursors:
            scope, some = Scope(store, cursors, Selection()), numbers[start : start + LINES_AT_ONCE]
            found, name = uses.read(some, example_reader(scope, shard)), cache(scope.document_id)
            documents = [name(use.document) for use in found]
        for use, document in zip(found, documents, strict=True):
            keyword = (
                use.clause.verb_spans[0]
                if use.clause
                else min(marks(uses.verb, {}, use), default=None)
            )
            whole = notation.in_reading_order(uses.clauses.clause(use.number))
            line = Line(
                use.text or None, marks(uses.verb, slots, use), use.source, document, keyword, whole
            )
            yield from repeat(line, int(uses.clauses.counts[use.number]) - passed)
            passed = 0


def _known_slot(name: str, uses: Uses, purpose: str) -> str:
    slot = slot_as_meant(name.strip(), uses.clauses)
    if uses.clauses.total and not uses.clauses.frequency_of(slot):
        raise VerblatticeError(f"{uses.verb!r} has no slot {name!r} {purpose}. {_slots_of(uses)}")
    return slot


def _why_none(uses: Uses, slots: Slots, is_part: bool) -> str:
    where = " in those documents" if is_part else ""
    if not uses.clauses.total:
        return f"{uses.verb!r} has no clauses{where}."
    for slot, filler in slots.items():
        if not uses.clauses.frequency_of(slot):
            return f"No clause of {uses.verb!r}{where} has {slot!r}. {_slots_of(uses)}"
        if filler and not len(uses.clauses.holders({slot: filler})):
            lack = f"No clause of {uses.verb!r}{where} has {filler!r} in {slot}."
            return f"{lack} Fillers are lemmas. {_slots_of(uses)}"
    return f"No clause of {uses.verb!r}{where} meets all of that at once."


def _slots_of(uses: Uses) -> str:
    return f"Its commonest slots are: {', '.join(islice(uses.clauses.bits, 12))}."
