"""The logs: every record ever taken, from which all else in a store can be rebuilt.

A shard's chunks lie in the order of their arrival, and each names the one before it for the same
verb. Keys in verb order would cost a page written for every verb in every commit.
"""

import struct

import msgspec
from msgspec import Struct

from verblattice.records.batch import Batch, Example
from verblattice.store.heads import NO_CHUNK, Head, VerbKey, decode_head, encode_head
from verblattice.store.store import Cursors

_KEY = struct.Struct(">BQ")
# The verb's chunk before this one, its records before this one, and the number of the batch's
# first example. That last is a MessagePack integer, and readers get it along with the records.
_HEADER = struct.Struct(">qqBQ")
_UINT64 = 0xCF
_LINK_SIZE = 16


class ShardState(Struct):
    position: int = 0
    """The offset in the ledger of the next batch."""
    chunks: int = 0
    examples: int = 0


def get_shard(cursors: Cursors, shard: int) -> ShardState:
    packed = cursors.shards.get(bytes((shard,)))
    return ShardState() if packed is None else msgspec.msgpack.decode(packed, type=ShardState)


def put_shard(cursors: Cursors, shard: int, state: ShardState) -> None:
    cursors.shards.put(bytes((shard,)), msgspec.msgpack.encode(state))


def append(cursors: Cursors, batch: Batch) -> None:
    shard, state = batch.shard, get_shard(cursors, batch.shard)
    get_head, put_head, put_chunk = cursors.heads.get, cursors.heads.put, cursors.log.put
    for number, chunk in enumerate(batch.chunks, state.chunks):
        key = bytes((shard, chunk.kind)) + chunk.verb.encode()
        packed = get_head(key)
        head = Head() if packed is None else decode_head(packed)
        header = _HEADER.pack(head.last_chunk, head.records, _UINT64, state.examples)
        put_chunk(_KEY.pack(shard, number), header + chunk.packed)
        head.last_chunk = number
        head.records += chunk.records
        head.occurrences += chunk.occurrences
        put_head(key, encode_head(head))
    examples = enumerate(batch.examples, state.examples)
    cursors.examples.putmulti((_KEY.pack(shard, number), packed) for number, packed in examples)
    state.chunks += len(batch.chunks)
    state.examples += len(batch.examples)
    put_shard(cursors, shard, state)


def read(cursors: Cursors, key: VerbKey, head: Head, start: int, stop: int) -> bytes:
    """The verb's records from revision `start` to `stop`, each of which ends a chunk.

    They are MessagePack arrays. An integer among them is the base of the example numbers after it.
    """
    chunks, number, end = [], head.last_chunk, head.records
    while end > start and number != NO_CHUNK:
        chunk = cursors.log.get(_KEY.pack(key.shard, number))
        if end <= stop:
            chunks.append(chunk[_LINK_SIZE:])
        number, end, _, _ = _HEADER.unpack_from(chunk)
    return b"".join(reversed(chunks))


def get_example(cursors: Cursors, shard: int, number: int) -> Example:
    return msgspec.msgpack.decode(cursors.examples.get(_KEY.pack(shard, number)), type=Example)
