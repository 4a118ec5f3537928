"""Two tagged files and their links, read as one text with a line for each pair.

So they count once, resume and grow just as a single file does, and are known by all three.
"""

import re
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from verblattice.errors import RecordError, VerblatticeError
from verblattice.formats import conllu, treetagger
from verblattice.formats.base import Format, Heading
from verblattice.formats.hints import Hints
from verblattice.formats.link_check import LinkCheck
from verblattice.formats.sentences import SentenceFormat
from verblattice.formats.tabular import sentence_format
from verblattice.formats.text import PARAGRAPHS, TextFile, blocks, check_encoding
from verblattice.processes import in_order
from verblattice.records.alignment import Alignment, aligner_words, read_links
from verblattice.records.decoding import read_each_line
from verblattice.records.intake import Intake
from verblattice.records.limits import MAX_MESSAGE_BYTES
from verblattice.records.selection import ALIGNED_PATHS
from verblattice.records.sentence import Sentence

PAIRS_A_PIECE = 500
LARGE_FILE = 2**20
LONGEST_CONTRACTION = 10
# Between a pair's three parts, and in place of the line ends inside them.
PART, LINE = "\x00", "\x01"

_FIRST_COLUMN = re.compile(r"^[^\t\n]+", re.MULTILINE)
_PAIRS_NUMBER = re.compile(r"^[0-9]+(\s+|$)")
_IS_A_SENTENCE = re.compile(r"^(?:[^#]|# *(?:sent_id|text) *=)", re.MULTILINE)


class _Side:
    """One language's file. `reader` is None for TreeTagger's three columns."""

    def __init__(self, file: TextFile, columns: list[str] | None) -> None:
        self.file, self._opening = file, next(file.pieces(), "")
        check_encoding(file.name, self._opening)
        self.reader: SentenceFormat | None = None
        if columns or not treetagger.is_tagged(self._opening):
            hints = Hints(needs_trees=False, columns=columns)
            if not (reader := sentence_format(file.name, self._opening, hints)):
                raise VerblatticeError(
                    f"{file.name} is not tagged: it is neither CoNLL-U nor a vertical file"
                )
            self.reader = reader.vet(self._opening)
            reader.name = None

    def sentences(self) -> Iterator[str]:
        if not isinstance(self.reader, conllu.Conllu):
            return treetagger.sentence_texts(_lines(self.file), self._opening)
        return (
            text
            for block in blocks(_pieces(self.file), PARAGRAPHS)
            for text in conllu.sentence_texts(block.text)
            if _IS_A_SENTENCE.search(text)
        )

    def word_counts(self) -> "tuple[array[int], array[int]]":
        """Each sentence's, as an aligner counts them; and how many fewer its tokens are."""
        forms = self.reader.forms if self.reader else _FIRST_COLUMN.findall
        words, fewer = array("I"), array("I")
        for text in self.sentences():
            words.append(len(aligner_words(forms(text))))
            fewer.append(sum(max(len(token) - 1, 0) for token in conllu.contractions(text)))
        return words, fewer


@dataclass(kw_only=True)
class AlignedFiles(TextFile):
    """`name` is that of the links, whose line numbers are the pairs' numbers."""

    source: TextFile
    target: TextFile
    target_language: str
    columns: list[str] | None = None

    def paths(self) -> str:
        return ALIGNED_PATHS.join(TextFile.paths(file) for file in (self.source, self.target, self))

    def checked_format(self) -> Format:
        """Reads all three through, since nothing may be counted if they are out of step."""
        for file in (self.source, self.target, self):
            if not file.is_rereadable():
                raise VerblatticeError(
                    f"aligned files are read twice, so {file.name} must be a file"
                )
        sides = _Side(self.source, self.columns), _Side(self.target, self.columns)
        counted = in_order(_Side.word_counts, sides, lambda s: (s.file.size() or 0) > LARGE_FILE)
        (source_words, source_fewer), (target_words, target_fewer) = (c for _, c in counted)
        check, lines = LinkCheck(self.name), 0
        for number, links in enumerate(self._links()):
            if number < min(len(source_words), len(target_words)):
                words = source_words[number], target_words[number]
                check.add(links, words, (source_fewer[number], target_fewer[number]))
            if links or number < len(source_words):  # Blank lines may trail.
                lines = number + 1
        if not lines == len(source_words) == len(target_words):
            raise VerblatticeError(
                f"the files differ in length: {self.source.name} has {len(source_words):,} "
                f"sentences, {self.target.name} has {len(target_words):,}, and {self.name} has "
                f"{lines:,} lines of links. Nothing was counted"
            )
        check.conclude()
        return AlignedPairs(
            sides[0].reader, sides[1].reader, self.target_language, check.by_tokens()
        )

    def pieces(self) -> Iterator[str]:
        sentences = (_Side(file, self.columns).sentences() for file in (self.source, self.target))
        pairs = zip(self._links(), *sentences, strict=False)
        while piece := list(islice(pairs, PAIRS_A_PIECE)):
            # Each line ends in a part's mark, so that an empty side is not trailing space.
            yield "".join(PART.join((*pair, "")).replace("\n", LINE) + "\n" for pair in piece)

    def _links(self) -> Iterator[str]:
        """Without the number that SimAlign puts before each line's."""
        return (_PAIRS_NUMBER.sub("", line.strip()) for line in _lines(self))


class AlignedPairs(Format):
    needs_language = True

    def __init__(
        self,
        source: SentenceFormat | None,
        target: SentenceFormat | None,
        language: str,
        by_tokens: tuple[bool, bool],
    ) -> None:
        """`by_tokens` says of each side whether its links count a contraction as one word."""
        self._source, self._target, self._language = source, target, language
        self._by_tokens = by_tokens

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        read_each_line(text, first_line, self._parse, False, intake.alignments, intake.problems)

    def headings(self, text: str, is_start: bool) -> Iterator[Heading]:
        """Those of the source side."""
        if not self._source or not (is_start or "newdoc" in text):
            return
        start = 0
        for line in text.split("\n"):
            if line and ("newdoc" in line or (is_start and not start)):
                source = line.split(PART)[1].replace(LINE, "\n")
                for heading in self._source.headings(source, is_start and not start):
                    yield heading._replace(start=max(start - 1, 0))
            start += len(line) + 1

    def _parse(self, line: str) -> Alignment:
        if not line:
            raise RecordError("malformed", "an empty line")
        links, source, target, _ = line.replace(LINE, "\n").split(PART)
        sides = _sentence("source", self._source, source), _sentence("target", self._target, target)
        pairs = read_links(links)
        if any(self._by_tokens):
            sources, targets = map(_words_of_tokens, (source, target), self._by_tokens)
            pairs = [(a, b) for i, j in pairs for a in sources(i) for b in targets(j)]
        return Alignment(*sides, pairs, self._language)


def _words_of_tokens(sentence: str, by_tokens: bool) -> Callable[[int], range]:
    contractions = conllu.contractions(sentence) if by_tokens else []

    def words(token: int) -> range:
        for contraction in contractions:
            if contraction.start == token:
                return contraction[:LONGEST_CONTRACTION]
            if contraction.start < token:
                token += len(contraction) - 1
        return range(token, token + 1)

    return words


def _sentence(side: str, reader: SentenceFormat | None, text: str) -> Sentence:
    try:
        sentence = reader.sentence(text, 1, []) if reader else treetagger.read_sentence(text)
        return sentence or treetagger.tagged_sentence([])
    except RecordError as error:
        raise RecordError(error.reason, f"in the {side} sentence of this pair, {error}") from None


def _pieces(file: TextFile) -> Iterator[str]:
    return (
        piece.replace(PART, "\ufffd").replace(LINE, "\ufffd") for piece in TextFile.pieces(file)
    )


def _lines(file: TextFile) -> Iterator[str]:
    rest = ""
    for piece in _pieces(file):
        *lines, rest = (rest + piece).split("\n")
        if len(rest) > MAX_MESSAGE_BYTES:
            raise VerblatticeError(
                f"{file.name} has a line of over {MAX_MESSAGE_BYTES:,} characters"
            )
        yield from lines
    if rest:
        yield rest
