"""The clause record."""

from typing import Annotated, NamedTuple
from unicodedata import normalize

import msgspec
from msgspec import Meta, Struct

from verblattice.errors import RecordError
from verblattice.records.limits import (
    MAX_COUNT,
    MAX_CUBE,
    MAX_SOURCE,
    MAX_TEXT,
    MAX_VERB,
    MAX_WORD,
)

Word = Annotated[str, Meta(min_length=1, max_length=MAX_WORD)]
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Source = Annotated[str, Meta(max_length=MAX_SOURCE)]

ALWAYS_FITTING_SLOTS = 10

_encode_sorted = msgspec.msgpack.Encoder(order="deterministic").encode


class Clause(Struct, omit_defaults=True, gc=False):
    """A verb and its slots, each with a filler or free (None)."""

    verb: Annotated[str, Meta(min_length=1, max_length=MAX_VERB)]
    slots: dict[Word, Word | None]
    count: Annotated[int, Meta(ge=1, le=MAX_COUNT)] | None = 1
    """Exports write null for a number that is not given."""
    text: Text | None = None
    source: Source | None = None

    def checked(self, plain: bool) -> "Clause":
        """Tidy its words, unless it is known to be `plain`, and test what its types cannot."""
        if not plain:
            self._compose()
        if self.count is None:
            self.count = 1
        if len(self.slots) > ALWAYS_FITTING_SLOTS and (size := cube_size(self.slots)) > MAX_CUBE:
            shown = f"{size:,}" if size < 10**12 else "over 10^12"
            raise RecordError("limit", f"its double cube has {shown} vertices; the limit is 3^10")
        return self

    def wire(self) -> "Clause":
        return self

    def _compose(self) -> None:
        slots = {
            composed(slot, MAX_WORD): composed(filler, MAX_WORD)
            if filler and filler.strip()
            else None
            for slot, filler in self.slots.items()
        }
        if len(slots) < len(self.slots):
            raise RecordError(
                "invalid", "two slots have the same name, but for spaces or Unicode forms"
            )
        self.verb, self.slots = composed(self.verb, MAX_VERB), slots
        self.text = self.text and normalize("NFC", self.text)


class ClauseColumns(NamedTuple):
    """Many clauses, in a form that is worked on without a step of Python for each."""

    verbs: list[str]
    counts: list[int]
    contents: list[bytes]
    """Their slots, as a log holds them."""
    cited: dict[int, Clause]
    """Those that have a text or a source, by their place."""

    @classmethod
    def of(cls, clauses: list[Clause]) -> "ClauseColumns":
        return cls(
            [clause.verb for clause in clauses],
            [clause.count or 1 for clause in clauses],
            [_encode_sorted(clause.slots) for clause in clauses],
            {at: clause for at, clause in enumerate(clauses) if clause.text or clause.source},
        )


def cube_size(slots: dict[str, str | None]) -> int:
    free = sum(filler is None for filler in slots.values())
    return int(2**free * 3 ** (len(slots) - free))


def composed(word: str, limit: int) -> str:
    """Without outer spaces, and in NFC, which lengthens a few characters."""
    if not (word := normalize("NFC", word).strip()):
        raise RecordError("invalid", "a verb or a slot is blank")
    if len(word) > limit:
        raise RecordError("limit", f"a word is longer than {limit} characters")
    return word
