"""A phrase in its context, and the verdict on it."""

from collections.abc import Iterator
from itertools import compress
from typing import Annotated, Literal, cast

import msgspec
from msgspec import Meta, Struct

from verblattice.errors import RecordError
from verblattice.records.clause import Source
from verblattice.records.limits import MAX_SENTENCE_WORDS
from verblattice.records.sentence import EMPTY, SentenceRecord, Token

Method = Literal["default", "encoder", "counts", "paper"]
"""The default is the encoder, if that is installed, and else the counts."""

MAX_PHRASE_WORDS = 30
CONTENT = frozenset(("VERB", "NOUN", "ADJ"))


def content_of(lemmas: list[str], upos: list[str]) -> Iterator[str]:
    return compress(lemmas, map(CONTENT.__contains__, upos))


class Words(Struct, array_like=True, gc=False):
    """As much of a sentence as the counts need."""

    forms: list[str]
    lemmas: list[str]
    upos: list[str]

    def content(self) -> Iterator[str]:
        """The lemmas that are counted."""
        return content_of(self.lemmas, self.upos)


class Candidate(Struct, array_like=True, gc=False):
    id: str | int
    idiom: str
    span: list[int]
    """The phrase's words, counted from 0, in order."""
    words: Words
    method: str | None = None
    """The ledger may hold one that only a later release knows."""

    def wire(self) -> "CandidateRecord":
        tokens = list(map(Token, self.words.forms, self.words.lemmas, self.words.upos))
        method = cast(Method | None, self.method)
        return CandidateRecord(self.id, self.idiom, self.span, tokens, method)


class CandidateRecord(Struct, omit_defaults=True, gc=False):
    id: Source | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
    idiom: Source
    span: Annotated[list[int], Meta(min_length=1, max_length=MAX_PHRASE_WORDS)]
    tokens: Annotated[list[Token], Meta(max_length=MAX_SENTENCE_WORDS)]
    method: Method | None = None

    def checked(self, plain: bool) -> Candidate:
        for index, token in enumerate(self.tokens):
            is_missing = not token.lemma or (token.lemma == EMPTY and index in self.span)
            if is_missing and (form := token.written()).strip(EMPTY).strip():
                raise RecordError("lemmas", f"token {index} ({form[:40]!r}) has no lemma")
        sentence = SentenceRecord(self.tokens).checked(plain)
        span, size = sorted(set(self.span)), len(sentence.forms)
        if span[0] < 0 or span[-1] >= size:
            raise RecordError(
                "invalid", f"the span is outside the sentence's words, 0 to {size - 1}"
            )
        words = Words(sentence.forms, sentence.lemmas, sentence.upos)
        return Candidate(self.id, self.idiom, span, words, self.method)


class Verdict(Struct, gc=False):
    id: str | int
    idiom: str
    verdict: Literal["idiomatic", "literal"]
    score: float
    """Over a half for an idiom. But for the paper's, it is a probability."""
    method: str
    """The one that was used."""
    parts: dict[str, float]
    evidence: int
    """The stored sentences that it rests on."""
    enough_evidence: bool
    text: str = ""
    marks: list[tuple[int, int]] = []
    """The words that the phrase stands among, and where its own are."""


decode_words = msgspec.msgpack.Decoder(Words).decode
