"""Sentences: the record as it is written, and the columns in which it is worked on."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Annotated
from unicodedata import normalize

from msgspec import Meta, Struct

from verblattice.errors import RecordError
from verblattice.records.clause import Source, Text
from verblattice.records.labels import PLACEHOLDERS, check_relations
from verblattice.records.lemmas import clean_lemmas
from verblattice.records.limits import MAX_SENTENCE_WORDS, MAX_TEXT
from verblattice.records.memo import remembered
from verblattice.records.origins import words_digest
from verblattice.records.tags import universal_tags

ROOT = -1
EMPTY = "_"


class Sentence(Struct, array_like=True, gc=False):
    """A list for each column. All but `forms` may hold `EMPTY`.

    The words shard keeps it in this form. It starts as `Words` do, and can be read as those.
    """

    forms: list[str]
    lemmas: list[str]
    """Cleaned by `check`, with the form in place of one that is missing."""
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    heads: list[int] | None
    """Counted from 0, or `ROOT`. None if there is no tree."""
    relations: list[str]
    text: str
    source: str | None
    written_lemmas: list[str] = []
    """As the parser gave them, for later rules to clean in their own way."""

    def check(self) -> "Sentence":
        if len(self.forms) > MAX_SENTENCE_WORDS or len(self.text) > MAX_TEXT:
            raise RecordError(
                "limit", f"it is over {MAX_SENTENCE_WORDS:,} words or {MAX_TEXT:,} characters long"
            )
        lemmas = self.written_lemmas = self.written_lemmas or self.lemmas
        if {EMPTY, ""}.issuperset(lemmas) and any(map(str.isalpha, "".join(self.forms))):
            raise RecordError("lemmas", "its words have no lemmas")
        self.lemmas = clean_lemmas(self.forms, lemmas)
        # A tagger that does not parse may still fill in heads.
        if self.heads and PLACEHOLDERS.issuperset(self.relations):
            self.heads = None
        if self.heads is not None:
            check_relations(self.relations)
            _check_tree(self.heads)
        self.upos = universal_tags(self.upos, self.xpos)
        return self

    def digest(self) -> int:
        """Equal for sentences of the same words, however they are analysed."""
        return words_digest("".join(self.forms))

    def spans(self) -> list[tuple[int, int]]:
        """Where each word stands in the text. Those of a contraction (*zum*) share its place."""
        text, spans, at = self.text, [], 0
        find = text.find
        for form in self.forms:
            size = len(form)
            start = find(form, at, at + size + 1)
            if start < 0:
                written = _WRITTEN_WORD.search(text, at)
                start, end = written.span() if written else (at, at)
                later = find(form, start + 1, end + size + 1)
                if later < 0:
                    spans.append((start, end))
                    continue
                start = later
            at = start + size
            spans.append((start, at))
        return spans

    def wire(self) -> "SentenceRecord":
        heads = [None] * len(self.forms) if self.heads is None else [h + 1 for h in self.heads]
        tags = self.upos, self.xpos, self.feats
        columns = self.forms, self.written_lemmas, *tags, heads, self.relations
        return SentenceRecord(list(map(Token, *columns)), self.text, self.source)


_WRITTEN_WORD = re.compile(r"\w+|\S")


def _check_tree(heads: list[int]) -> None:
    if heads and not ROOT <= min(heads) <= max(heads) < len(heads):
        raise RecordError("invalid", "a word's head is outside the sentence")
    # Each round doubles the distance climbed. The extra cell is the root's, at index -1.
    above: Sequence[int] = [*heads, ROOT]
    for climbed in range(1, len(heads).bit_length() + 1):
        above = itemgetter(*above)(above)
        if climbed > 1 and max(above) == ROOT:
            return
    if max(above) != ROOT:
        raise RecordError("invalid", "its heads form a cycle")


def join_forms(forms: list[str], misc: list[str]) -> str:
    spaced = (f if "SpaceAfter=No" in m else f + " " for f, m in zip(forms, misc, strict=True))
    return "".join(spaced).rstrip()


class Token(Struct, omit_defaults=True, gc=False):
    form: str | None = None
    lemma: str | None = None
    upos: str | None = EMPTY
    xpos: str | None = EMPTY
    feats: str | dict[str, str | None] | None = EMPTY
    head: int | str | None = None
    deprel: str | None = EMPTY
    misc: str | dict[str, str | None] | None = EMPTY
    id: int | str | list[int | str] | None = None
    text: str | None = None
    """Stanza's and Trankit's name for the form."""
    expanded: list["Token"] | None = None
    """Trankit's words of a contraction."""

    def written(self) -> str:
        if (form := self.text if self.form is None else self.form) is None:
            raise RecordError("invalid", "a token has neither `form` nor `text`")
        return form


class SentenceRecord(Struct, omit_defaults=True, gc=False):
    tokens: Annotated[list[Token], Meta(max_length=2 * MAX_SENTENCE_WORDS)]
    text: Text | None = None
    source: Source | None = None
    id: Source | int | None = None

    def checked(self, plain: bool) -> Sentence:
        tokens = (word for token in self.tokens for word in token.expanded or (token,))
        words = [token for token in tokens if token.id is None or str(token.id).isdecimal()]
        forms = [word.written() for word in words]
        text = self.text or join_forms(forms, [_joined(word.misc) for word in words])
        if not plain:
            forms, text = [normalize("NFC", form) for form in forms], normalize("NFC", text)
        return Sentence(
            forms,
            [(word.lemma or EMPTY).replace("\ufeff", "") for word in words],
            [word.upos or EMPTY for word in words],
            [word.xpos or EMPTY for word in words],
            [_joined(word.feats) for word in words],
            read_heads([EMPTY if word.head is None else word.head for word in words]),
            [word.deprel or EMPTY for word in words],
            text,
            self.source or (None if self.id is None else str(self.id)),
        ).check()


@remembered(1024)
def _read_head(written: str | int) -> int:
    return int(written) - 1


def read_heads(column: list[str] | list[int | str]) -> list[int] | None:
    try:
        return list(map(_read_head, column))
    except ValueError:
        if {EMPTY, ""}.issuperset(column):
            return None
        raise RecordError("invalid", "a word's head is missing, or is not a number") from None


def _joined(features: str | dict[str, str | None] | None) -> str:
    if isinstance(features, dict):
        return "|".join(f"{name}={value}" for name, value in features.items())
    return features or EMPTY
