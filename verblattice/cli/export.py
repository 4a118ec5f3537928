import csv
import io
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import msgspec
from typer import Argument, Option

from verblattice.cli.columns import best_translations
from verblattice.cli.options import StorePath
from verblattice.cli.output import as_cell, say
from verblattice.records.batch import Kind
from verblattice.records.published import Vpc

Format = Literal["tsv", "csv", "jsonl"]
HEADER = ("kind", "verb", "construction", "frequency", "translations")


def export(
    store: StorePath,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="Or standard output.")] = None,
    output: Annotated[Format | None, Option(help="Default: by FILE's ending, else tsv.")] = None,
    kind: Annotated[Literal["pvcc", "vpc"] | None, Option(help="Only this kind.")] = None,
) -> None:
    """Write the whole inventory, for a spreadsheet or a program."""
    from verblattice.store import queries
    from verblattice.store.store import Store

    ending = file.suffix[1:].lower() if file else ""
    chosen = output or (ending if ending in ("csv", "jsonl") else "tsv")
    with Store(store) as opened, file.open("wb") if file else nullcontext(sys.stdout.buffer) as out:
        kinds = [each for each in Kind if kind in (None, each.label)]
        for caveat in dict.fromkeys(
            c for each in kinds for c in queries.caveats(opened, each, None)
        ):
            say(caveat)
        records = (
            (k.label, r) for k in kinds for r in queries.constructions(opened, k, None, None)
        )
        if chosen == "jsonl":
            for label, record in records:
                out.write(b'{"kind":"%s",%s\n' % (label.encode(), msgspec.json.encode(record)[1:]))
        else:
            _write_sheet(out, records, "excel" if chosen == "csv" else "excel-tab")


def _write_sheet(out: BinaryIO, records: Iterable[tuple[str, Any]], dialect: str) -> None:
    # Without the byte order mark, Excel takes UTF-8 for the system's old encoding.
    text = io.TextIOWrapper(out, "utf-8-sig", newline="")
    sheet = csv.writer(text, dialect)
    sheet.writerow(HEADER)
    for label, record in records:
        translations = best_translations(record, None) if isinstance(record, Vpc) else ""
        verb, spelling = (as_cell(words, is_word=True) for words in (record.verb, str(record)))
        sheet.writerow((label, verb, spelling, record.frequency, as_cell(translations)))
    text.detach()
