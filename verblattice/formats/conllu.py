"""CoNLL-U, CoNLL-U Plus and .cupt."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from verblattice.errors import RecordError
from verblattice.formats import columns as column_names
from verblattice.formats.base import Heading
from verblattice.formats.headings import headings
from verblattice.formats.sentences import DamageError, SentenceFormat
from verblattice.formats.text import PARAGRAPHS, check_decoded
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake
from verblattice.records.limits import MAX_SENTENCE_WORDS, MAX_SOURCE
from verblattice.records.sentence import EMPTY, Sentence, join_forms, read_heads

WORD_LINE = re.compile(r"^\d+\t(?:.*\t){3}", re.MULTILINE)
# A pattern that starts with a plain character is looked for several times as fast as one with ^.
COLUMNS_HEADER = re.compile(r"#(?<![^\n]#) *global\.columns *=(.*)")

_IDS = [str(number) for number in range(1, MAX_SENTENCE_WORDS + 1)]
_COMMENTS = re.compile(r"(?:#.*+\n)*+")
_NOT_A_WORD = re.compile(r"\n\d+[-.]\d+\t.*")
_TEXT = re.compile(r"#(?<![^\n]#) *text *=(.*)")
_ID = re.compile(r"#(?<![^\n]#) *(?:source_)?sent_id *=(?: *\. )*(.*)")
_ADVICE = "If the file has other columns, name them with --columns"
_PARTS = re.compile(f"({PARAGRAPHS.separator.pattern})")
_CONTRACTION = re.compile(r"\n(\d{1,4})-(\d{1,4})\t")
# Before a first word, and its comments, that follow another sentence's last word.
_RUN_ON = re.compile(r"^(?!1-)\d.*\t.*(?=\n(?:#.*\n)*+1(?:-\d+)?\t)", re.MULTILINE)


class Conllu(SentenceFormat):
    layout = PARAGRAPHS

    def __init__(
        self,
        opening: str,
        name: str | None,
        needs_trees: bool = True,
        names: list[str] | None = None,
    ) -> None:
        """`names` are those of its columns, if the user gave any."""
        super().__init__(name, needs_trees)
        if header := not names and COLUMNS_HEADER.search(opening):
            names = header[1].upper().split()
        elif not names:
            word = re.search(r"^1\t.*", opening, re.MULTILINE)
            extra = word[0].rstrip().count("\t") + 1 - len(column_names.STANDARD) if word else 0
            names = column_names.STANDARD + [column_names.OTHER] * extra
        self._names = names
        self._width = max(len(names), 1)
        wanted = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL MISC".split()
        self._places = [names.index(name) if name in names else None for name in wanted]
        form = self._places[1] or 0
        start = r"\d+\t" + r"[^\t\n]*\t" * (form - 1) if form else "(?!#)"
        self._form_pattern = re.compile(rf"^{start}([^\t\n]*)", re.MULTILINE)
        self._least_width = max((place or 0 for place in self._places[:-1]), default=0) + 1

    def parts(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for part in _PARTS.split(_composed(text)):
            if paragraph := part.strip():
                start = line + part.count("\n", 0, part.index(paragraph[0]))
                for sentence in _sentences(paragraph):
                    yield start, sentence
                    start += sentence.count("\n") + 1
            line += part.count("\n")

    def headings(self, text: str, is_start: bool) -> Iterator[Heading]:
        return headings(text, is_start)

    def is_finished(self, last_record: str, is_quiet: bool) -> bool:
        """If it has a `# text`, its words must spell all of that."""
        intake = Intake()
        self.read(last_record, 1, intake)
        if not intake.sentences or not _TEXT.search(last_record):
            return bool(intake.sentences) and is_quiet
        sentence, last_line = intake.sentences[-1], last_record.rpartition("\n")[2]
        is_whole_line = last_line.count("\t") == self._width - 1 and last_line.endswith(
            ("\t_", "\t*")
        )
        return sentence.spans()[-1][1] == len(sentence.text) and (is_whole_line or is_quiet)

    def sentence(self, paragraph: str, line: int, warnings: list[Problem]) -> Sentence | None:
        if not paragraph.isascii():
            check_decoded(paragraph)
        start = _COMMENTS.match(paragraph).end()  # type: ignore[union-attr]
        comments, body = paragraph[:start], paragraph[start:]
        columns = self._columns(body) or self._columns(_NOT_A_WORD.sub("", "\n" + body)[1:])
        if not columns:
            comments, body = self._tidy(paragraph, line, warnings)
            if not body:
                return None
            if not (columns := self._columns(body)):
                raise RecordError("limit", f"it is over {MAX_SENTENCE_WORDS:,} words long")
        forms, lemmas, upos, xpos, feats, head_column, relations, misc = columns
        text, source = _TEXT.search(comments), _ID.search(comments)
        sentence = Sentence(
            forms,
            lemmas,
            upos,
            xpos,
            feats,
            read_heads(head_column),
            relations,
            (text and text[1].strip()) or join_forms(forms, misc),
            source[1].strip()[:MAX_SOURCE] if source else self.name and f"{self.name}:{line}",
        )
        return self.checked(sentence)

    def forms(self, paragraph: str) -> list[str]:
        return self._form_pattern.findall(paragraph)

    def _columns(self, body: str) -> list[list[str]] | None:
        """The usual case, with no loop over the words: whole lines, numbered from 1."""
        width, rows, ids = self._width, body.count("\n") + 1, self._places[0]
        fields = body.replace("\n", "\t").split("\t")
        if len(fields) != rows * width or (ids is not None and fields[ids::width] != _IDS[:rows]):
            return None
        return [[EMPTY] * rows if at is None else fields[at::width] for at in self._places[1:]]

    def _tidy(self, paragraph: str, line: int, warnings: list[Problem]) -> tuple[str, str]:
        """The comments and the word lines of an untidy sentence, or what is wrong with it."""
        comments, words, ids = list[str](), list[str](), self._places[0]
        for row, text in enumerate(paragraph.split("\n")):
            fields = text.strip(" ").split("\t")
            if fields[0].startswith("#") or not text.strip():
                comments.append(text)
            elif len(fields) == 1 and not words and comments and _TEXT.match(comments[-1]):
                comments[-1] += " " + text
                detail = "taken as the rest of the `# text` comment above it"
                warnings.append(Problem(line + row, "malformed", detail, kept=True))
            elif not self._fits(fields):
                detail = f"a line has {len(fields)} tab-separated columns, not {self._width}"
                raise DamageError(row, f"{detail} ({' '.join(self._names)}). {_ADVICE}", "columns")
            elif ids is None or fields[ids] == str(len(words) + 1):
                words.append("\t".join((fields + [EMPTY] * self._width)[: self._width]))
            elif not re.fullmatch(r"\d+[-.]\d+", fields[ids]):
                raise DamageError(row, f"word {len(words) + 1} has the id {fields[ids][:20]!r}")
        return "\n".join(comments), "\n".join(words)

    def _fits(self, fields: list[str]) -> bool:
        """The last columns may be left out. If one in the middle is, the head is not in its own."""
        if len(fields) >= self._width:
            return not any(map(str.strip, fields[self._width :]))
        head = self._places[6]
        return len(fields) >= self._least_width and (
            head is None or fields[head].isdecimal() or fields[head] == EMPTY
        )


def sentence_texts(text: str) -> Iterator[str]:
    paragraphs = filter(None, map(str.strip, PARAGRAPHS.separator.split(_composed(text))))
    return (sentence for paragraph in paragraphs for sentence in _sentences(paragraph))


def contractions(sentence: str) -> list[range]:
    """The words, counted from 0, of each token such as *del*."""
    found = _CONTRACTION.findall("\n" + sentence)
    return [range(int(first) - 1, int(last)) for first, last in found]


def _sentences(paragraph: str) -> list[str]:
    """It is one, unless a blank line is missing."""
    if paragraph.count("\n1\t") + paragraph.startswith("1\t") < 2:
        return [paragraph]
    ends = [found.end() for found in _RUN_ON.finditer(paragraph)]
    starts = [0, *(end + 1 for end in ends)]
    return [paragraph[start:end] for start, end in zip(starts, [*ends, None], strict=True)]


def _composed(text: str) -> str:
    return text if text.isascii() else normalize("NFC", text.replace("\ufeff", ""))
