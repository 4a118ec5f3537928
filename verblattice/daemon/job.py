"""Bringing one verb's list up to date."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol

from verblattice.lattice.thresholds import Thresholds
from verblattice.particles.counting import ParticleCounts
from verblattice.records.batch import Kind
from verblattice.records.limits import TooLargeError
from verblattice.records.published import TOP, VerbList, ranked
from verblattice.records.rows import Row, Rows
from verblattice.store import lists, log, snapshots
from verblattice.store.heads import Edition, Head, VerbKey, put_head
from verblattice.store.news import Change
from verblattice.store.store import Cursors


class State(Protocol):
    """What a method keeps for a verb. Its list depends on the records and thresholds alone."""

    @classmethod
    def empty(cls, expected_records: int, /) -> "State": ...
    @classmethod
    def load(cls, part: Callable[[int], list[memoryview]], thresholds: Thresholds) -> "State": ...
    def dump(self) -> list[memoryview]: ...
    def merge(self, records: bytes, max_size: int, /) -> None: ...
    def rank(self, thresholds: Thresholds) -> Rows: ...
    def rows(self, top: int | None = None) -> Rows: ...
    def trim(self) -> None: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def size(self) -> int: ...
    @property
    def listed(self) -> int: ...


@cache
def _state_type(kind: Kind) -> type[State]:
    if kind == Kind.VPC:
        return ParticleCounts
    from verblattice.lattice.lattice import Lattice  # It loads the compiler, which is slow.

    return Lattice


@dataclass(slots=True)
class Loaded:
    state: State
    edition: Edition | None
    top: list[Row] | None = None


@dataclass(slots=True)
class Update:
    """What subscribers must be told of one verb."""

    key: VerbKey
    edition: Edition
    message: VerbList[Any]
    changes: list[Row]


def load(cursors: Cursors, key: VerbKey, head: Head, not_past: int) -> Loaded:
    """The snapshot, if there is one at or before this revision."""
    state_type = _state_type(key.kind)
    if head.snapshot and head.snapshot.revision <= not_past:
        part = partial(snapshots.read, cursors, key)
        return Loaded(state_type.load(part, head.snapshot.thresholds), head.snapshot)
    return Loaded(state_type.empty(head.records), None)


class Job:
    """Works out the changes from the edition that readers hold, `since`, to the newest.

    Only `run` may be called away from the thread that holds the store.
    """

    def __init__(
        self, cursors: Cursors, key: VerbKey, head: Head, since: Edition | None, kept: Loaded | None
    ) -> None:
        self.key, self.head, self.since = key, head, since
        start = since.revision if since else 0
        self.weight = head.records - start
        """About how many records' worth it reads from the store."""
        if kept is None or (kept.edition and kept.edition.revision > start):
            self.weight = head.records
            kept = load(cursors, key, head, start)
        self.loaded = kept
        loaded = kept.edition.revision if kept.edition else 0
        self._known = log.read(cursors, key, head, loaded, start) if loaded < start else b""
        self._new = log.read(cursors, key, head, start, head.records)
        self.records = head.records - loaded
        self.changes: Rows | None = None
        """Stays None for a verb that has outgrown its limit."""
        self.gain = 0
        self.merge_seconds = 0.0

    def run(self, thresholds: Thresholds, max_size: int) -> None:
        loaded, state = self.loaded, self.loaded.state
        try:
            if self.since and loaded.edition != self.since:
                state.merge(self._known, max_size)
                state.rank(self.since.thresholds)
                loaded.top = None
            started = time.perf_counter()
            state.merge(self._new, max_size)
            self.merge_seconds = time.perf_counter() - started
            listed = state.listed
            self.changes = state.rank(thresholds)
            self.gain = state.listed - listed
            loaded.edition = Edition(self.head.records, thresholds)
        except TooLargeError:
            self.head.suspended_at = max_size
        self._known = self._new = b""

    def update(self) -> Update | None:
        loaded, (_, kind, verb) = self.loaded, self.key
        if not (self.changes and self.changes.count and loaded.edition):
            return None
        changes = self.changes.unpack()
        candidates = {row.key: row for row in loaded.top or ()}
        if loaded.top is None or any(not r.frequency and r.key in candidates for r in changes):
            candidates = {row.key: row for row in loaded.state.rows(TOP).unpack()}
        else:
            # No frequency falls, so an unchanged row can rise only when one above it leaves.
            candidates.update((row.key, row) for row in changes if row.frequency)
        best = ranked(kind, verb, candidates.values(), TOP)
        loaded.top, top = [row for row, _ in best], [record for _, record in best]
        message = VerbList(verb, loaded.edition.revision, loaded.state.listed, top)
        return Update(self.key, loaded.edition, message, changes)

    def news(self) -> Change:
        changed, head = self.changes.count if self.changes else 0, self.head
        return Change(
            time.time(), self.key.kind.label, self.key.verb, head.records, changed, head.listed
        )

    def save(self, cursors: Cursors) -> None:
        key, head, state, edition = self.key, self.head, self.loaded.state, self.loaded.edition
        if self.changes is not None:
            head.listed, head.size, head.suspended_at = state.listed, state.size, 0
            follows = self.since == head.ranked
            if follows and not lists.is_due_for_rewrite(head, self.changes):
                lists.append(cursors, key, head, self.changes)
            else:
                lists.rewrite(cursors, key, head, state.rows())
            if self.changes.count or not follows:
                head.changed = edition if self.changes.count else self.since
            head.ranked = edition
            if snapshots.is_due(head):
                snapshots.write(cursors, key, state.dump())
                head.snapshot = edition
        put_head(cursors, key, head)
