"""Which format a file has, told by its content."""

import re
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.formats import conllu, mazsola
from verblattice.formats.base import Format
from verblattice.formats.json_lines import JsonLines, OneVerb, as_object
from verblattice.formats.text import STANDARD_INPUT

LINES_LOOKED_AT = 200
_UNDECODED = re.compile("[\udc80-\udcff\x00]")


class UnknownFormatError(VerblatticeError):
    """No line of the file is a record. In a file that is being written, that may yet change."""


def verb_in_name(name: str) -> str | None:
    """`hagy.train.json` holds *hagy*."""
    return None if name == STANDARD_INPUT else Path(name).name.partition(".")[0] or None


def recognise(name: str, opening: str, verb: str | None) -> Format:
    check_encoding(name, opening)
    lines = opening.lstrip().split("\n", LINES_LOOKED_AT)[:LINES_LOOKED_AT]
    if lines[0].startswith("[") and not any(line.startswith("{") for line in lines[1:]):
        raise UnknownFormatError(f"{name} is a JSON array; write one record a line: jq -c '.[]'")
    for line in lines:
        fields = as_object(line) or {}
        if "verb" in fields and "slots" in fields:
            return JsonLines("clauses")
        if "tokens" in fields:
            return JsonLines("sentences")
        if "fq" in fields:
            if not verb:
                raise VerblatticeError(f"{name} holds one verb's clauses; name it with --verb")
            return OneVerb(verb)
    if lines[0].startswith("{"):
        return JsonLines("clauses")
    start = "\n".join(lines)
    if conllu.COLUMNS_HEADER.search(start) or conllu.WORD_LINE.search(opening):
        return conllu.Conllu(opening, Path(name).name).vet(opening)
    if mazsola.VERB.search(start):
        return mazsola.Mazsola()
    if re.search(r"^1 +(\S+ +){7}", start, re.MULTILINE):
        raise UnknownFormatError(f"{name} is like CoNLL-U, but has spaces in place of its tabs")
    raise UnknownFormatError(f"{name} is in no known format; it starts {lines[0][:40]!r}")


def check_encoding(name: str, opening: str) -> None:
    """A stray byte costs one record. Many mean a wrong encoding, and a count of the ASCII alone."""
    if _UNDECODED.search(opening):
        lines = [line for line in opening.split("\n") if "\0" in line or not line.isascii()]
        bad = [line for line in lines if _UNDECODED.search(line)]
        if len(bad) > 1 and 2 * len(bad) > len(lines):
            raise VerblatticeError(
                f"{name} is not text in the encoding that was assumed; "
                "name the right one with --encoding, such as latin2, cp1252 or utf-16"
            )
