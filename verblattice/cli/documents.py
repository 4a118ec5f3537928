from pathlib import Path

from verblattice.cli.options import Output, StorePath, Where
from verblattice.cli.output import say, show
from verblattice.records.document import DocumentSummary
from verblattice.records.selection import Selection, read_pairs
from verblattice.views import sheets
from verblattice.views.sheets import Column, fields

SHORT_VALUE = 30
"""A table shows only the metadata that is no longer than this."""


def documents(store: StorePath, where: Where = None, output: Output = "table") -> None:
    """List the documents that a store holds."""
    from verblattice.store.store import Store
    from verblattice.views.documents import listed

    with Store(store) as opened:
        found = listed(opened, Selection(where=read_pairs(where or (), "--where")))
    for note in found.notes:
        say(note)
    show_documents(found.documents, output)


def show_documents(found: list[DocumentSummary], output: str) -> None:
    here, has_counts = f"{Path.cwd()}/", any(one.clauses is not None for one in found)
    table = [
        Column("id", lambda document: document.id.removeprefix(here)),
        *fields("date", *("sentences", "clauses") * has_counts),
        Column("meta", _brief),
    ]
    show(found, output, table, sheets.for_documents(found), with_header=True)


def _brief(document: DocumentSummary) -> str:
    pairs = (
        f"{name}={value}" for name, value in document.meta.items() if len(value) <= SHORT_VALUE
    )
    return ", ".join(pairs)
