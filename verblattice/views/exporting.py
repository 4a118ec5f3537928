"""The whole inventory, or all entries, as the bytes of a file."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import PurePath
from typing import Literal, NamedTuple, TypeVar

import msgspec

from verblattice.errors import VerblatticeError
from verblattice.records.batch import Kind
from verblattice.records.entry import Entry
from verblattice.records.published import Translated, Vpc
from verblattice.records.selection import Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.terminal import as_cell
from verblattice.views import dmlex, lists
from verblattice.views.summaries import SHEET, equivalents

T = TypeVar("T")
Format = Literal["inventory", "entries", "dmlex"]
Output = Literal["tsv", "csv", "jsonl"]

ENDINGS: dict[str, Output] = {
    "": "tsv",
    ".tsv": "tsv",
    ".txt": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
}
INVENTORY = ("kind", "verb", "construction", "frequency", "translations")
ROWS_AT_ONCE = 1_000


class Export(NamedTuple):
    parts: Iterator[bytes]
    """They are made while the store is open."""
    notes: list[str]


def chosen(name: str, format: Format | None, output: Output | None) -> tuple[Format, Output]:
    """What a file of this name is to hold."""
    ending = PurePath(name).suffix.lower()
    if format == "dmlex" or (ending == ".json" and not (format or output)):
        if output or ending not in ("", ".json"):
            raise VerblatticeError(
                "DMLex is written as JSON: name the file .json, and give no --output"
            )
        return "dmlex", "jsonl"
    if not (output or ending in ENDINGS):
        raise VerblatticeError(
            f"cannot write {ending} files. Name it .tsv, .csv or .jsonl, or .json for DMLex"
        )
    return format or "inventory", output or ENDINGS[ending]


def export(
    store: Store, format: Format, output: Output, kind: str | None, selection: Selection
) -> Export:
    """If the request cannot be met, it raises before it gives any part."""
    kinds = [each for each in Kind if kind in (None, each.label)]
    notes = list(dict.fromkeys(c for each in kinds for c in queries.caveats(store, each, None)))
    if format == "inventory":
        found = [(each, lists.constructions(store, each, None, None, selection)) for each in kinds]
        records = _unless_none(((each.label, one) for each, its in found for one in its), notes)
        if output == "jsonl":
            lines = (
                b'{"kind":"%s",%s\n' % (k.encode(), msgspec.json.encode(r)[1:]) for k, r in records
            )
            return Export(lines, notes)
        rows = (
            (
                label,
                r.verb,
                str(r),
                r.frequency,
                equivalents(getattr(r, "translations", ())),
            )
            for label, r in records
        )
        return Export(sheet(INVENTORY, rows, output), notes)
    if kind:
        raise VerblatticeError("--kind is for the inventory. An entry holds all kinds")
    from verblattice.views.entries import entries  # It loads the compiler, which is slow.

    drafts = _unless_none(entries(store, selection), notes)
    if format == "dmlex":
        return Export(dmlex.resource(drafts, store.about.profile.language), notes)
    if output == "jsonl":
        return Export((msgspec.json.encode(entry) + b"\n" for entry in drafts), notes)
    return Export(sheet(list(SHEET), chain.from_iterable(map(_rows, drafts)), output), notes)


def sheet(
    header: Sequence[str], rows: Iterable[Sequence[object]], output: Output
) -> Iterator[bytes]:
    # Without the byte order mark, Excel takes UTF-8 for the system's old encoding.
    yield "\ufeff".encode()
    waiting = chain([header], rows)
    while some := list(islice(waiting, ROWS_AT_ONCE)):
        text = io.StringIO()
        csv.writer(text, "excel" if output == "csv" else "excel-tab").writerows(
            [as_cell(cell, is_word=True) if isinstance(cell, str) else cell for cell in row]
            for row in some
        )
        yield text.getvalue().encode()


def _rows(entry: Entry) -> Iterator[list[object]]:
    for construction in entry.constructions:
        yield [column(construction) for column in SHEET.values()]
    others: list[Translated | Vpc] = [*entry.translated, *entry.vpcs]
    for one in others:
        cells = {
            "verb": entry.verb,
            "spelling": str(one),
            "citation": getattr(one, "citation", str(one)),
            "frequency": one.frequency,
            "origin": "vpc" if isinstance(one, Vpc) else "translation",
            "translations": equivalents(one.translations),
        }
        yield [cells.get(name, "") for name in SHEET]


def _unless_none(records: Iterator[T], notes: list[str]) -> Iterator[T]:
    is_empty, records = lists.peeked(records)
    if is_empty:
        notes.append("There is nothing to export.")
    return records
