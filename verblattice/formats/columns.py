"""What each column of a file with a word on each line holds: by its name, or by its content."""

import re
from collections.abc import Callable, Sequence

from verblattice.errors import VerblatticeError
from verblattice.records.labels import is_label
from verblattice.records.tags import UNKNOWN, UPOS, universal

STANDARD = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
OTHER = "_"
EXAMPLE = "--columns word,tag,lemma,id,head,deprel"

Rows = list[list[str]]
"""One sentence's lines, each split into its columns."""

# CoNLL-U's own names, and those that Sketch Engine, CWB and Korp use.
_NAMES = {name: name for name in STANDARD} | {
    alias: name
    for name, aliases in {
        "ID": "REF",
        "FORM": "WORD TOKEN",
        "LEMMA": "LEMPOS",
        "XPOS": "TAG POS FINETAG",
        "FEATS": "MSD MORPH UFEATS",
        "HEAD": "DEPHEAD PARENT",
        "DEPREL": "DEP REL",
    }.items()
    for alias in aliases.split()
}
_NUMBER = re.compile(r"[-+]?[0-9]+")


def named(names: Sequence[str]) -> list[str]:
    """In CoNLL-U's terms. A column of any other name is passed over."""
    return [_NAMES.get(name.upper().rstrip("/"), OTHER) for name in names]


def requested(written: str) -> list[str]:
    """As a user gives them, parted by commas or spaces."""
    names = named(written.replace(",", " ").split())
    missing = [name for name in ("FORM", "LEMMA") if name not in names]
    if "UPOS" not in names and "XPOS" not in names:
        missing.append("UPOS or XPOS")
    if ("HEAD" in names) != ("DEPREL" in names):
        missing.append("DEPREL" if "HEAD" in names else "HEAD")
    if missing:
        known = ", ".join(name.lower() for name in _NAMES)
        raise VerblatticeError(
            f"--columns names no {' and no '.join(missing).lower()}. Write it as in {EXAMPLE}, "
            f"with _ for a column to pass over. The names are: {known}"
        )
    return names


def guessed(sentences: list[Rows]) -> list[str] | None:
    """None unless the content leaves no doubt."""
    rows = [row for sentence in sentences for row in sentence]
    columns = dict(enumerate(zip(*rows, strict=True)))
    names = [OTHER] * len(columns)

    def take(name: str, least_share: float, fits: Callable[[str], object]) -> int:
        """Name the first free column that fits. Returns how many do."""
        found = [
            at
            for at, column in columns.items()
            if sum(bool(fits(cell)) for cell in column) >= least_share * len(rows)
        ]
        if found:
            names[found[0]] = name
            del columns[found[0]]
        return len(found)

    if (ids := next((at for at in columns if _counts_words(sentences, at)), None)) is not None:
        names[ids] = "ID"
        del columns[ids]
    if take("HEAD", 0.6, _NUMBER.fullmatch) > 1:
        return None
    take("UPOS", 0.9, UPOS.__contains__)
    take("DEPREL", 0.7, is_label)
    take("XPOS", 0.7, lambda tag: universal(tag) != UNKNOWN and tag[:2] == tag[:2].upper())
    take("FEATS", 0.2, re.compile(r"\w+=\w").match)
    if not take("FORM", 0.3, lambda cell: cell.isalpha()):
        return None
    forms = [row[names.index("FORM")].lower() for row in rows]
    alike = [
        at
        for at, column in columns.items()
        if 2 * sum(a[:1] == b[:1].lower() for a, b in zip(forms, column, strict=True)) > len(rows)
    ]
    # Sketch Engine adds a column of the forms in small letters.
    if lemmas := sorted(alike, key=lambda at: list(columns[at]) == forms):
        names[lemmas[0]] = "LEMMA"
    is_tagged = "UPOS" in names or "XPOS" in names
    return names if lemmas and is_tagged and ("HEAD" in names) == ("DEPREL" in names) else None


def _counts_words(sentences: list[Rows], at: int) -> bool:
    return any(
        all(row[at] == str(n) for rows in sentences for n, row in enumerate(rows, first))
        for first in (1, 0)
    )
