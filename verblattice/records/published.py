"""The records that users get, from the commands and the topics alike."""

import heapq
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct, field

from verblattice.records.batch import Kind, Span
from verblattice.records.notation import Slots, in_reading_order, json_spelling, spell
from verblattice.records.rows import Row

TOP = 20
"""How many constructions head a list."""

FUSED = b"\xff"
"""It ends the key of a VPC that is written as one word."""

_decode_slots = msgspec.msgpack.Decoder(Slots).decode


class Pvcc(Struct, gc=False):
    """A proper verb centered construction."""

    verb: str
    slots: Slots
    frequency: int

    @classmethod
    def of(cls, verb: str, row: Row) -> "Pvcc":
        return cls(verb, in_reading_order(_decode_slots(row.key)), row.frequency)

    def identity(self) -> object:
        return self.verb, self.slots

    def tie_breaker(self) -> str:
        return json_spelling(self.slots)

    def __str__(self) -> str:
        return spell(self.verb, self.slots)


class ExamplePair(Struct, omit_defaults=True, gc=False):
    source: str
    target: str
    source_marks: list[Span] = []
    target_marks: list[Span] = []


class Equivalent(Struct, gc=False):
    """A whole translation."""

    language: str
    verb: str
    slots: Slots
    citation: str
    frequency: int
    share: float
    """Of all uses that have a text in this language, whether a clause answers to them or not."""
    example: ExamplePair | None = None

    def __str__(self) -> str:
        return self.citation


class Translated(Pvcc):
    """A construction of the aligned text."""

    citation: str = ""
    without: list[str] = field(default_factory=list)
    """Uses with these slots are of other frames, and are not counted."""
    translations: list[Equivalent] = field(default_factory=list)
    """The commonest first."""

    @classmethod
    def of(cls, verb: str, row: Row) -> "Translated":
        slots = in_reading_order(_decode_slots(row.key))
        return cls(verb, slots, row.frequency, *_decode_detail(row.detail))

    def detail(self) -> bytes:
        return msgspec.msgpack.encode((self.citation, self.without, self.translations))


_decode_detail = msgspec.msgpack.Decoder(tuple[str, list[str], list[Equivalent]]).decode


class Translation(Struct, omit_defaults=True, gc=False):
    language: str
    lemma: str
    frequency: int
    share: float
    """Of the uses that have a text in this language."""
    example: ExamplePair | None = None
    slots: Slots | None = None
    citation: str | None = None
    """These two make the verb whole, as it is in most of its uses."""

    def __str__(self) -> str:
        return self.citation or self.lemma


class Vpc(Struct, omit_defaults=True, gc=False):
    """A verb-particle construction."""

    verb: str
    particle: str
    frequency: int
    translations: list[Translation]
    known: bool | None = None
    """Whether the user's dictionary has it, if one was given."""
    headword: str | None = None
    """In a language that fuses the two."""

    @classmethod
    def of(cls, verb: str, row: Row) -> "Vpc":
        translations = msgspec.msgpack.decode(row.detail, type=list[Translation])
        particle, is_fused = row.key.removesuffix(FUSED).decode(), row.key.endswith(FUSED)
        return cls(
            verb, particle, row.frequency, translations, None, particle + verb if is_fused else None
        )

    def identity(self) -> object:
        return self.verb, self.particle

    def tie_breaker(self) -> str:
        return self.particle

    def __str__(self) -> str:
        return self.headword or f"{self.verb} {self.particle}"


Construction = Pvcc | Vpc
C = TypeVar("C")
RECORD_TYPES: dict[Kind, type[Construction]] = {
    Kind.PVCC: Pvcc,
    Kind.VPC: Vpc,
    Kind.TRANSLATION: Translated,
}


class VerbList(Struct, Generic[C]):
    """A message of a `lists` topic."""

    verb: str
    revision: int
    """How many of the verb's records it is based on, withdrawals among them. It never falls."""
    total: int
    top: list[C]


def leading(rows: Iterable[Row], limit: int) -> list[Row]:
    """So many of the most frequent, and any that tie with the last of them."""
    if len(rows := list(rows)) <= limit:
        return rows
    floor = heapq.nlargest(max(limit, 1), [row.frequency for row in rows])[-1]
    return [row for row in rows if row.frequency >= floor]


def ranked(kind: Kind, verb: str, rows: Iterable[Row], limit: int | None) -> list[tuple[Row, Any]]:
    """The most frequent rows in list order, each with its record."""
    of = RECORD_TYPES[kind].of
    pairs = [(row, of(verb, row)) for row in (rows if limit is None else leading(rows, limit))]
    if len({row.frequency for row, _ in pairs}) < len(pairs):
        pairs.sort(key=lambda pair: pair[1].tie_breaker())
    pairs.sort(key=lambda pair: -pair[0].frequency)
    return pairs[:limit]
