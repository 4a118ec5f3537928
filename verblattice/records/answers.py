"""Whole answers to questions, as the HTTP API gives them.

`notes` say why an answer may be less than it seems, or is empty.
"""

from typing import Generic, Literal, TypeVar

from msgspec import Struct

from verblattice.records.changes import Change
from verblattice.records.document import DocumentSummary
from verblattice.records.findings import Contrast, Idiom, Line, Match, Trend
from verblattice.records.notation import Slots

C = TypeVar("C")


class VerbSize(Struct):
    verb: str
    frequency: int


class Verbs(Struct):
    verbs: list[VerbSize]
    total: int
    notes: list[str]


class Hit(Struct):
    """Something that a search may have meant."""

    kind: Literal["verb", "construction", "translation", "word", "near"]
    label: str
    verb: str | None
    slots: Slots
    frequency: int
    """In the whole corpus."""


class Hits(Struct):
    hits: list[Hit]


class Constructions(Struct, Generic[C]):
    """The commonest first."""

    constructions: list[C]
    notes: list[str]


class Lines(Struct):
    verb: str
    slots: Slots
    total: int
    lines: list[Line]
    notes: list[str]


class Matches(Struct):
    """The most typical first."""

    total: int
    matches: list[Match]
    notes: list[str]


class Side(Struct):
    documents: int
    clauses: int


class Comparison(Struct):
    """From the most typical of the focus to the most typical of the other side."""

    focus: Side
    against: Side
    contrasts: list[Contrast]
    notes: list[str]


class PeriodSize(Struct):
    period: str
    documents: int
    clauses: int


class Trends(Struct):
    """The surest first."""

    by: str
    periods: list[PeriodSize]
    trends: list[Trend]
    notes: list[str]


class Idioms(Struct):
    """The best first."""

    idioms: list[Idiom]
    notes: list[str]


class Documents(Struct):
    """In the order of their ids."""

    documents: list[DocumentSummary]
    notes: list[str]
    total: int


class Size(Struct):
    """Of all documents up to a Unix time. What several of them hold counts for each."""

    time: float
    documents: int
    sentences: int
    clauses: int


class Growth(Struct):
    by_arrival: list[Size]
    by_date: list[Size]


class Facets(Struct):
    """For each name in the metadata, its commonest values, each with its documents."""

    facets: dict[str, dict[str, int]]


class News(Struct):
    version: str
    """It differs whenever any answer may."""
    revision: int
    changes: list[Change]
    refused: int
    """The files, and the days of topics, that had any refusal."""
    notes: list[str]


class Health(Struct):
    has_daemon: bool
    """False for a server that only reads a store."""
    troubles: list[str]


class Failure(Struct, omit_defaults=True):
    error: str
    near: list[str] | None = None
    """For an unknown verb."""
