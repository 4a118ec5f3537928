from collections.abc import Callable
from functools import partial
from pathlib import Path

from verblattice.cli.options import Output, StorePath, Where
from verblattice.cli.output import Column, say, show
from verblattice.records.document import DocumentSummary
from verblattice.records.selection import read_pairs

SHORT_VALUE = 30
"""A table shows only the metadata that is no longer than this."""


def documents(store: StorePath, where: Where = None, output: Output = "table") -> None:
    """List the documents that a store holds."""
    from verblattice.store.store import Store
    from verblattice.views.documents import listed

    with Store(store) as opened:
        found, notes = listed(opened, read_pairs(where or (), "--where"))
    for note in notes:
        say(note)
    show_documents(found, output)


def show_documents(found: list[DocumentSummary], output: str) -> None:
    """A sheet has a column for each name in the metadata."""
    here = f"{Path.cwd()}/"
    counts = [Column(name, _count(name)) for name in ("sentences", "clauses")]
    table = [
        Column("id", lambda document: document.id.removeprefix(here)),
        Column("date", lambda document: document.date),
        *(counts if any(one.clauses is not None for one in found) else ()),
        Column("meta", _brief),
    ]
    names = sorted({name for document in found for name in document.meta})
    sheet = [
        Column("id", lambda document: document.id),
        Column("file", lambda document: document.file or ""),
        table[1],
        *counts,
        *(Column(f"meta::{name}", partial(_value, name)) for name in names),
    ]
    show(found, output, table, sheet, with_header=True)


def _count(name: str) -> Callable[[DocumentSummary], object]:
    return lambda document: "" if (count := getattr(document, name)) is None else count


def _value(name: str, document: DocumentSummary) -> str:
    return document.meta.get(name, "")


def _brief(document: DocumentSummary) -> str:
    pairs = (
        f"{name}={value}" for name, value in document.meta.items() if len(value) <= SHORT_VALUE
    )
    return ", ".join(pairs)
