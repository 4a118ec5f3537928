"""The messages of the `documents` topic, as users write them and as our own commands do."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from verblattice.records.document import DOCUMENT_KEY, SOURCE_KEY, Document, Withdrawal
from verblattice.records.file_progress import Note
from verblattice.records.intake import Intake, Tally

DOCUMENTS = "documents"
SENT_BYTES = 2**19
CONTENTS = ("sentences", "clauses", "alignments")


class Part(Struct, omit_defaults=True):
    """What `send` and `remove` add. Such a message replaces nothing by its key.

    So a document of any size goes in many of them, and they may arrive in any order.
    """

    document: Document | None = None
    generation: int = 0
    places: bytes = b""
    """The records' `Intake.places`, in 64 bits each."""
    withdrawals: list[Withdrawal] = []
    notes: list[Note] = []

    def __post_init__(self) -> None:
        """What is wrong here would reach the ledger, and stop every owner of a shard."""
        keys_fit = all(len(w.key) in (SOURCE_KEY, DOCUMENT_KEY) for w in self.withdrawals)
        generations = [self.generation, *(one.generation for one in self.withdrawals)]
        if not keys_fit or len(self.places) % 8 or not all(0 <= g < 2**63 for g in generations):
            raise ValueError("it is not what `send` or `remove` writes")


class DocumentRecord(Struct, omit_defaults=True):
    date: Any = None
    meta: dict[str, Any] | None = None
    sentences: Raw = Raw()
    clauses: Raw = Raw()
    alignments: Raw = Raw()
    verblattice: Part | None = None


class Outgoing(Struct):
    """Some records of one kind, on their way from a file to a topic."""

    topic: str
    document: Document | None
    generation: int
    places: Sequence[int]
    records: bytes
    """A MessagePack array."""


def as_outgoing(intakes: Iterable[Intake], _: Tally) -> list[Outgoing]:
    return [
        Outgoing(topic, intake.document, intake.generation, intake.places[start:end], packed)
        for intake in intakes
        if (topic := intake.topic())
        for start, end, packed in _packed([record.wire() for record in intake.records()], 0)
    ]


def _packed(records: Sequence[object], start: int) -> Iterator[tuple[int, int, bytes]]:
    value, half = msgspec.msgpack.encode(records), len(records) // 2
    if len(value) <= SENT_BYTES or not half:
        yield start, start + len(records), value
    else:
        yield from _packed(records[:half], start)
        yield from _packed(records[half:], start + half)
