"""A shard's share of some input: what the ledger holds, and what the store appends."""

from enum import IntEnum

from msgspec import Struct

from verblattice.records.candidate import Candidate
from verblattice.records.notation import Slots

LEDGER_VERSION = 1

Span = tuple[int, int]


class Kind(IntEnum):
    """The lists that are kept for a verb, each from a log of its own."""

    PVCC = 0
    VPC = 1

    @property
    def label(self) -> str:
        return self.name.lower()


COUNT_FIELD = 1
"""Every logged record is an array, with its count in this place."""


class LoggedClause(Struct, array_like=True, gc=False):
    """The lattice's kernels read this form directly."""

    slots: Slots
    count: int
    example: int | None
    """Which of its batch's examples it comes from."""


class Highlight(Struct, array_like=True, gc=False):
    """Where one clause stands in a sentence's text."""

    verb: str
    slots: Slots
    verb_spans: list[Span]
    slot_spans: dict[str, list[Span]]
    """The words that name a slot, such as an adposition."""
    filler_spans: dict[str, Span]


class Example(Struct, array_like=True, gc=False):
    text: str | None
    source: str | None
    highlights: list[Highlight] = []


class Chunk(Struct, array_like=True, gc=False):
    """New records for one log."""

    kind: Kind
    verb: str
    records: int
    occurrences: int
    """The sum of the records' counts."""
    packed: bytes
    """The records' MessagePack, one after the other."""


class Batch(Struct, array_like=True, gc=False):
    version: int
    shard: int
    received: float
    """When its oldest record came in, in Unix time."""
    chunks: list[Chunk]
    examples: list[bytes]
    """Each an `Example`; in the words shard, each a sentence's `Words`."""
    candidates: list[Candidate] = []
