"""CoNLL-U, CoNLL-U Plus and .cupt."""

import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

from verblattice.errors import RecordError, VerblatticeError
from verblattice.formats.base import Format, Heading
from verblattice.formats.headings import headings
from verblattice.formats.text import PARAGRAPHS, check_decoded
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake
from verblattice.records.limits import MAX_SENTENCE_WORDS, MAX_SOURCE
from verblattice.records.sentence import EMPTY, Sentence, join_forms, read_heads

STANDARD_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
WORD_LINE = re.compile(r"^\d+\t(?:.*\t){3}", re.MULTILINE)
COLUMNS_HEADER = re.compile(r"^# *global\.columns *=(.*)", re.MULTILINE)

_IDS = [str(number) for number in range(1, MAX_SENTENCE_WORDS + 1)]
_COMMENTS = re.compile(r"(?:#.*+\n)*+")
_NOT_A_WORD = re.compile(r"\n\d+[-.]\d+\t.*")
# A pattern that starts with a plain character is looked for several times as fast as one with ^.
_TEXT = re.compile(r"#(?<![^\n]#) *text *=(.*)")
_ID = re.compile(r"#(?<![^\n]#) *(?:source_)?sent_id *=(?: *\. )*(.*)")
_PARTS = re.compile(f"({PARAGRAPHS.separator.pattern})")
_WHOLE_FILE_FAULTS = {
    "lemmas": "it has no lemmas; run a lemmatiser, as a parser's whole pipeline does",
    "trees": "it has no dependency trees; run a parser",
}


class DamageError(RecordError):
    def __init__(self, row: int, detail: str) -> None:
        super().__init__("malformed", detail)
        self.row = row


class Conllu(Format):
    layout = PARAGRAPHS
    subject = "SBJ"
    needs_language = True

    def __init__(self, opening: str, name: str | None, needs_trees: bool = True) -> None:
        """`name`, with the line, is the source of a sentence that has no id."""
        self.name, self._needs_trees = name, needs_trees
        if header := COLUMNS_HEADER.search(opening):
            names = header[1].upper().split()
        else:
            word = re.search(r"^1\t.*", opening, re.MULTILINE)
            extra = word[0].rstrip().count("\t") + 1 - len(STANDARD_COLUMNS) if word else 0
            names = STANDARD_COLUMNS + ["MORE"] * extra
        self._width = max(len(names), 1)
        wanted = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL MISC".split()
        self._places = [names.index(name) if name in names else None for name in wanted]
        form = self._places[1] or 0
        start = r"\d+\t" + r"[^\t\n]*\t" * (form - 1) if form else "(?!#)"
        self._form_pattern = re.compile(rf"^{start}([^\t\n]*)", re.MULTILINE)
        self._least_width = max((place or 0 for place in self._places[:-1]), default=0) + 1

    def vet(self, opening: str) -> "Conllu":
        """Refuse the whole file if most of its first sentences lack the same thing."""
        intake = Intake()
        self.read(opening[:50_000], 1, intake)
        faults = [p for p in intake.problems if p.reason in ("lemmas", "trees", "labels")]
        if len(faults) > len(intake.sentences):
            reason = Counter(fault.reason for fault in faults).most_common(1)[0][0]
            details = [fault.detail for fault in faults if fault.reason == reason]
            detail = next((d for d in details if "unknown" not in d), details[0])
            raise VerblatticeError(f"{self.name}: {_WHOLE_FILE_FAULTS.get(reason, detail)}")
        return self

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        for line, paragraph in paragraphs(text, first_line):
            try:
                if sentence := self.sentence(paragraph, line, intake.problems):
                    intake.sentences.append(sentence)
            except RecordError as error:
                place = line + (error.row if isinstance(error, DamageError) else 0)
                intake.problems.append(Problem.of(place, error, paragraph.encode(errors="replace")))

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
        """None for comments alone."""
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
        ).check()
        if sentence.heads is None and self._needs_trees:
            raise RecordError("trees", "it has no dependency tree")
        return sentence

    def forms(self, paragraph: str) -> list[str]:
        """Quickly, and with no checks."""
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
            elif len(fields) < self._least_width or any(map(str.strip, fields[self._width :])):
                detail = f"a line has {len(fields)} tab-separated columns, not {self._width}"
                raise DamageError(row, detail)
            elif ids is None or fields[ids] == str(len(words) + 1):
                words.append("\t".join((fields + [EMPTY] * self._width)[: self._width]))
            elif not re.fullmatch(r"\d+[-.]\d+", fields[ids]):
                hint = "; is a blank line missing?" * (fields[ids] == "1")
                raise DamageError(
                    row, f"word {len(words) + 1} has the id {fields[ids][:20]!r}{hint}"
                )
        return "\n".join(comments), "\n".join(words)


def paragraphs(text: str, line: int) -> Iterator[tuple[int, str]]:
    """Each run of lines between blank ones, in NFC, with its line number."""
    for part in _PARTS.split(_composed(text)):
        if paragraph := part.strip():
            skipped = part.count("\n", 0, part.index(paragraph[0])) if part[0].isspace() else 0
            yield line + skipped, paragraph
        line += part.count("\n")


def paragraph_texts(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, PARAGRAPHS.separator.split(_composed(text))))


def _composed(text: str) -> str:
    return text if text.isascii() else normalize("NFC", text.replace("\ufeff", ""))
