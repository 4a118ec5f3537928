"""Which format a file has, told by its content."""

import re
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.formats import conllu, mazsola, treetagger
from verblattice.formats.base import Format
from verblattice.formats.hints import Hints
from verblattice.formats.json_lines import JsonLines, OneVerb, as_object
from verblattice.formats.text import STANDARD_INPUT, check_encoding

LINES_LOOKED_AT = 200
PAPERS_TARGET = "es"


def _verb_in_name(name: str) -> str | None:
    """`hagy.train.json` holds *hagy*."""
    return None if name == STANDARD_INPUT else Path(name).name.partition(".")[0] or None


def recognise(name: str, opening: str, hints: Hints) -> Format:
    name = name.encode(errors="replace").decode()  # It may become a verb, or a source.
    check_encoding(name, opening)
    lines = opening.lstrip().split("\n", LINES_LOOKED_AT)[:LINES_LOOKED_AT]
    if lines[0].startswith("[") and not any(line.startswith("{") for line in lines[1:]):
        raise VerblatticeError(f"{name} is a JSON array; write one record a line: jq -c '.[]'")
    for line in lines:
        fields = as_object(line) or {}
        if "verb" in fields and "slots" in fields:
            return JsonLines("clauses")
        if "links" in fields:
            return JsonLines("alignments")
        if "tokens" in fields:
            is_candidate = "span" in fields and not hints.as_sentences
            return JsonLines("candidates" if is_candidate else "sentences")
        if "fq" in fields:
            if not (verb := hints.verb or _verb_in_name(name)):
                raise VerblatticeError(f"{name} holds one verb's clauses; name it with --verb")
            return OneVerb(verb)
    if lines[0].startswith("{"):
        return JsonLines("clauses")
    start = "\n".join(lines)
    if conllu.COLUMNS_HEADER.search(start) or conllu.WORD_LINE.search(opening):
        return conllu.Conllu(opening, Path(name).name, hints.needs_trees).vet(opening)
    if mazsola.VERB.search(start):
        return mazsola.Mazsola()
    if "///" in start and treetagger.EXTRACTED.search(start[:2000]):
        return treetagger.ExtractedLines(hints.target_language or PAPERS_TARGET)
    if treetagger.THREE_COLUMNS.search(start):
        raise VerblatticeError(
            f"{name} has no dependency trees; if it is TreeTagger's, add --target and --links"
        )
    if re.search(r"^1 +(\S+ +){7}", start, re.MULTILINE):
        raise VerblatticeError(f"{name} is like CoNLL-U, but has spaces in place of its tabs")
    raise VerblatticeError(f"{name} is in no known format; it starts {lines[0][:40]!r}")
