"""Which of the formats that have a word on each line a text is in."""

import re

from verblattice.formats import conllu, vertical
from verblattice.formats.hints import Hints
from verblattice.formats.sentences import SentenceFormat

LINES_LOOKED_AT = 200

_WORD_AND_TAGS = re.compile(r"^[^\s<]+(\t[^\t\n]{1,100}){2,}$", re.MULTILINE)


def sentence_format(name: str, opening: str, hints: Hints) -> SentenceFormat | None:
    names, needs_trees = hints.columns, hints.needs_trees
    has_words = _WORD_AND_TAGS.search(opening) is not None
    if has_words and vertical.STRUCTURE.search(opening):
        return vertical.Vertical(opening, name, names, needs_trees)
    if conllu.COLUMNS_HEADER.search(opening) or conllu.WORD_LINE.search(opening):
        return conllu.Conllu(opening, name, needs_trees, names)
    lines = [line for line in opening.split("\n", LINES_LOOKED_AT)[:LINES_LOOKED_AT] if line]
    if has_words and 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        return vertical.Vertical(opening, name, names, needs_trees)
    return None
