"""The logs: every record ever taken, from which each verb's lattice and list can be rebuilt.

A shard's chunks lie in the order of their arrival, and each names the one before it for the same
verb. Keys in verb order would cost a page written for every verb in every commit.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct

from verblattice.records.origins import ORIGIN
from verblattice.records.runs import NO_RECORDS, Run
from verblattice.store.shards import get_totals
from verblattice.store.tables import NUMBERED, Cursors
from verblattice.store.verb_state import NO_CHUNK, VerbKey, VerbState

_HEADER, _PREVIOUS = struct.Struct(">qqBI"), struct.Struct(">q")
HEADER = np.dtype([("previous", ">i8"), ("first", ">i8"), ("kind", "u1"), ("records", ">u4")])
"""The same, for many at once."""


class Header(Struct, gc=False):
    """What a chunk starts with. Its records' origins follow, and then their contents."""

    previous: int
    """The number of the verb's chunk before it."""
    first: int
    """The revision that the one before it reached."""
    kind: int
    records: int


def chunk(header: tuple[int, ...], *run: bytes | bytearray) -> bytes:
    return b"".join((_HEADER.pack(*header), *run))


def put_chunks(cursors: Cursors, shard: int, first: int, chunks: Iterable[bytes]) -> None:
    cursors.log.putmulti([(NUMBERED.pack(shard, n), one) for n, one in enumerate(chunks, first)])


def get_chunk(cursors: Cursors, shard: int, number: int) -> tuple[Header, Run]:
    """The run is of views, which last as long as the transaction."""
    chunk = cursors.log.get(NUMBERED.pack(shard, number))
    header = Header(*_HEADER.unpack_from(chunk))
    middle = _HEADER.size + header.records * ORIGIN.size
    return header, Run(chunk[_HEADER.size : middle], chunk[middle:])


def read(cursors: Cursors, key: VerbKey, state: VerbState, start: int, stop: int) -> Run:
    """The verb's records from revision `start` to `stop`."""
    if start >= stop:
        return NO_RECORDS
    runs, number, end = [], state.last_chunk, state.records
    while end > start and number != NO_CHUNK:
        header, run = get_chunk(cursors, key.shard, number)
        number, first = header.previous, header.first
        if start <= first and end <= stop:
            runs.append(run)
        elif first < stop:
            # Another store, with other commits, has published a revision inside this chunk.
            runs.append(run.cut(max(start - first, 0), stop - first))
        end = first
    return Run.joined(reversed(runs))


def each_chunk(cursors: Cursors, shard: int) -> Iterator[memoryview]:
    """As they are stored, in their order."""
    cursors.log.set_range(NUMBERED.pack(shard, 0))
    return islice(cursors.log.iternext(keys=False), get_totals(cursors, shard).chunks)


def chunk_owners(cursors: Cursors, shard: int, states: Sequence[VerbState]) -> list[int]:
    """For each of the shard's chunks, the place of its verb's state, or -1 if that is not given."""
    previous = [number for (number,) in map(_PREVIOUS.unpack_from, each_chunk(cursors, shard))]
    owners = [-1] * (len(previous) + 1)  # The last place is that of NO_CHUNK.
    for place, state in enumerate(states):
        owners[state.last_chunk] = place
    for number in reversed(range(len(previous))):
        owners[previous[number]] = owners[number]
    return owners[:-1]
