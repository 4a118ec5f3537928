"""Results to standard output; all else to standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import msgspec

from verblattice.terminal import as_cell, printable
from verblattice.views.sheets import Column

TABLE_PAGE = 1000
"""Columns are aligned over this many rows, so that a long table starts at once."""
WIDEST_ALIGNED = 70


def say(text: str) -> None:
    sys.stdout.flush()  # So that a remark follows the results that it is about.
    print(printable(text), file=sys.stderr)


def counted(number: int, plural: str) -> str:
    return f"{number:,} " + (re.sub(r"s\b", "", plural, count=1) if number == 1 else plural)


def show(
    records: Iterable[Any],
    output: str,
    table: Sequence[Column],
    sheet: Sequence[Column],
    with_header: bool = False,
) -> int:
    """Print records as `output` asks, and say how many there were."""
    shown, records = 0, iter(records)
    if output == "tsv":
        write_line("\t".join(as_cell(column.name) for column in sheet))
    while page := list(islice(records, TABLE_PAGE)):
        shown += len(page)
        if output == "jsonl":
            write_json(page)
        elif output == "tsv":
            for record in page:
                write_line("\t".join(_cell(column.value(record)) for column in sheet))
        else:
            header = (
                [[column.name for column in table]] if with_header and shown == len(page) else []
            )
            write_table([*header, *([column.value(record) for column in table] for record in page)])
    return shown


def _cell(value: object) -> str:
    return as_cell(value) if isinstance(value, str) else str(value)


def write_line(line: str) -> None:
    sys.stdout.buffer.write(line.encode() + b"\n")


def write_json(records: Sequence[Any]) -> None:
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(records))


def write_table(rows: Sequence[Sequence[object]], indent: str = "") -> None:
    """Numbers to the right, text to the left."""
    from rich.cells import cell_len

    cells = [[printable(str(value)) for value in row] for row in rows]
    widths = [
        min(max(map(cell_len, column)), WIDEST_ALIGNED) for column in zip(*cells, strict=True)
    ]
    for row, texts in zip(rows, cells, strict=True):
        padded = []
        for value, text, width in zip(row, texts, widths, strict=True):
            space = " " * (width - cell_len(text))
            padded.append(space + text if isinstance(value, int | float) else text + space)
        write_line((indent + "   ".join(padded)).rstrip())


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int | None], None]]:
    """A bar for each stage, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress, TaskID

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, TaskID] = {}

        def advance(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield advance
