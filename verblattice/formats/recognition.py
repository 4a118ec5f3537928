"""Which format a file has, told by its content."""

import re
from collections.abc import Iterator
from pathlib import Path

from verblattice.errors import UnparsedError, VerblatticeError
from verblattice.formats import mazsola, treetagger
from verblattice.formats.aligned import AlignedFiles
from verblattice.formats.base import Format
from verblattice.formats.hints import Hints
from verblattice.formats.json_lines import JsonLines, OneVerb, as_object
from verblattice.formats.raw_text import RawText
from verblattice.formats.tabular import LINES_LOOKED_AT, sentence_format
from verblattice.formats.text import (
    LINES,
    PARAGRAPHS,
    STANDARD_INPUT,
    TextFile,
    TruncatedError,
    check_encoding,
)
from verblattice.records.limits import MAX_MESSAGE_BYTES

OPENING = 2**17
"""The characters by which a format is told."""
PAPERS_TARGET = "es"

_JSON_ARRAY = re.compile(r"\s*\[\s*([][{]|$)")
_JSON_OBJECT = re.compile(r"\s*{(?!\\rtf)")
_NOT_PLAIN = re.compile(r"\s*(<[!?a-zA-Z]|{\\rtf|%PDF|PK\x03)|(?s:.{0,2000}?)\x00")


def _verb_in_name(name: str) -> str | None:
    """`hagy.train.json` holds *hagy*."""
    return None if name == STANDARD_INPUT else Path(name).name.partition(".")[0] or None


def recognise(name: str, opening: str, hints: Hints) -> Format:
    name = name.encode(errors="replace").decode()  # It may become a verb, or a source.
    check_encoding(name, opening)
    lines = opening.lstrip().split("\n", LINES_LOOKED_AT)[:LINES_LOOKED_AT]
    if _JSON_ARRAY.match(opening) and not any(line.startswith("{") for line in lines[1:]):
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
    if _JSON_OBJECT.match(opening):
        return JsonLines("clauses")
    start = "\n".join(lines)
    if tabular := sentence_format(Path(name).name, opening, hints):
        return tabular.vet(opening)
    if mazsola.VERB.search(start):
        return mazsola.Mazsola()
    if "///" in start and treetagger.EXTRACTED.search(start[:2000]):
        return treetagger.ExtractedLines(hints.target_language or PAPERS_TARGET)
    if re.search(r"^1 +(\S+ +){5}\d+ +[a-zA-Z:]+ +\S+ +\S+$", start, re.MULTILINE):
        raise VerblatticeError(f"{name} is like CoNLL-U, but has spaces in place of its tabs")
    if _NOT_PLAIN.match(opening) or not re.search(r"[^\W\d_]{2}", start):
        advice = "; to parse its text, save that as plain text" if hints.parser else ""
        raise VerblatticeError(f"{name} is in no known format; it starts {lines[0][:40]!r}{advice}")
    if not hints.parser:
        raise UnparsedError(f"{name} is in no known format. If it is raw text, it needs --parser")
    return RawText(hints.parser, Path(name).name)


def format_of(
    file: TextFile, pieces: Iterator[str], hints: Hints
) -> tuple[Format | None, Iterator[str]]:
    """None for a text that is blank. Also returns the same pieces again, errors and all."""
    if isinstance(file, AlignedFiles):
        return file.checked_format(), pieces
    read, failure = list[str](), None
    try:
        for piece in pieces:
            read.append(piece)
            if _is_enough("".join(read), is_paused=not piece):
                break
    except VerblatticeError as error:
        failure = error
        if not _is_enough("".join(read), is_paused=True):
            if isinstance(error, TruncatedError):
                raise TruncatedError(f"{error}. Nothing of it is counted") from None
            raise

    def again() -> Iterator[str]:
        yield from read
        if failure:
            raise failure
        yield from pieces

    opening = "".join(read)
    if failure or (read and not read[-1]):  # The last line may be unfinished.
        opening = opening[: opening.rfind("\n") + 1] or opening
    return recognise(file.name, opening, hints) if opening.strip() else None, again()


def _is_enough(opening: str, is_paused: bool) -> bool:
    """It must hold a whole record. Where nothing more comes for now, that one will do."""
    text = opening.lstrip()
    if len(opening) >= MAX_MESSAGE_BYTES:
        return True
    is_due = len(text) >= OPENING or (is_paused and (text[:1] != "<" or "</s" in text))
    layout = PARAGRAPHS if text.startswith(("#", "1\t")) else LINES
    return is_due and layout.separator.search(text) is not None
