"""A user's table of corrections to lemmas: the wrong one, the right one, and perhaps a language."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.formats.text import check_encoding, text_files
from verblattice.records.limits import MAX_CORRECTIONS, MAX_VERB
from verblattice.records.profile import language_code
from verblattice.records.rules import ANY_LANGUAGE, Corrections
from verblattice.records.sentence import clean_lemma

_ARROW = re.compile("→|-+>|=>")
_HEADERS = frozenset(("wrong", "old", "from", "lemma", "incorrect"))
_RIGHT_HEADERS = frozenset(("right", "new", "to", "correct", "correction", "corrected"))


def corrections(path: str | Path, encoding: str = "utf-8") -> Corrections:
    """Raises at the first line that cannot be read, since half a table would mislead."""
    (file,) = text_files([path], encoding)
    text = "".join(file.pieces())
    check_encoding(file.name, text)
    table: Corrections = defaultdict(dict)
    for done, (number, cells) in enumerate(_rows(text)):
        try:
            if done == MAX_CORRECTIONS:
                raise VerblatticeError(f"a table holds at most {MAX_CORRECTIONS:,} corrections")
            if done or not _is_header(cells):
                _add(table, cells)
        except VerblatticeError as error:
            raise VerblatticeError(f"{file.name}:{number}: {error}") from None
    return dict(table)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Cells are parted by a tab, an arrow, a semicolon or a comma or, failing those, by spaces."""
    for number, line in enumerate(text.split("\n"), 1):
        line = _ARROW.sub("\t", line.replace("\ufeff", "")[:10_000])
        if separator := next((mark for mark in "\t;," if mark in line.strip()), None):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split()
        cells = [" ".join(cell.split()) for cell in cells if cell.strip()]
        if cells and not cells[0].startswith(("#", "sep=")):
            yield number, cells


def _is_header(cells: list[str]) -> bool:
    first, second = (re.split("[ _]", cell.lower())[0] for cell in (*cells, "")[:2])
    return first in _HEADERS and second in _RIGHT_HEADERS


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
