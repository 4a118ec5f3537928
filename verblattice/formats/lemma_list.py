"""A user's table of corrections to lemmas: the wrong one, the right one, and perhaps a language."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.formats.text import check_encoding, text_files
from verblattice.records.lemmas import clean_lemma
from verblattice.records.limits import MAX_CORRECTIONS, MAX_VERB
from verblattice.records.profile import language_code
from verblattice.records.rules import ANY_LANGUAGE, Corrections

_ARROW = re.compile("→|-+>|=>")
_COLUMN_NAMES = (
    frozenset(("wrong", "old", "from", "lemma", "incorrect")),
    frozenset(("right", "new", "to", "correct", "correction", "corrected")),
    frozenset(("language", "lang")),
)
TITLE_LINES = 10

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


def corrections(path: str | Path, encoding: str = "utf-8") -> Corrections:
    """Raises at the first line that cannot be read, since half a table would mislead."""
    (file,) = text_files([path], encoding)
    text = "".join(file.pieces())
    check_encoding(file.name, text)
    table: Corrections = defaultdict(dict)
    for done, (number, cells) in enumerate(
        _under_header(list(islice(_rows(text), MAX_CORRECTIONS + TITLE_LINES + 1)))
    ):
        try:
            if done == MAX_CORRECTIONS:
                raise VerblatticeError(f"a table holds at most {MAX_CORRECTIONS:,} corrections")
            _add(table, [cell for cell in cells if cell] if all(cells[:2]) else [])
        except VerblatticeError as error:
            raise VerblatticeError(f"{file.name}:{number}: {error}") from None
    return dict(table)


def _rows(text: str) -> Iterator[Row]:
    """Cells are parted by a tab, an arrow, a semicolon or a comma or, failing those, by spaces."""
    lines = _ARROW.sub("\t", text.replace("\ufeff", "")).split("\n")
    kept = [
        (n, line) for n, line in enumerate(lines, 1) if not line.lstrip().startswith(("#", "sep="))
    ]
    separator = next(
        (mark for mark in "\t;," if any(mark in line.strip() for _, line in kept)), " "
    )
    for number, line in kept:
        cells = next(
            csv.reader([line.strip(" ")[:10_000]], delimiter=separator, skipinitialspace=True)
        )
        if any(cells := [" ".join(cell.split()) for cell in cells]):
            yield number, cells


def _under_header(rows: list[Row]) -> list[Row]:
    """If a row names the columns, it decides which they are, and what is above it is a title."""
    for place, (_, cells) in enumerate(rows[:TITLE_LINES]):
        names = [re.split("[ _]", cell.lower())[0] for cell in cells]
        found = [
            next((at for at, name in enumerate(names) if name in own), None)
            for own in _COLUMN_NAMES
        ]
        if None not in found[:2]:
            columns = [at for at in found if at is not None]
            return [
                (n, [row[at] for at in columns if at < len(row)]) for n, row in rows[place + 1 :]
            ]
    return rows


def _add(table: Corrections, cells: list[str]) -> None:
    if not all(cell.encode(errors="replace").decode() == cell for cell in cells):
        raise VerblatticeError("it holds bytes that are not valid text; see --encoding")
    if len(cells) not in (2, 3) or max(map(len, cells)) > MAX_VERB:
        raise VerblatticeError(
            "write the wrong lemma, a tab, and the right one. A language's code may follow"
        )
    wrong, right = map(clean_lemma, cells[:2])
    own = table[language_code(cells[2]) if len(cells) == 3 else ANY_LANGUAGE]
    if own.setdefault(wrong, right) != right:
        raise VerblatticeError(f"{wrong!r} is corrected to both {own[wrong]!r} and {right!r}")
