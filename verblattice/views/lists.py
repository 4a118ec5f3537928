"""The exact lists, of the whole corpus or of a part."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from verblattice.records.batch import Kind
from verblattice.records.published import Pvcc, ranked
from verblattice.records.selection import Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.views.verbs import as_meant

T = TypeVar("T")

NONE_THERE = "The list is empty in those documents."
FROM_ALIGNED_TEXT = "come from aligned text: `ingest FILE --target FILE --links FILE`."

_ALSO_NEEDED = {Kind.PVCC: " of a construction.", Kind.VPC: " and a translation."}


def pvccs(
    store: Store, typed: str | None, limit: int | None, selection: Selection
) -> tuple[Iterable[Pvcc], list[str]]:
    """With notes on why they may be fewer than they seem. They are read while the store is open."""
    verb = as_meant(store, typed)
    notes = list(queries.caveats(store, Kind.PVCC, verb))
    is_empty, found = peeked(constructions(store, Kind.PVCC, verb, limit, selection))
    if is_empty and (selection or not verb):
        least = store.about.thresholds.min_frequency
        notes.append(NONE_THERE if selection else why_none(store, Kind.PVCC, least))
    return found, notes


def peeked(records: Iterator[T]) -> tuple[bool, Iterator[T]]:
    """Whether there are none, and all of them again."""
    first = list(islice(records, 1))
    return not first, chain(first, records)


def why_none(store: Store, kind: Kind, least: int) -> str:
    """No verb lists anything, where `least` uses are needed."""
    if queries.states(store, kind):
        return f"Nothing is listed: that takes {least:,} uses" + _ALSO_NEEDED[kind]
    is_aligned = bool(queries.states(store, Kind.TRANSLATION))
    if kind == Kind.VPC:
        return "The aligned text has no particles." if is_aligned else f"VPCs {FROM_ALIGNED_TEXT}"
    advice = " Aligned text gives none, so also ingest its source file by itself."
    return "The store has no clauses." + advice * is_aligned


def constructions(
    store: Store, kind: Kind, verb: str | None, limit: int | None, selection: Selection
) -> Iterator[Any]:
    """The top of one verb's list, or of every verb's."""
    if not selection:
        return queries.constructions(store, kind, verb, limit)
    from verblattice.views.scope import Scope  # It loads the compiler, which is slow.

    keys = queries.keys(store, kind, verb)
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        lists = [ranked(kind, key.verb, scope.rows(key), limit) for key in keys]
    return (record for one in lists for _, record in one)
