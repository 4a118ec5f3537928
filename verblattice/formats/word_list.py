"""A user's own list of expressions, as dictionaries and spreadsheets write them."""

import csv
import re
from pathlib import Path
from unicodedata import normalize

from verblattice.errors import RecordError, VerblatticeError
from verblattice.formats.text import check_decoded, text_files
from verblattice.languages import Language

LONGEST_LINE = 10_000
TITLE_LINES = 4

_HEADINGS = frozenset("entry expression headword idiom idioms mwe phrase verb vpc".split())
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")
_OPTIONAL = re.compile(r"\([^()]*\)|\[[^][]*\]")


def idioms(path: str | Path, language: Language, encoding: str) -> dict[str, list[str]]:
    """Each as it is written, with its words. Further columns, such as a gloss, are passed over."""
    return {row[0]: _words(row[0], language) for row in _rows(path, encoding)}


def known_vpcs(path: str | Path, language: Language, encoding: str) -> set[str]:
    """Spelt with no space, so that `pick<tab>up`, `pick sth up` and `teilnehmen` are all found."""
    rows = (
        [part for cell in row for part in re.split("[,;]", cell)] for row in _rows(path, encoding)
    )
    entries = (" ".join(row[:width]) for row in rows for width in (1, 2))
    return {
        "".join(word for word in _words(entry, language) if word not in language.placeholders)
        for entry in entries
    }


def _words(expression: str, language: Language) -> list[str]:
    """Without what a dictionary adds: the *to* of an infinitive, and what is in brackets."""
    plain = _OPTIONAL.sub(" ", expression.lower().translate(_APOSTROPHES).replace("_", " "))
    # *sb/sth* is a placeholder, as either half is.
    words = [
        word.partition("/")[0] if language.placeholders.issuperset(word.split("/")) else word
        for word in (written.strip(",;!?") for written in plain.split())
    ]
    # *to the letter* keeps its first word.
    is_marked = len(words) > 2 and words[0] in language.infinitive_markers
    is_verb_next = is_marked and words[1] not in language.articles | language.placeholders
    return words[1:] if is_verb_next else words


def _rows(path: str | Path, encoding: str) -> list[list[str]]:
    """Each line's cells. `#` starts a comment line."""
    (file,) = text_files([path], encoding)
    text = normalize("NFC", "".join(file.pieces())).replace("\ufeff", "")
    try:
        check_decoded(text.replace("\0", "\udc00"))
    except RecordError:
        raise VerblatticeError(
            f"{file.name} is not text in {encoding}; name its encoding with --list-encoding, "
            "such as utf-16 or cp1252"
        ) from None
    lines = [line[:LONGEST_LINE] for line in map(str.strip, text.split("\n"))]
    lines = [line for line in lines if line and not line.startswith(("#", "sep="))]
    separator = _separator(file.name, lines)
    cells = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    rows = _under_header([[" ".join(cell.split()) for cell in row] for row in cells])
    rows = [row for row in rows if row and row[0]]
    if not rows:
        raise VerblatticeError(f"{file.name} lists nothing")
    return rows


def _under_header(rows: list[list[str]]) -> list[list[str]]:
    """If a row names the expressions' column, what is above it and left of that is passed over."""
    for number, row in enumerate(rows[:TITLE_LINES]):
        for column, cell in enumerate(row):
            # After an expression, such a word is its label: `kick the bucket,idiom`.
            if cell.lower() in _HEADINGS and not (column and " " in row[0]):
                return [later[column:] for later in rows[number + 1 :]]
    return rows


def _separator(name: str, lines: list[str]) -> str:
    """An idiom may hold a comma, so one parts columns only in a .csv, or if most lines have it."""
    least = 1 if name.lower().endswith(".csv") else max(2, 0.8 * len(lines))
    best = max("\t,;", key=lambda mark: sum(mark in line for line in lines))
    return best if sum(best in line for line in lines) >= least else "\t"
