"""Stored lattices. A lattice is its snapshot ⊕ the tail of its log."""

from collections.abc import Sequence

from verblattice.store.store import Cursors
from verblattice.store.verb_state import VerbKey, VerbState, delete_under, each_under

# A value needs a run of free pages, and short runs are easier to find again.
PIECE = 2**18 - 16
MIN_TAIL = 256
"""Fewer records are replayed faster than a snapshot is written."""


def is_due(state: VerbState) -> bool:
    stored = state.snapshot.revision if state.snapshot else 0
    return state.records - stored >= max(MIN_TAIL, stored // 4)


def read(cursors: Cursors, key: VerbKey, part: int) -> list[memoryview]:
    """Its pieces, as views that last as long as the transaction."""
    return [piece for _, piece in each_under(cursors.snapshots, key.numbered(part))]


def write(cursors: Cursors, key: VerbKey, parts: Sequence[memoryview]) -> None:
    delete_under(cursors.snapshots, key.numbered())
    for number, part in enumerate(parts):
        for piece, start in enumerate(range(0, len(part), PIECE)):
            cursors.snapshots.put(key.numbered(number, piece), part[start : start + PIECE])
