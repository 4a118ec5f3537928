"""Every table of a store, against the others and against a recount. It may be live meanwhile."""

from collections.abc import Callable, Iterator

from verblattice.consumers.sinks import Progress
from verblattice.pipeline import (
    check_books,
    check_indexes,
    check_lists,
    check_logs,
    check_pieces,
    check_words,
)
from verblattice.pipeline.checking import UNREADABLE, Fault
from verblattice.store.store import Store
from verblattice.store.tables import Cursors

Check = Callable[[Store, Progress], Iterator[Fault]]

CHECKS: dict[Check, tuple[str, ...]] = {
    check_books.meta: ("meta",),
    check_books.shards: ("shards",),
    check_books.notes: ("notes",),
    check_books.candidates: ("candidates",),
    check_pieces.pieces_and_withdrawals: ("pieces", "withdrawals"),
    check_pieces.catalogue: ("documents",),
    check_logs.examples: ("examples",),
    check_logs.logs: ("log", "verbs"),
    check_lists.orphans: ("lists", "snapshots"),
    check_lists.recounts: ("lists", "snapshots"),
    check_indexes.element_index: ("elements",),
    check_indexes.forms: ("forms",),
    check_indexes.owners: ("owners",),
    check_words.counting: ("sentences", "toggles"),
    check_words.index: ("postings",),
}
"""Each with the tables that it answers for."""


def faults(store: Store, progress: Progress) -> Iterator[str]:
    """Each starts with the table in which it shows."""
    with store.reading() as cursors:
        tables = zip(Cursors._fields, cursors, strict=True)
        is_new = all(name in ("meta", "notes") or not cursor.first() for name, cursor in tables)
    store.about = store.stored_about()  # Until there is data, the number of shards may change.
    for check in (check_books.meta, check_books.notes) if is_new else CHECKS:
        try:
            for table, fault in check(store, progress):
                yield f"{table}: {fault}"
        except UNREADABLE as error:
            yield f"{' and '.join(CHECKS[check])}: the check met data that it cannot read ({error})"
        store.release_pages()
