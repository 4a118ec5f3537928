"""Plain text, which a parser turns into sentences."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from verblattice.errors import RecordError, VerblatticeError
from verblattice.formats.base import Format
from verblattice.formats.parser import BATCH, Parser
from verblattice.formats.text import Block, Layout, check_decoded
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake
from verblattice.records.profile import Profile

SHORT_LINE = 35
"""Text that is wrapped has longer lines, but for the last of a paragraph."""
LONGEST_PASSAGE = 20_000
"""A parser takes memory in step with what it is given at once."""

_STOP = r"""[.!?…:。！？"”“»]"""
_NO_ABBREVIATION = r"(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)"
_NO_SMALL_LETTER = r"[^a-zß-öø-ÿα-ωа-я\s]"
# A line break ends a passage if a blank line follows, or if it comes between two sentences.
_BREAK = rf"(?=\n[ \t]*\n)|(?<={_STOP}){_NO_ABBREVIATION}(?=[ \t]*\n[ \t]*{_NO_SMALL_LETTER})"
_BREAKS = re.compile(_BREAK)
_AFTER_HEADING = re.compile(rf"(?m)^.{{0,{SHORT_LINE}}}[^,\s](?=[ \t]*\n[ \t]*{_NO_SMALL_LETTER})")
_LAST_STOP = re.compile(rf"(?s).*{_STOP}{_NO_ABBREVIATION}(?= {_NO_SMALL_LETTER})|.*(?= )|.*")
_SPACE = re.compile(r"[\s\x00-\x1f\ufeff]+")


class RawText(Format):
    """It is read in the process that has the parser, whose own helpers do the work."""

    layout = Layout(re.compile(r"\n"), re.compile(f"(?s).*(?:{_BREAK})"))
    subject = "SBJ"
    needs_language = True
    cost = 128
    suits_helpers = False

    def __init__(self, parser: Parser, name: str) -> None:
        self._parser, self._name = parser, name

    def admit(self, profile: Profile, holder: str) -> None:
        super().admit(profile, holder)
        if self._parser.language not in (None, profile.language):
            raise VerblatticeError(
                f"the model {self._parser.model} is for {self._parser.language}, "
                f"and the corpus's language is {profile.language}"
            )

    def prepared(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """In small parts, each given to the parser well before it is needed."""
        waiting, size = deque[Block](), 0
        try:
            for block in (bite for whole in blocks for bite in _in_bites(whole)):
                self.expect(block)
                waiting.append(block)
                size += len(block.text)
                while size > self._parser.appetite:
                    size -= len(waiting[0].text)
                    yield waiting.popleft()
        except VerblatticeError:
            yield from waiting  # What came before the damage is good.
            raise
        yield from waiting

    def expect(self, block: Block) -> None:
        if not block.overlong:
            self._parser.expect(passage for _, passage in _passages(block.text, 1))

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        for line, passage in _passages(text, first_line):
            try:
                check_decoded(passage)
            except RecordError as error:
                intake.problems.append(Problem.of(line, error))
                continue
            for parsed in self._parser.sentences(passage):
                if isinstance(parsed, str):
                    intake.problems.append(Problem(line, "limit", parsed))
                else:
                    parsed.source = f"{self._name}:{line}"
                    intake.sentences.append(parsed)

    def is_finished(self, last_record: str, is_quiet: bool) -> bool:
        return is_quiet or re.fullmatch(_STOP, last_record[-1:]) is not None


def _in_bites(block: Block) -> Iterator[Block]:
    while not block.overlong and (found := _BREAKS.search(block.text, BATCH)):
        bite, block = block.split(found.start())
        yield bite
    yield block


def _passages(text: str, line: int) -> Iterator[tuple[int, str]]:
    """Runs of whole sentences, each on one line, after the number of the line where it starts."""
    headings = (heading.end() for heading in _AFTER_HEADING.finditer(text))
    start = 0
    for end in sorted({*headings, *(found.start() for found in _BREAKS.finditer(text)), len(text)}):
        part, start = text[start:end], end
        first = line + part.count("\n", 0, len(part) - len(part.lstrip()))
        whole = _SPACE.sub(" ", normalize("NFC", part).replace("\xad", "")).strip()
        yield from ((first, passage) for passage in _shortened(whole))
        line += part.count("\n")


def _shortened(passage: str) -> Iterator[str]:
    start = 0
    while len(passage) - start > LONGEST_PASSAGE:
        end = _LAST_STOP.match(passage, start + 1, start + LONGEST_PASSAGE).end()  # type: ignore[union-attr]
        yield passage[start:end].strip()
        start = end
    if rest := passage[start:].strip():
        yield rest
