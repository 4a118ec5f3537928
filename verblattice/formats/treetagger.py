"""TreeTagger's three columns, and the VPC paper's pre-extracted lines, which use its tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from unicodedata import normalize

from verblattice.errors import RecordError
from verblattice.formats.base import Format
from verblattice.formats.text import check_decoded
from verblattice.records.alignment import Alignment
from verblattice.records.decoding import read_each_line
from verblattice.records.intake import Intake
from verblattice.records.limits import MAX_COUNT
from verblattice.records.sentence import EMPTY, Sentence
from verblattice.records.tags import universal

EXTRACTED = re.compile(r"^\s*(?:(\d+)\s+)?(\S+/\S+/.*?)\s+///\s+(\S+/\S+/.*?)\s*$", re.MULTILINE)

_THREE_COLUMNS = re.compile(r"^[^\t\n]+\t[^\t\n]+\t[^\t\n]+$", re.MULTILINE)
_SENTENCE_TAG = re.compile(r"</?(?:s|sentence)(?: [^>]*)?/?>")
# Glue, and the like. A lone tag such as <laughs> is a word to TreeTagger, and to the aligner.
_INNER_TAG = re.compile(r"<\w+(?: [^>]*)?/>|</\w+>|<\w+ \w+=[^>]*>")
_STRUCTURE = re.compile(r"</?(?:doc|text|p|corpus|body|\?xml)(?: [^>]*)?>")
_SENTENCE_END = re.compile(r"\t(?:SENT|FS|\$\.)\t")
_TAGGED_WORD = re.compile(r"(.+?)/([A-Z][A-Za-z$]*|[^\w\s/]+)/(.+)")


def is_tagged(opening: str) -> bool:
    """Whether it has just the three columns."""
    three = len(_THREE_COLUMNS.findall(opening))
    return 2 * three > sum("\t" in line.strip() for line in opening.split("\n"))


def tagged_sentence(words: list[list[str]], source: str | None = None) -> Sentence:
    """From each word's form, tag and lemma. A word with no tag keeps its position."""
    rows = [
        (*word, EMPTY, "<unknown>")[:3] if len(word) != 2 else (*word, "<unknown>")
        for word in words
    ]
    forms, tags, lemmas = (
        (list(column) for column in zip(*rows, strict=True)) if rows else ([], [], [])
    )
    upos, blank = list(map(universal, tags)), [EMPTY] * len(forms)
    return Sentence(forms, lemmas, upos, tags, blank, None, blank, " ".join(forms), source).check()


def read_sentence(text: str) -> Sentence:
    check_decoded(text)
    lines = normalize("NFC", text).split("\n") if text else []
    return tagged_sentence([line.split("\t") for line in lines])


def sentence_texts(lines: Iterable[str], opening: str) -> Iterator[str]:
    """Bounded by `<s>` if the file has it; else by blank lines; else by the tag of a full stop."""
    by_tag = _SENTENCE_TAG.search(opening) is not None
    by_blank = not by_tag and re.search(r"\n\s*\n\s*\S", opening.strip()) is not None
    words: list[str] = []
    is_open = False
    for line in (line.strip("\t \ufeff") for line in lines):
        if by_tag and _SENTENCE_TAG.fullmatch(line):
            if is_open or words or line.endswith("/>"):
                yield "\n".join(words)
            words, is_open = [], not line.startswith("</") and not line.endswith("/>")
            continue
        is_markup = (line.startswith("<") and "\t" not in line) and (
            (not is_open and (by_tag or _STRUCTURE.fullmatch(line)))
            or _INNER_TAG.fullmatch(line)
            or f"</{line[1:]}" in opening
        )
        if line and not is_markup:
            words.append(line)
        if words and not by_tag and (not line if by_blank else _SENTENCE_END.search(line)):
            yield "\n".join(words)
            words = []
    if words:
        yield "\n".join(words)


class ExtractedLines(Format):
    """`10900 come/VV/come on/RP/on /// vamos/VLfin/ir`"""

    needs_language = True

    def __init__(self, target_language: str) -> None:
        self._target_language = target_language

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        read_each_line(text, first_line, self._parse, False, intake.alignments, intake.problems)

    def _parse(self, line: str) -> Alignment:
        check_decoded(line)
        match = (
            EXTRACTED.match(normalize("NFC", line.lstrip("\ufeff"))) if len(line) < 2000 else None
        )
        if not match:
            raise RecordError("malformed", "the line is not `count form/tag/lemma ... /// ...`")
        if not 1 <= (count := int(match[1] or 1)) <= MAX_COUNT:
            raise RecordError("limit", f"a count is from 1 to {MAX_COUNT:,}")
        source, target = (_side(match[number]) for number in (2, 3))
        links = list(product(range(len(source.forms)), range(len(target.forms))))
        return Alignment(source, target, links, self._target_language, count)


def _side(text: str) -> Sentence:
    words = [_TAGGED_WORD.fullmatch(word) for word in text.split(" ") if word]
    if not all(words):
        raise RecordError("malformed", f"each word of {text[:40]!r} must be form/tag/lemma")
    return tagged_sentence([list(word.groups()) for word in words if word])
