"""How lists and their updates are laid out for people."""

import sys
from collections.abc import Sequence
from typing import Any

import msgspec

from verblattice.cli.output import write_json, write_line, write_table
from verblattice.records.batch import Kind
from verblattice.records.published import Construction, VerbList
from verblattice.terminal import printable
from verblattice.views.sheets import CONSTRUCTION, Column, fields
from verblattice.views.summaries import equivalents

_BEST_TRANSLATIONS = Column("translations", lambda record: equivalents(record.translations, 3))

KNOWN = Column("in_dictionary", lambda record: "known" if record.known else "NEW")
TABLES = {
    Kind.PVCC: [CONSTRUCTION, *fields("frequency")],
    Kind.VPC: [CONSTRUCTION, *fields("frequency"), _BEST_TRANSLATIONS],
    Kind.TRANSLATION: [*fields("citation", "frequency"), _BEST_TRANSLATIONS],
}


def write_list(kind: Kind, records: Sequence[object], indent: str) -> None:
    write_table([[column.value(record) for column in TABLES[kind]] for record in records], indent)


def show_update(kind: Kind, update: VerbList[Any], as_table: bool) -> None:
    if as_table:
        summary = f"{update.total:,} in its {kind.label} list, at revision {update.revision:,}"
        write_line(f"{printable(update.verb)}: {summary}")
        write_list(kind, update.top, "    ")
    else:
        write_json([{"kind": kind.label} | msgspec.structs.asdict(update)])
    sys.stdout.buffer.flush()


def show_entry(kind: Kind, entry: Construction, as_table: bool) -> None:
    if as_table:
        write_line(f"{printable(str(entry))}: {entry.frequency or 'removed'}")
    else:
        write_json([{"kind": kind.label} | msgspec.to_builtins(entry)])
    sys.stdout.buffer.flush()


def wants_table(output: str | None) -> bool:
    return output == "table" if output else sys.stdout.isatty()
