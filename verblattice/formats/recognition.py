"""Which format a file has, told by its content."""

import re
from collections.abc import Iterator
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.formats import conllu, mazsola, treetagger
from verblattice.formats.aligned import AlignedFiles
from verblattice.formats.base import Format
from verblattice.formats.hints import Hints
from verblattice.formats.json_lines import JsonLines, OneVerb, as_object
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
    """Where nothing more comes for now, one whole record will do."""
    if len(opening.lstrip()) >= OPENING or len(opening) >= MAX_MESSAGE_BYTES:
        return True
    layout = PARAGRAPHS if opening.lstrip().startswith(("#", "1\t")) else LINES
    return is_paused and layout.separator.search(opening.lstrip()) is not None
