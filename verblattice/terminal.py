"""Corpus text stays text in a terminal."""

import re

# Controls, the marks that reorder or break a line, and undecodable bytes.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r'\s*[-=+@"＝＋－＠]')
_VALUE = re.compile(r"[^\w\[“]|\d|(true|false)$", re.IGNORECASE)


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda match: match.group().encode("unicode_escape").decode(), text)


def as_cell(text: str, is_word: bool = False) -> str:
    """An apostrophe keeps a spreadsheet from taking it for a formula or, if a word, for a value."""
    is_active = _FORMULA.match(text) or (is_word and _VALUE.match(text))
    return "'" * bool(is_active) + printable(text)
