"""A user's own list of expressions, such as a dictionary's."""

import re
from pathlib import Path
from unicodedata import normalize

from verblattice.formats.text import check_encoding, text_files


def rows(path: str | Path, separators: str, encoding: str = "utf-8") -> list[list[str]]:
    """Each line's cells. `#` starts a comment line."""
    (file,) = text_files([path], encoding)
    text = normalize("NFC", "".join(file.pieces()))
    check_encoding(file.name, text)
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
    return [
        [" ".join(cell.strip(' "').split()) for cell in re.split(f"[{separators}]", line)]
        for line in lines
    ]


def known_vpcs(path: str | Path) -> set[str]:
    """Spelt with no space, so that `pick<tab>up`, `pick up` and `teilnehmen` are all found."""
    cells = (row[:2] if " " not in row[0] else row[:1] for row in rows(path, "\t,;"))
    return {re.sub("[ _]", "", "".join(parts).lower()) for row in cells for parts in (row, row[:1])}
