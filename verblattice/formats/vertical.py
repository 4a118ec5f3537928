"""Vertical files, as Sketch Engine and CWB take them: a word on each line, among XML tags."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

from verblattice.errors import RecordError, VerblatticeError
from verblattice.formats import columns
from verblattice.formats.base import Heading
from verblattice.formats.sentences import DamageError, SentenceFormat
from verblattice.formats.text import PARAGRAPHS, Layout, check_decoded
from verblattice.records.decoding import Problem
from verblattice.records.document import as_text
from verblattice.records.limits import MAX_SOURCE
from verblattice.records.sentence import EMPTY, ROOT, Sentence

STRUCTURE = re.compile(r"<(?<![^\n]<)(?:s|sentence|p|doc|text)(?: [^>\n]*)?>[ \t]*$", re.MULTILINE)

_SENTENCE = re.compile(r"<(?:s|sentence)[ >]")
_BY_TAGS = Layout(
    re.compile(r"\n"), re.compile(r"(?s).*(?:</(?:s|sentence)>(?=\n)|(?=\n<(?:s|sentence)[ >]))")
)
_TAG = re.compile(r"<(/?)([A-Za-z_][-.\w]*)(?:\s[^>]*)?/?>|<[?!].*>|=+")
_OPENING_TAG = re.compile(r"^<([A-Za-z_][-.\w]*) [^>\n]*[^/\n]>", re.MULTILINE)
_ATTRIBUTE = re.compile(r"""\s([-.:\w]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ENTITY = re.compile(r"&#?\w+;")
_KORP_HEADER = re.compile(r"<!-- #vrt positional-attributes:(.*)-->")
_BOUNDARIES = frozenset(("s", "sentence", "p", "paragraph", "doc", "text"))
_NO_DOCUMENTS = ("s", "sentence", "p", "paragraph", "corpus")
_SAMPLE = 50_000


class Vertical(SentenceFormat):
    def __init__(
        self, opening: str, name: str | None, names: list[str] | None, needs_trees: bool = True
    ) -> None:
        """`names` are those of its columns. If the user gave none, they come from the file."""
        super().__init__(name, needs_trees)
        self._has_tags = _SENTENCE.search(opening) is not None
        self.layout = _BY_TAGS if self._has_tags else PARAGRAPHS
        elements = [tag for tag in _OPENING_TAG.findall(opening) if tag not in _NO_DOCUMENTS]
        self._document = next((e for e in ("doc", "text", *elements) if f"<{e}" in opening), "doc")
        self._header = _header(opening)
        sample = self._sample(opening)
        self._names = names or _named_in(opening, self._header) or columns.guessed(sample) or []
        if not self._names:
            raise VerblatticeError(
                f"{name} is a vertical file, but its content does not tell which columns have the "
                f"lemma, the tag and the tree. Name them, as in {columns.EXAMPLE}"
            )
        heads = (self._column(rows, "HEAD") for rows in sample if len(rows[0]) >= len(self._names))
        self._has_offsets = any(re.match(r"\+\d|-[2-9]", h) for column in heads for h in column)

    @property
    def has_trees(self) -> bool:
        return "HEAD" in self._names

    def parts(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        """Each sentence has its `<s>`, if there is one, and the tags inside it."""
        lines, first, has_words = list[str](), line, False
        for number, one in enumerate([*_lines(text), "</s>"], line):
            tag = _tag(one)
            is_boundary = tag[2] in _BOUNDARIES or tag[2] == self._document if tag else False
            if is_boundary or (not self._has_tags and not one.strip()):
                if has_words:
                    yield first, "\n".join(lines)
                lines, first, has_words = [one], number, False
            else:
                lines.append(one)
                has_words = has_words or not (tag or one == self._header or not one.strip())

    def sentence(self, text: str, line: int, warnings: list[Problem]) -> Sentence | None:
        if not text.isascii():
            check_decoded(text)
        rows, written, glued = self._rows(text)
        if not rows:
            return None
        forms, lemmas, upos, xpos, feats, relations = (
            self._column(rows, name)
            for name in ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "DEPREL")
        )
        if "&" in text:
            forms, lemmas = list(map(_unescaped, forms)), list(map(_unescaped, lemmas))
        spaced = (form if at in glued else " " + form for at, form in enumerate(forms))
        given = _attributes(written).get("id", "")[:MAX_SOURCE]
        sentence = Sentence(
            forms,
            lemmas,
            upos if "UPOS" in self._names else xpos,
            xpos,
            feats,
            self._heads(rows) if self.has_trees else None,
            relations,
            "".join(spaced).lstrip(),
            given or (self.name and f"{self.name}:{line}"),
        )
        return self.checked(sentence)

    def forms(self, text: str) -> list[str]:
        rows = (line.split("\t") for line in text.split("\n") if line.strip() and not _tag(line))
        at = self._names.index("FORM")
        return [row[min(at, len(row) - 1)] for row in rows]

    def headings(self, text: str, is_start: bool) -> Iterator[Heading]:
        for found in re.finditer(rf"^<{re.escape(self._document)}(?: .*)?>", text, re.MULTILINE):
            meta = _attributes(found[0])
            start = found.start()
            while start and text[start - 1].isspace():
                start -= 1
            yield Heading(start, meta.pop("id", ""), meta)

    def is_finished(self, last_record: str, is_quiet: bool) -> bool:
        return is_quiet or last_record.endswith(("</s>", "</sentence>", f"</{self._document}>"))

    def _rows(self, text: str) -> tuple[columns.Rows, str, set[int]]:
        """The words; the sentence's own tag; and the words that no space comes before."""
        rows, own_tag, glued, width = columns.Rows(), "", set[int](), len(self._names)
        for number, line in enumerate(text.split("\n")):
            if tag := _tag(line):
                own_tag = line if _SENTENCE.match(line) else own_tag
                if tag[2] == "g":
                    glued.add(len(rows))
            elif line.strip() and line != self._header:
                rows.append(row := line.split("\t"))
                if len(row) < width:
                    detail = f"a line has {len(row)} tab-separated columns, not {width}"
                    raise DamageError(number, detail, "columns")
        return rows, own_tag, glued

    def _column(self, rows: columns.Rows, name: str) -> list[str]:
        if name not in self._names:
            return [EMPTY] * len(rows)
        # Of two tags, the later is the finer.
        at = len(self._names) - 1 - self._names[::-1].index(name)
        return [row[at] for row in rows]

    def _heads(self, rows: columns.Rows) -> list[int]:
        """A head is a word's id, or its number, or how far away it is."""
        written = self._column(rows, "HEAD")
        try:
            heads = [None if head in ("", "-", EMPTY) else int(head) for head in written]
            ids = list(map(int, self._column(rows, "ID"))) if "ID" in self._names else [1]
        except ValueError:
            raise RecordError("invalid", "a word's id or head is not a number") from None
        if self._has_offsets:
            return [word + head if head else ROOT for word, head in enumerate(heads)]
        # A root's head is 0, or is the root itself.
        places = [ROOT if head is None else head - ids[0] for head in heads]
        return [ROOT if at == word or at < 0 else at for word, at in enumerate(places)]

    def _sample(self, opening: str) -> list[columns.Rows]:
        """Whole sentences whose lines are all of the usual width."""
        texts = [text for _, text in self.parts(opening[:_SAMPLE], 1)]
        sentences = [
            [line.split("\t") for line in text.split("\n") if "\t" in line and line != self._header]
            for text in texts[: -1 if len(opening) > _SAMPLE and len(texts) > 1 else None]
        ]
        widths = Counter(len(row) for rows in sentences for row in rows).most_common(1)
        return [rows for rows in sentences if rows and all(len(r) == widths[0][0] for r in rows)]


def _lines(text: str) -> list[str]:
    return [line.rstrip(" ") for line in normalize("NFC", text).split("\n")]


def _tag(line: str) -> re.Match[str] | None:
    line = line.strip(" \t\ufeff")
    return _TAG.fullmatch(line) if line.startswith(("<", "==")) and "\t" not in line else None


def _header(opening: str) -> str | None:
    """A first line that names the columns."""
    first = opening.lstrip().partition("\n")[0].rstrip(" ")
    return first if {"FORM", "LEMMA"} <= set(columns.named(first.split("\t"))) else None


def _named_in(opening: str, header: str | None) -> list[str] | None:
    found = _KORP_HEADER.search(opening)
    names = columns.named((found[1] if found else header or "").split())
    return names if "FORM" in names else None


def _attributes(tag: str) -> dict[str, str]:
    pairs = _ATTRIBUTE.findall(tag) if "=" in tag else ()
    return {as_text(name): as_text(_unescaped("".join(value))) for name, *value in pairs}


def _unescaped(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also read the *&not* of *this&nothing*."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
