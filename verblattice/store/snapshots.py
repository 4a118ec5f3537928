"""Stored lattices, and other counts. They are always their snapshot ⊕ the tail of their log."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

from verblattice.records.element_counts import ElementChanges
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import Run
from verblattice.records.thresholds import Thresholds
from verblattice.store import log
from verblattice.store.tables import Cursors, delete_under, each_under
from verblattice.store.verb_state import Edition, VerbKey, VerbState

# A value needs a run of free pages, and short runs are easier to find again.
PIECE = 2**18 - 16
MIN_TAIL = 256
"""Fewer records are replayed faster than a snapshot is written."""


class Counts(Protocol):
    """What a method keeps for a verb. Its list depends on the records and thresholds alone."""

    @classmethod
    def empty(cls, expected_records: int, /) -> Self: ...
    @classmethod
    def load(cls, part: Callable[[int], list[memoryview]], thresholds: Thresholds) -> Self: ...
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
    """The head of their list, as it was last published."""


def start_for(
    kind: type[C],
    cursors: Cursors,
    key: VerbKey,
    state: VerbState,
    revision: int,
    kept: Loaded[C] | None = None,
) -> tuple[Loaded[C], Run]:
    """The nearest counts that are not past this revision, and the records that bring them to it.

    Those are `kept`, or else the snapshot, or else empty. Merging needs no transaction.
    """
    if kept is None or (kept.edition and kept.edition.revision > revision):
        if state.snapshot and state.snapshot.revision <= revision:
            kept = _load(kind, cursors, key, state.snapshot)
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


def save(cursors: Cursors, key: VerbKey, state: VerbState, loaded: Loaded[C]) -> None:
    """If a snapshot is due: when the tail has grown to a quarter of it."""
    if is_wasteful(loaded.counts):
        delete_under(cursors.snapshots, key.numbered())
        state.snapshot, state.tail = None, state.records
    elif state.tail >= max(MIN_TAIL, (loaded.counts.live - state.tail) // 4):
        delete_under(cursors.snapshots, key.numbered())
        for number, part in enumerate(loaded.counts.dump()):
            for piece, start in enumerate(range(0, len(part), PIECE)):
                cursors.snapshots.put(key.numbered(number, piece), part[start : start + PIECE])
        state.snapshot, state.tail = loaded.edition, 0


def _load(kind: type[C], cursors: Cursors, key: VerbKey, edition: Edition) -> Loaded[C]:
    def part(number: int) -> list[memoryview]:
        return [piece for _, piece in each_under(cursors.snapshots, key.numbered(number))]

    return Loaded(kind.load(part, edition.thresholds), edition)
