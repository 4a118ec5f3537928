"""The logs: every record ever taken, from which each verb's lattice and list can be rebuilt.

A shard's chunks lie in the order of their arrival, and each names the one before it for the same
verb. Keys in verb order would cost a page written for every verb in every commit.
"""

import struct
from collections.abc import Iterator

from msgspec import Struct

from verblattice.records.batch import Kind
from verblattice.records.origins import ORIGIN
from verblattice.records.runs import NO_RECORDS, Run
from verblattice.store.shards import get_totals
from verblattice.store.tables import NUMBERED, Cursors
from verblattice.store.verb_state import NO_CHUNK, VerbKey, VerbState, each_state

_HEADER = struct.Struct(">qqBI")


class Header(Struct, gc=False):
    """What a chunk starts with. Its records' origins follow, and then their contents."""

    previous: int
    """The number of the verb's chunk before it."""
    first: int
    """The revision that the one before it reached."""
    kind: int
    records: int


def put_chunk(
    cursors: Cursors, shard: int, number: int, header: tuple[int, ...], *run: bytes | bytearray
) -> None:
    cursors.log.put(NUMBERED.pack(shard, number), b"".join((_HEADER.pack(*header), *run)))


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


def latest_clauses(cursors: Cursors, shard: int) -> Iterator[Run]:
    """Of any verb: whole chunks, the newest first."""
    for number in reversed(range(get_totals(cursors, shard).chunks)):
        header, run = get_chunk(cursors, shard, number)
        if header.kind == Kind.PVCC:
            yield run


def chunk_owners(cursors: Cursors, shard: int) -> list[VerbKey]:
    """Whose each of the shard's chunks is, in their order."""
    owners = {}
    for key, state in (pair for kind in Kind for pair in each_state(cursors, shard, kind)):
        number = state.last_chunk
        while number != NO_CHUNK:
            owners[number] = key
            number = get_chunk(cursors, shard, number)[0].previous
    return [owners[number] for number in range(len(owners))]
