"""Reading what format 1 wrote. It all becomes one document, whose records count as they did."""

import io
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

import msgpack
import msgspec
from msgspec import Struct

from verblattice.records.batch import (
    LEDGER_VERSION,
    Batch,
    Chunk,
    Kind,
    Piece,
    Text,
    decode_example,
    in_blocks,
)
from verblattice.records.candidate import Candidate, decode_words
from verblattice.records.document import DOCUMENT_KEY, FORMAT_1, PIECE_KEY, Document, document_key
from verblattice.records.origins import (
    ALWAYS,
    NO_EXAMPLE,
    NO_MARK,
    ORIGIN,
    SMALL_DIGEST,
    use_mark,
    words_digest,
)
from verblattice.records.postings import postings_of

KEY = document_key(FORMAT_1) + bytes(PIECE_KEY - DOCUMENT_KEY)
GENERATION = 1
NUMBER = 0
"""A shard of verbs has all of it as one piece, with this number. So a store that was migrated and
one that is rebuilt from the ledger log the same withdrawals, and agree on every revision."""

_encode = msgspec.msgpack.Encoder().encode


class _Chunk(Struct, array_like=True):
    kind: Kind
    verb: str
    records: int
    occurrences: int
    packed: bytes


class _Batch(Struct, array_like=True):
    version: int
    shard: int
    received: float
    chunks: list[_Chunk]
    examples: list[bytes]
    candidates: list[Candidate] = []


def read_batch(value: bytes, words_shard: int) -> Batch:
    """One of the ledger's."""
    old = msgspec.msgpack.decode(value, type=_Batch)
    if old.shard == words_shard:
        batch = words_batch(old.shard, old.received, old.examples)
        batch.candidates = old.candidates
        return batch
    digest_of = list(map(sentence_digest, old.examples)).__getitem__
    runs = [read_records(c.kind, c.verb, c.packed, digest_of) for c in old.chunks]
    chunks = [
        Chunk(chunk.kind, chunk.verb, chunk.records, contents)
        for chunk, (_, contents) in zip(old.chunks, runs, strict=True)
    ]
    clauses = sum(chunk.occurrences for chunk in old.chunks if chunk.kind == Kind.PVCC)
    pieces, origins = [piece(old.received, clauses=clauses)], b"".join(run[0] for run in runs)
    blocks = list(in_blocks(old.examples))
    return Batch(LEDGER_VERSION, old.shard, old.received, pieces, chunks, origins, blocks)


def words_batch(shard: int, received: float, sentences: list[bytes]) -> Batch:
    indexed = [
        (words_digest("".join(w.forms)), set(w.content())) for w in map(decode_words, sentences)
    ]
    origins = b"".join(
        ORIGIN.pack(digest, NUMBER, NO_EXAMPLE, 1, ALWAYS, digest & SMALL_DIGEST)
        for digest, _ in indexed
    )
    pieces = [piece(received, sentences=len(sentences))] if sentences else []
    blocks, postings = list(in_blocks(sentences)), postings_of(indexed)
    return Batch(LEDGER_VERSION, shard, received, pieces, [], origins, blocks, postings=postings)


def document(received: float) -> Document:
    return Document(FORMAT_1, None, datetime.fromtimestamp(received, UTC).date().isoformat(), {})


def piece(received: float, sentences: int = 0, clauses: int = 0) -> Piece:
    """Each shard describes its own share, since format 1 told the words shard of no clauses."""
    text = Text(document(received), "sentences", None, sentences, clauses)
    return Piece(KEY, GENERATION, NUMBER, text=text)


def sentence_digest(example: bytes) -> int:
    """By its text, as its words lie in another shard. `NO_MARK` for a ready-made clause's."""
    found = decode_example(example)
    return words_digest(found.text) if found.text and found.highlights else NO_MARK


def read_records(
    kind: Kind, verb: str, packed: bytes, digest_of: Callable[[int], int]
) -> tuple[bytes, bytes]:
    """Their origins, and their contents."""
    origins, contents = [], []
    for example, records in groupby(_records(kind, packed), lambda record: record[0]):
        digest = NO_MARK if example == NO_EXAMPLE else digest_of(example)
        for nth, (_, count, content) in enumerate(records):
            mark = digest and use_mark(digest, verb, nth)
            origins.append(ORIGIN.pack(mark, NUMBER, example, count, ALWAYS, 0))
            contents.append(_encode(content))
    return b"".join(origins), b"".join(contents)


def _records(kind: Kind, packed: bytes) -> Iterator[tuple[int, int, Any]]:
    """Each with its example and count. An integer among them is the base of example numbers."""
    base = 0
    for item in msgpack.Unpacker(io.BytesIO(packed), max_buffer_size=0):
        if isinstance(item, int):
            base = item
        elif kind == Kind.PVCC:
            slots, count, example = item
            yield NO_EXAMPLE if example is None else base + example, count, slots
        else:
            yield NO_EXAMPLE, item[1], item
