"""Stored lattices, and other counts. They are always their snapshot ⊕ the tail of their log."""

from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

import msgspec

from verblattice.records.element_counts import ElementChanges
from verblattice.records.parts import Part, Parts
from verblattice.records.published import TOP, leading
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import Run
from verblattice.records.thresholds import Thresholds
from verblattice.store import log
from verblattice.store.lending import Lender, padded, unpadded
from verblattice.store.tables import Cursors, delete_under, each_under
from verblattice.store.verb_state import Edition, VerbKey, VerbState

# A value needs a run of free pages, and short runs are easier to find again.
PIECE = 2**18
MIN_TAIL = 256
"""Fewer records are replayed faster than a snapshot is written."""
COPYING_SHARE = 200
"""One new record in so many changes most pages, and copying them at once is then quicker."""
TOP_PART = 255


class Counts(Protocol):
    """What a method keeps for a verb. Its list depends on the records and thresholds alone."""

    @classmethod
    def empty(cls, expected_records: int, /) -> Self: ...
    @classmethod
    def load(cls, part: Parts, thresholds: Thresholds) -> Self: ...
    def dump(self) -> list[memoryview]: ...
    def merge(self, run: Run, max_size: int = ..., /) -> None: ...
    def merge_for_index(self, run: Run, max_size: int = ..., /) -> ElementChanges | None: ...
    def rank(self, thresholds: Thresholds) -> Rows: ...
    def rows(self, top: int | None = None) -> Rows: ...
    def trim(self) -> None: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def size(self) -> int: ...
    @property
    def listed(self) -> int: ...
    @property
    def occurrences(self) -> int:
        """The sum of the counts of the records that count."""

    @property
    def live(self) -> int:
        """The records that it holds and that are not withdrawn."""

    @property
    def withdrawn(self) -> int:
        """The records that still take room in it, though they are withdrawn."""


C = TypeVar("C", bound=Counts)


@dataclass(slots=True)
class Loaded(Generic[C]):
    counts: C
    edition: Edition | None
    """What they were last ranked for."""
    top: list[Row] | None = None
    """Enough of their list to hold its head, if that is known."""
    is_borrowed: bool = False
    """Whether they may lie in their snapshot's pages."""
    is_spent: bool = False
    """Whether they must not be used again."""

    def follow(self, changes: Rows) -> None:
        """Keep `top` true. A row that is not in it can enter only by changing, or if one falls."""
        if self.top is None or not changes.count:
            return
        rows, changed = {row.key: row for row in self.top}, changes.unpack()
        if any(row.frequency < rows.get(row.key, row).frequency for row in changed):
            self.top = None
        else:
            rows.update((row.key, row) for row in changed if row.frequency)
            self.top = leading(rows.values(), TOP)


def start_for(
    kind: type[C],
    cursors: Cursors,
    key: VerbKey,
    state: VerbState,
    revision: int,
    kept: Loaded[C] | None = None,
    lender: Lender | None = None,
) -> tuple[Loaded[C], Run]:
    """The nearest counts that are not past this revision, and the records that bring them to it.

    Those are `kept`, or else the snapshot, or else empty. Merging needs no transaction.
    """
    if kept is None or (kept.edition and kept.edition.revision > revision):
        if state.snapshot and state.snapshot.revision <= revision:
            is_near = (state.records - state.snapshot.revision) * COPYING_SHARE < state.records
            kept = _load(kind, cursors, key, state.snapshot, lender if is_near else None)
        else:
            kept = Loaded(kind.empty(state.records), None)
    start = kept.edition.revision if kept.edition else 0
    return kept, log.read(cursors, key, state, start, revision)


def current(kind: type[C], cursors: Cursors, key: VerbKey, state: VerbState) -> C:
    """The counts of all the verb's records. They are not ranked."""
    loaded, tail = start_for(kind, cursors, key, state, state.records)
    loaded.counts.merge(tail)
    return loaded.counts


def element_changes(
    cursors: Cursors, key: VerbKey, state: VerbState, start: int, stop: int
) -> ElementChanges:
    """What a verb's records between these revisions do to the element index."""
    from verblattice.lattice.lattice import Clauses  # It loads the compiler, which is slow.

    loaded, tail = start_for(Clauses, cursors, key, state, start)
    loaded.counts.merge(tail)
    return loaded.counts.merge_for_index(log.read(cursors, key, state, start, stop))


def is_wasteful(counts: Counts) -> bool:
    """Whether they had better be built anew from the log, which leaves withdrawn records out."""
    return counts.withdrawn > counts.live


def save(cursors: Cursors, key: VerbKey, state: VerbState, loaded: Loaded[C]) -> int:
    """If a snapshot is due: when the tail has grown to a quarter of it. Returns its size."""
    if is_wasteful(loaded.counts):
        delete_under(cursors.snapshots, key.numbered())
        state.snapshot, state.tail, loaded.is_spent = None, state.records, True
    elif state.tail >= max(MIN_TAIL, (loaded.counts.live - state.tail) // 4):
        delete_under(cursors.snapshots, key.numbered())
        top = memoryview(msgspec.msgpack.encode(top_of(loaded.counts)))
        for number, part in (*enumerate(loaded.counts.dump()), (TOP_PART, top)):
            for piece, value in enumerate(padded(part, PIECE)):
                cursors.snapshots.put(key.numbered(number, piece), value)
        state.snapshot, state.tail, loaded.is_spent = loaded.edition, 0, loaded.is_borrowed
        return loaded.counts.nbytes
    return 0


def top_of(counts: Counts) -> list[Row]:
    return leading(counts.rows(TOP).unpack(), TOP)


def parts(cursors: Cursors, key: VerbKey, lender: Lender | None = None) -> Parts:
    def part(number: int) -> Part:
        pieces = [unpadded(one) for _, one in each_under(cursors.snapshots, key.numbered(number))]
        return lender.part(pieces) if lender else Part(pieces)

    return part


def _load(
    kind: type[C], cursors: Cursors, key: VerbKey, edition: Edition, lender: Lender | None
) -> Loaded[C]:
    top = msgspec.msgpack.decode(parts(cursors, key)(TOP_PART).joined(), type=list[Row])
    counts = kind.load(parts(cursors, key, lender), edition.thresholds)
    return Loaded(counts, edition, top, is_borrowed=bool(lender))
