"""How each kind of record is laid out: in a table for people, and in a sheet for programs."""

import sys
from operator import attrgetter
from typing import Any

import msgspec

from verblattice.cli.output import Column, write_json, write_line, write_table
from verblattice.records.batch import Kind
from verblattice.records.published import Construction, VerbList
from verblattice.terminal import printable
from verblattice.views.summaries import equivalents

_VERB = Column("verb", lambda record: record.verb)
_CONSTRUCTION = Column("construction", str)
_FREQUENCY = Column("frequency", lambda record: record.frequency)
_CITATION = Column("citation", lambda record: record.citation)
_TRANSLATIONS = Column("translations", lambda record: equivalents(record.translations))
_BEST_TRANSLATIONS = Column("translations", lambda record: equivalents(record.translations, 3))

KNOWN = Column("in_dictionary", lambda record: "known" if record.known else "NEW")


def figures(*names: str) -> tuple[list[Column], list[Column]]:
    """A table's and a sheet's columns, for constructions with these fields."""
    columns = [_CONSTRUCTION, *(Column(name, attrgetter(name)) for name in names)]
    return columns, [_VERB, *columns]


TABLES: dict[Kind, tuple[Column, ...]] = {
    Kind.PVCC: (_CONSTRUCTION, _FREQUENCY),
    Kind.VPC: (_CONSTRUCTION, _FREQUENCY, _BEST_TRANSLATIONS),
    Kind.TRANSLATION: (_CITATION, _FREQUENCY, _BEST_TRANSLATIONS),
}
SHEETS: dict[Kind, tuple[Column, ...]] = {
    Kind.PVCC: (_VERB, _CONSTRUCTION, _FREQUENCY),
    Kind.VPC: (
        _VERB,
        Column("particle", lambda vpc: vpc.particle),
        _FREQUENCY,
        _TRANSLATIONS,
    ),
    Kind.TRANSLATION: (_VERB, _CONSTRUCTION, _CITATION, _FREQUENCY, _TRANSLATIONS),
}


def show_update(kind: Kind, update: VerbList[Any], as_table: bool) -> None:
    if as_table:
        summary = f"{update.total:,} in its {kind.label} list, at revision {update.revision:,}"
        write_line(f"{printable(update.verb)}: {summary}")
        write_table([[c.value(record) for c in TABLES[kind]] for record in update.top], "    ")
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
