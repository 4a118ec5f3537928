"""The answers of `lines`, `find`, `compare`, `trends` and `idioms`, as users get them."""

from typing import Literal

from msgspec import Struct

from verblattice.records.batch import Span
from verblattice.records.entry import Citation
from verblattice.records.notation import Slots
from verblattice.records.published import Pvcc

Period = Literal["year", "month", "day"]


class Line(Struct):
    """One use of a construction."""

    text: str | None
    """None for a ready-made clause that came without."""
    marks: list[Span]
    source: str | None
    document: str | None
    """None only in a store that lacks the shard with the catalogue."""
    keyword: Span | None
    """Where the verb stands."""
    slots: Slots
    """The whole clause's."""


class Match(Pvcc):
    """A verb that takes what was looked for."""

    share: float
    """Of the verb's clauses."""
    log_dice: float
    keyness: float


class Contrast(Pvcc):
    """Its `frequency` is in the documents that were asked about."""

    per_million: float
    """Of clauses."""
    documents: int
    against_frequency: int
    against_per_million: float
    against_documents: int
    log_ratio: float
    """Of the rates, to base 2. A frequency of 0 is taken as a half."""
    keyness: float
    """Below 0 if it is more typical of the other side."""


class Point(Struct):
    period: str
    frequency: int
    per_million: float


class Trend(Pvcc):
    trend: Literal["new", "rising", "falling"]
    since: str
    """The first period after the change."""
    before_per_million: float
    after_per_million: float
    documents: int
    score: float
    periods: list[Point]


class Idiom(Pvcc):
    citation: str
    documents: int
    fixedness: float
    figurativeness: float | None
    """The mean score of some of its uses. None without the encoder."""
    score: float
    """The geometric mean of the two."""
    example: Citation | None
