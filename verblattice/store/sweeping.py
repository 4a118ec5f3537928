"""Reading all of a shard's logs in order of the verbs, at the speed of a scan."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verblattice.lattice.slicing import joined_slices
from verblattice.records.batch import Kind
from verblattice.records.origins import ORIGIN
from verblattice.records.runs import Run
from verblattice.store import log
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import VerbKey, each_state

Numbers = NDArray[np.int64]

BATCH_RECORDS = 100_000
SWEEP_RECORDS = 3_000_000
"""About so many are picked out in one scan."""


class Logs(NamedTuple):
    """Those of some verbs, one after the other."""

    keys: list[VerbKey]
    read: Callable[[], tuple[Run, Numbers]]
    """Their records, and the place of each one's verb. It needs no transaction."""


def all_logs(cursors: Cursors, shard: int, kind: Kind) -> Iterator[Logs]:
    verbs = list(each_state(cursors, shard, kind))
    owners = np.array(log.chunk_owners(cursors, shard, [state for _, state in verbs]), np.int64)
    sizes = np.array([state.records for _, state in verbs], np.int64)
    for first, last in _groups(sizes, SWEEP_RECORDS):
        is_wanted, copy = (first <= owners) & (owners < last), io.BytesIO()
        wanted = compress(log.each_chunk(cursors, shard), is_wanted.tolist())
        ends = np.append(0, np.fromiter(map(copy.write, wanted), np.int64).cumsum())
        order = (own := owners[is_wanted]).argsort(kind="stable")
        chunks, places = copy.getvalue(), own[order] - first
        for start, stop in _groups(sizes[first:last], BATCH_RECORDS):
            some = slice(*places.searchsorted((start, stop)))
            read = partial(
                _taken_apart, chunks, ends[order[some]], ends[order[some] + 1], places[some] - start
            )
            yield Logs([key for key, _ in verbs[first + start : first + stop]], read)


def one_log(key: VerbKey, run: Run) -> Logs:
    return Logs([key], lambda: (run, np.zeros(run.size, np.int64)))


def _taken_apart(
    chunks: bytes, starts: Numbers, stops: Numbers, verbs: Numbers
) -> tuple[Run, Numbers]:
    origins = starts + log.HEADER.itemsize
    headers = np.frombuffer(joined_slices(chunks, starts, origins), log.HEADER)
    records = headers["records"].astype(np.int64)
    contents = origins + records * ORIGIN.size
    run = Run(joined_slices(chunks, origins, contents), joined_slices(chunks, contents, stops))
    return run, verbs.repeat(records)


def _groups(sizes: Numbers, size: int) -> Iterator[tuple[int, int]]:
    """Where groups start and stop that each add up to about this size."""
    starts = np.flatnonzero(np.diff((sizes.cumsum() - sizes) // size, prepend=-1))
    return pairwise([*starts.tolist(), len(sizes)])
