"""Corpus text stays text in a terminal."""

import re

# Controls, the marks that reorder or break a line, and undecodable bytes.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda match: match.group().encode("unicode_escape").decode(), text)
