"""A shard's share of some input: what the ledger holds, and what the store appends."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

import msgspec
import zstandard
from msgspec import Struct

from verblattice.records.candidate import Candidate
from verblattice.records.document import Document, Withdrawal
from verblattice.records.file_progress import Note
from verblattice.records.notation import Slots
from verblattice.records.refusals import Refusals

LEDGER_VERSION = 2
BLOCK_BYTES = 20_000
"""Examples are compressed in blocks of about this size, which take 20 µs to open."""

Span = tuple[int, int]


class Kind(IntEnum):
    """The lists that are kept for a verb, each from a log of its own."""

    PVCC = 0
    VPC = 1
    TRANSLATION = 2

    @property
    def label(self) -> str:
        return self.name.lower()


POSSESSIVE, OTHER_DETERMINER = "POSS", "OTHER"


class Noun(Struct, array_like=True, gc=False):
    """How a filler is worded."""

    is_plural: bool
    is_plain: bool
    """False for a passive's subject, and for the noun that a relative clause describes."""
    determiner: str = ""
    """An article's lemma, `POSSESSIVE`, `OTHER_DETERMINER`, or nothing."""
    span: Span | None = None
    """The determiner's."""


class Highlight(Struct, array_like=True, gc=False):
    """Where one clause stands in a sentence's text."""

    verb: str
    slots: Slots
    verb_spans: list[Span]
    slot_spans: dict[str, list[Span]]
    """The words that name a slot, such as an adposition."""
    filler_spans: dict[str, Span]
    """The word that fills a slot, or that leaves it free."""
    is_passive: bool = False
    is_negated: bool = False
    nouns: dict[str, Noun] = {}
    lenders: dict[str, str] = {}
    """For each slot that a filler brings, as *care* does *of*, that filler's slot."""

    def form(self, text: str) -> str:
        """Its headword as it stands in the text, in small letters."""
        if len(self.verb_spans) == 1:
            return text[slice(*self.verb_spans[0])].lower()
        return " ".join(text[start:end] for start, end in sorted(set(self.verb_spans))).lower()


class Example(Struct, array_like=True, gc=False):
    text: str | None
    source: str | None
    highlights: list[Highlight] = []


decode_example = msgspec.msgpack.Decoder(Example).decode


class Block(Struct, array_like=True, gc=False):
    """Some examples in a row. In the words shard they are whole sentences, or aligned pairs."""

    size: int
    compressed: bytes

    def items(self) -> list[msgspec.Raw]:
        return _split(zstandard.decompress(self.compressed))


def in_blocks(items: Sequence[bytes]) -> Iterator[Block]:
    """Each item is MessagePack."""
    compress, start, size = zstandard.ZstdCompressor(level=1).compress, 0, 0
    for end, item in enumerate(items, 1):
        size += len(item)
        if size >= BLOCK_BYTES or end == len(items):
            array = msgspec.msgpack.encode(list(map(msgspec.Raw, items[start:end])))
            yield Block(end - start, compress(array))
            start, size = end, 0


_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode


class Chunk(Struct, array_like=True, gc=False):
    """New records for one log: each a clause's slots, evidence on a particle, or a pairing."""

    kind: Kind
    verb: str
    records: int
    contents: bytes
    forms: list[str] = []
    """How the verb is written in them."""


class Text(Struct, array_like=True):
    """What the words shard knows of a piece."""

    document: Document
    topic: str
    """The kind of record that it came as."""
    rules: int | None
    """The digest of the rules that read it. None if it has no trees to read again."""
    sentences: int = 0
    """So many of the batch's examples are its own."""
    clauses: int = 0


class Piece(Struct, array_like=True, gc=False):
    """Some records of one document that came together, and can only be withdrawn together."""

    key: bytes
    generation: int
    number: int
    """How origins name it: within a batch or, once it is stored, within its shard."""
    kind: Kind = Kind.PVCC
    verbs: list[str] = []
    """Those of this shard that it gave records to."""
    text: Text | None = None


class Batch(Struct, array_like=True, gc=False):
    version: int
    shard: int
    received: float
    """When its oldest record came in, in Unix time."""
    pieces: list[Piece] = []
    chunks: list[Chunk] = []
    origins: bytes = b""
    """Of the chunks' records in turn or, in the words shard, of the examples."""
    examples: list[Block] = []
    withdrawals: list[Withdrawal] = []
    # The rest is for the words shard alone.
    postings: dict[str, bytes] = {}
    """Of its examples, numbered from 0."""
    candidates: list[Candidate] = []
    refusals: list[Refusals] = []
    notes: list[Note] = []
    """What `send` booked, so that a store can carry it to another deployment."""
    confirmed: dict[bytes, int] = {}
    """Pieces that newer rules read no differently, each with the digest of those rules."""
