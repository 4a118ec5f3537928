"""The flat arrays that hold one verb's lattice.

The lattice is condensed. A vertex is spelt one way, filled slots before free ones, so the vertices
form a trie. A vertex that one clause alone holds is only an edge that points to that clause: the
part of the double cube beyond it is implied. Walks never go there, and every f stays exact.
A vertex that has once been shared stays real, even if withdrawals bring its f down to 0.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from verblattice.lattice.compiling import inlined
from verblattice.records.limits import MAX_SLOTS
from verblattice.records.origins import ORIGIN, Origin

Table = NDArray[Any]

# numba compiles a function anew for each width of integer, and each plain constant, that it is
# given. So what comes from a table is widened, and constants are typed.
wide = cast(Callable[[Any], int], np.int64)
NONE = wide(-1)
ROOT = 0


def columns(**types: str) -> np.dtype[Any]:
    return np.dtype([(name, f"<{kind}") for name, kind in types.items()], align=True)


# How many rows of each table are in use, and the lattice's other single numbers.
USED = columns(
    **dict.fromkeys(("text", "elements", "slots", "clauses", "vertices", "edges"), "i8"),
    **dict.fromkeys(("watches", "queue", "marks", "listed"), "i8"),
    occurrences="i8",  # The sum of the counts of the clauses that count.
    live="i8",  # The clauses that are held, whether they count or not.
    withdrawn="i8",  # Those that are only waste.
    has_fallen="i8",  # Whether any f has, since the last ranking.
)
# A free slot, or a filler in a slot. Its name ends at `end` in `text`, as MessagePack.
ELEMENT = columns(end="i4", slot="i4")
# `element` is the slot when free. `initials` are its name's first bytes, to sort by.
SLOT = columns(initials="u8", element="i4")
# `step` is where a walk goes from here; `inflow` counts the walked vertices that step to it.
VERTEX = columns(
    frequency="i8",
    parent="i4",
    element="i4",
    step="i4",
    inflow="i4",
    first_watch="i4",
    flags="u2",
    length="u1",
    fillers="u1",
)
# `child` is a vertex, a pointer to a clause's cell, or VACANT: the root is nobody's child. Either
# of the first two tells the edge's element.
EDGE = columns(parent="i4", child="i4")
VACANT = ROOT
FULL_LOAD = 0.8
WATCH = columns(watcher="i4", next="i4")
# The clauses that have come to count, and with a count below 0 those that have stopped. The first
# row's `clause` is their number. In an empty journal nothing is noted.
JOURNAL = columns(clause="i4", count="i4")

# A clause is a run of cells in `clauses`: its origin, its size, and its elements. The size is
# stored as -1 - size, so that it can be found from any of the elements. COUNT is above 0 while the
# clause counts, below 0 while another of its mark does, and 0 once it is withdrawn.
MARK, MARK_HIGH = 0, 1
PIECE, EXAMPLE, COUNT, ANALYSIS, CITATION = (
    1 + Origin._fields.index(name) for name in ("piece", "example", "count", "analysis", "citation")
)
ORIGIN_CELLS = SIZE = ORIGIN.size // 4
FIRST_ELEMENT = SIZE + 1
LEAVING = -1
"""The PIECE of a clause that is being withdrawn."""

# A vertex's flags. `ranking.py` says what holds of them.
BELOW_TOP = np.uint16(1)  # Some clause that holds it is longer.
CHANGED = np.uint16(2)  # Its f has changed since the last ranking.
QUEUED = np.uint16(4)  # It is in `queue`.
START = np.uint16(8)  # A walk starts here.
STAYS = np.uint16(16)  # Its step is a stay.
UNDECIDED = np.uint16(32)  # Its step is under review, and passes no inflow on meanwhile.
LISTED = np.uint16(64)  # It is a pVCC.
WATCHES_BARE = np.uint16(128)  # It watches the lower neighbour that lacks its only filler.
WATCHES_REST = np.uint16(256)  # It watches its other lower neighbours.
FALLEN = np.uint16(512)  # It has lost a clause since the last ranking, so BELOW_TOP is in doubt.

# Rows of `scratch`.
CANDIDATES, INHERITED, SPELLING, PREFIXES, LOWER, RIVAL = range(6)
SCRATCH_SHAPE = (6, 2 * MAX_SLOTS)


class Tables(NamedTuple):
    used: Table
    text: Table
    elements: Table
    element_index: Table
    slots: Table
    clauses: Table
    mark_index: Table
    """For each mark, one more than the place of the clause that counts, or that last did."""
    vertices: Table
    edges: Table
    watches: Table
    queue: Table
    """The vertices that the next ranking must look at. It needs a row for each vertex."""
    scratch: Table


@inlined
def has(t: Tables, vertex: int, flag: np.uint16) -> bool:
    return bool(t.vertices[vertex].flags & flag)


@inlined
def put(t: Tables, vertex: int, flag: np.uint16, value: bool) -> None:
    row = t.vertices[vertex]
    row.flags = row.flags | flag if value else row.flags & ~flag


@inlined
def enqueue(t: Tables, vertex: int) -> None:
    row = t.vertices[vertex]
    if not row.flags & QUEUED:
        row.flags |= QUEUED
        t.queue[t.used[0].queue] = vertex
        t.used[0].queue += 1


@inlined
def bucket(key: Any, buckets: int) -> int:
    """Fibonacci hashing, scaled to a table of any size."""
    mixed = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
    return wide((mixed * np.uint64(buckets)) >> np.uint64(32))


@inlined
def is_crowded(entries: int, buckets: int) -> bool:
    return entries > buckets * FULL_LOAD
