"""The logs: every record ever taken, from which all else in a store can be rebuilt.

A shard's chunks lie in the order of their arrival, and each names the one before it for the same
verb. Keys in verb order would cost a page written for every verb in every commit.
"""

import io
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import msgpack
import msgspec
from msgspec import Struct

from verblattice.records.batch import Batch, Chunk, Kind
from verblattice.store import words
from verblattice.store.store import Cursors
from verblattice.store.verb_state import (
    NO_CHUNK,
    VerbKey,
    VerbState,
    decode_state,
    each_state,
    encode_state,
)

_KEY = struct.Struct(">BQ")
# A chunk starts with the number of the verb's chunk before it, the revision that one reached, and
# its kind.
_LINK = struct.Struct(">qqB")


class ShardState(Struct):
    position: int = 0
    """The offset in the ledger of the next batch."""
    chunks: int = 0
    examples: int = 0
    clauses: int = 0


def get_shard(cursors: Cursors, shard: int) -> ShardState:
    packed = cursors.shards.get(bytes((shard,)))
    return ShardState() if packed is None else msgspec.msgpack.decode(packed, type=ShardState)


def put_shard(cursors: Cursors, shard: int, totals: ShardState) -> None:
    cursors.shards.put(bytes((shard,)), msgspec.msgpack.encode(totals))


def append(cursors: Cursors, batches: Iterable[Batch]) -> None:
    by_shard = defaultdict(list)
    for batch in batches:
        by_shard[batch.shard].append(batch)
    for shard, its_batches in by_shard.items():
        totals = get_shard(cursors, shard)
        if not any(batch.chunks for batch in its_batches):  # It is the words shard.
            words.index(
                cursors, (s for batch in its_batches for s in batch.examples), totals.examples
            )
        _append_chunks(cursors, shard, totals, _with_examples(cursors, shard, totals, its_batches))
        put_shard(cursors, shard, totals)


def _with_examples(
    cursors: Cursors, shard: int, totals: ShardState, batches: list[Batch]
) -> dict[tuple[Kind, str], Chunk]:
    """Store the batches' examples, and join their chunks into one for each log."""
    joined: dict[tuple[Kind, str], Chunk] = {}
    for batch in batches:
        base = msgspec.msgpack.encode(totals.examples) if batch.examples else b""
        examples = enumerate(batch.examples, totals.examples)
        cursors.examples.putmulti((_KEY.pack(shard, number), packed) for number, packed in examples)
        totals.examples += len(batch.examples)
        for chunk in batch.chunks:
            if whole := joined.get(key := (chunk.kind, chunk.verb)):
                whole.records += chunk.records
                whole.occurrences += chunk.occurrences
                whole.packed += base + chunk.packed
            else:
                packed = bytearray(base + chunk.packed)
                joined[key] = Chunk(*key, chunk.records, chunk.occurrences, packed)  # type: ignore[arg-type]
    return joined


def _append_chunks(
    cursors: Cursors, shard: int, totals: ShardState, chunks: dict[tuple[Kind, str], Chunk]
) -> None:
    get_state, put_state, put_chunk = cursors.heads.get, cursors.heads.put, cursors.log.put
    for number, chunk in enumerate(chunks.values(), totals.chunks):
        key = bytes((shard, chunk.kind)) + chunk.verb.encode()
        packed = get_state(key)
        state = VerbState() if packed is None else decode_state(packed)
        put_chunk(
            _KEY.pack(shard, number),
            _LINK.pack(state.last_chunk, state.records, chunk.kind) + chunk.packed,
        )
        state.last_chunk = number
        state.records += chunk.records
        state.occurrences += chunk.occurrences
        put_state(key, encode_state(state))
    totals.chunks += len(chunks)
    totals.clauses += sum(chunk.occurrences for chunk in chunks.values() if chunk.kind == Kind.PVCC)


def read(cursors: Cursors, key: VerbKey, state: VerbState, start: int, stop: int) -> bytes:
    """The verb's records from revision `start` to `stop`.

    They are MessagePack arrays. An integer among them is the base of the example numbers after it.
    """
    chunks, number, end = [], state.last_chunk, state.records
    while end > start:
        chunk = cursors.log.get(_KEY.pack(key.shard, number))
        number, first, _ = _LINK.unpack_from(chunk)
        if start <= first and end <= stop:
            chunks.append(chunk[_LINK.size :])
        elif first < stop:
            # Another store, with other commits, has published a revision inside this chunk.
            chunks.append(_cut(chunk[_LINK.size :], start - first, stop - first))
        end = first
    return b"".join(reversed(chunks))


def latest_clauses(cursors: Cursors, shard: int, size: int) -> bytes:
    """Of any verb: whole chunks, until they come to `size` bytes."""
    chunks, number = [], get_shard(cursors, shard).chunks
    while size > 0 and (number := number - 1) >= 0:
        chunk = cursors.log.get(_KEY.pack(shard, number))
        if _LINK.unpack_from(chunk)[-1] == Kind.PVCC:
            chunks.append(chunk[_LINK.size :])
            size -= len(chunk)
    return b"".join(chunks)


def records(packed: bytes) -> Iterator[tuple[int, list[Any]]]:
    """What `read` gave, as lists, each with the base of its example number."""
    base = 0
    for item in msgpack.Unpacker(io.BytesIO(packed), max_buffer_size=0):
        if isinstance(item, int):
            base = item
        else:
            yield base, item


def _cut(packed: bytes, start: int, stop: int) -> bytes:
    kept = islice(records(packed), max(start, 0), stop)
    return b"".join(msgpack.packb(base) + msgpack.packb(record) for base, record in kept)


def chunk_owners(cursors: Cursors, shard: int) -> list[VerbKey]:
    """Whose each of the shard's chunks is, in their order."""
    owners = {}
    for key, state in (pair for kind in Kind for pair in each_state(cursors, shard, kind)):
        number = state.last_chunk
        while number != NO_CHUNK:
            owners[number] = key
            number, _, _ = _LINK.unpack_from(cursors.log.get(_KEY.pack(shard, number)))
    return [owners[number] for number in range(len(owners))]


def chunk(cursors: Cursors, shard: int, number: int) -> bytes:
    return bytes(cursors.log.get(_KEY.pack(shard, number))[_LINK.size :])


def packed_example(cursors: Cursors, shard: int, number: int) -> bytes:
    return bytes(cursors.examples.get(_KEY.pack(shard, number)))
