"""Alignment records: two sentences, and the links between their words."""

import re
from operator import itemgetter
from typing import Annotated

from msgspec import Meta, Struct

from verblattice.errors import RecordError, VerblatticeError
from verblattice.records.limits import MAX_ALIGNED_WORDS, MAX_COUNT, MAX_LINKS
from verblattice.records.memo import remembered
from verblattice.records.origins import words_digest
from verblattice.records.profile import language_code
from verblattice.records.sentence import Sentence, SentenceRecord

Link = tuple[int, int]

# Pharaoh's `i-j`; `i?j` and `ipj` are links that are only possible.
_LINK = re.compile(r"([0-9]{1,9})[-?p]([0-9]{1,9})")


def read_links(text: str) -> list[Link]:
    return list(map(_read_link, text.split()))


@remembered(2**14)
def _read_link(text: str) -> Link:
    if not (match := _LINK.fullmatch(text)):
        raise RecordError("malformed", f"links are written as in 0-0 1-2, not {text[:40]!r}")
    return int(match[1]), int(match[2])


def reach(links: list[Link]) -> Link:
    """The last position that is linked on each side."""
    return (max(links)[0], max(map(itemgetter(1), links))) if links else (-1, -1)


def aligner_words(forms: list[str]) -> list[int] | range:
    """For each word that an aligner sees, the form that holds it: it splits at ASCII spaces."""
    if " " not in "".join(forms):
        return range(len(forms))
    return [index for index, form in enumerate(forms) for part in form.split(" ") if part]


class Alignment(Struct, array_like=True, gc=False):
    source: Sentence
    target: Sentence
    links: list[Link]
    """Between the words that an aligner sees."""
    target_language: str
    count: int | None = None
    """Set only for an entry that was extracted elsewhere, whose sentences are not known."""

    def check(self) -> "Alignment":
        longer = max(len(self.source.forms), len(self.target.forms))
        if len(self.links) > MAX_LINKS or longer > MAX_ALIGNED_WORDS:
            detail = f"it has over {MAX_LINKS:,} links, or {MAX_ALIGNED_WORDS:,} words on a side"
            raise RecordError("limit", detail)
        sentences = self.source, self.target
        for side, sentence, last in zip(
            ("source", "target"), sentences, reach(self.links), strict=True
        ):
            if last >= (words := len(aligner_words(sentence.forms))):
                raise RecordError(
                    "links",
                    f"a link is past the end of the {side} sentence: position {last}, of {words} "
                    "words. Links are source-target, and count from 0",
                )
        return self

    def checked(self, plain: bool) -> "Alignment":
        return self.check()

    def digest(self) -> int:
        """Equal for pairs of the same words, however they are analysed and linked."""
        between = f"\0{self.target_language}\0"
        return words_digest("".join([*self.source.forms, between, *self.target.forms]))

    def word_links(self) -> list[Link]:
        """Between the sentences' own words."""
        source, target = aligner_words(self.source.forms), aligner_words(self.target.forms)
        return [(source[i], target[j]) for i, j in self.links]

    def wire(self) -> "AlignmentRecord":
        sides = self.source.wire(), self.target.wire()
        return AlignmentRecord(*sides, self.links, self.target_language, self.count)


Position = Annotated[int, Meta(ge=0)]


class AlignmentRecord(Struct, omit_defaults=True, gc=False):
    source: SentenceRecord
    target: SentenceRecord
    links: str | list[tuple[Position, Position]]
    target_language: str
    count: Annotated[int, Meta(ge=1, le=MAX_COUNT)] | None = None

    def checked(self, plain: bool) -> Alignment:
        try:
            language = language_code(self.target_language[:50])
        except VerblatticeError as error:
            raise RecordError("invalid", str(error)) from None
        links = read_links(self.links) if isinstance(self.links, str) else self.links
        sides = self.source.checked(plain), self.target.checked(plain)
        return Alignment(*sides, links, language, self.count).check()
