"""How each kind of record is laid out: in a table for people, and in a sheet for programs."""

import sys
from typing import Any

import msgspec

from verblattice.cli.output import Column, write_json, write_line, write_table
from verblattice.records.batch import Kind
from verblattice.records.published import VerbList
from verblattice.terminal import printable

_VERB = Column("verb", lambda record: record.verb)
_CONSTRUCTION = Column("construction", str)
_FREQUENCY = Column("frequency", lambda record: record.frequency)

TABLES = {Kind.PVCC: (_CONSTRUCTION, _FREQUENCY)}
SHEETS = {Kind.PVCC: (_VERB, _CONSTRUCTION, _FREQUENCY)}


def show_update(kind: Kind, update: VerbList[Any], as_table: bool) -> None:
    if as_table:
        summary = f"{update.total:,} in its {kind.label} list, at revision {update.revision:,}"
        write_line(f"{printable(update.verb)}: {summary}")
        write_table([[c.value(record) for c in TABLES[kind]] for record in update.top], "    ")
    else:
        write_json([{"kind": kind.label} | msgspec.structs.asdict(update)])
    sys.stdout.buffer.flush()


def wants_table(output: str | None) -> bool:
    return output == "table" if output else sys.stdout.isatty()
