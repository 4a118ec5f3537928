"""The exact lists, of the whole corpus or of a part."""

from collections.abc import Iterable, Iterator
from typing import Any

from verblattice.records.batch import Kind
from verblattice.records.published import Pvcc, ranked
from verblattice.records.selection import Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.views.verbs import as_meant

NONE_THERE = "The list is empty in those documents."


def pvccs(
    store: Store, typed: str | None, limit: int | None, selection: Selection
) -> tuple[Iterable[Pvcc], list[str]]:
    """With notes on why they may be fewer than they seem. They are read while the store is open."""
    verb = as_meant(store, typed)
    notes = list(queries.caveats(store, Kind.PVCC, verb))
    found: Iterable[Pvcc] = constructions(store, Kind.PVCC, verb, limit, selection)
    if selection and not (found := list(found)):
        notes.append(NONE_THERE)
    return found, notes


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
