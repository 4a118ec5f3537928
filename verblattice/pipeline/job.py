"""Bringing one verb's list up to date."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol

from verblattice.particles.counting import ParticleCounts
from verblattice.records.batch import Kind
from verblattice.records.limits import TooLargeError
from verblattice.records.published import TOP, VerbList, ranked
from verblattice.records.rows import Row, Rows
from verblattice.records.thresholds import Thresholds
from verblattice.store import lists, log, snapshots
from verblattice.store.recent_changes import Change
from verblattice.store.store import Cursors
from verblattice.store.verb_state import Edition, VerbKey, VerbState, put_state


class Counts(Protocol):
    """What a method keeps for a verb. Its list depends on the records and thresholds alone."""

    @classmethod
    def empty(cls, expected_records: int, /) -> "Counts": ...
    @classmethod
    def load(cls, part: Callable[[int], list[memoryview]], thresholds: Thresholds) -> "Counts": ...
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
def _counts_type(kind: Kind) -> type[Counts]:
    if kind == Kind.VPC:
        return ParticleCounts
    from verblattice.lattice.lattice import Lattice  # It loads the compiler, which is slow.

    return Lattice


@dataclass(slots=True)
class Loaded:
    counts: Counts
    edition: Edition | None
    top: list[Row] | None = None


@dataclass(slots=True)
class Update:
    """What subscribers must be told of one verb."""

    key: VerbKey
    edition: Edition
    message: VerbList[Any]
    changes: list[Row]


def load(cursors: Cursors, key: VerbKey, state: VerbState, not_past: int) -> Loaded:
    """The snapshot, if there is one at or before this revision."""
    counts_type = _counts_type(key.kind)
    if state.snapshot and state.snapshot.revision <= not_past:
        part = partial(snapshots.read, cursors, key)
        return Loaded(counts_type.load(part, state.snapshot.thresholds), state.snapshot)
    return Loaded(counts_type.empty(state.records), None)


class Job:
    """Works out the changes from the edition that readers hold, `since`, to the newest.

    Only `run` may be called away from the thread that holds the store.
    """

    def __init__(
        self,
        cursors: Cursors,
        key: VerbKey,
        state: VerbState,
        since: Edition | None,
        kept: Loaded | None,
    ) -> None:
        self.key, self.state, self.since = key, state, since
        start = since.revision if since else 0
        self.weight = state.records - start
        """About how many records' worth it reads from the store."""
        if kept is None or (kept.edition and kept.edition.revision > start):
            self.weight = state.records
            kept = load(cursors, key, state, start)
        self.loaded = kept
        loaded = kept.edition.revision if kept.edition else 0
        self._known = log.read(cursors, key, state, loaded, start) if loaded < start else b""
        self._new = log.read(cursors, key, state, start, state.records)
        self.records = state.records - loaded
        self.changes: Rows | None = None
        """Stays None for a verb that has outgrown its limit."""
        self.gain = 0
        self.merge_seconds = 0.0

    def run(self, thresholds: Thresholds, max_size: int) -> None:
        loaded, counts = self.loaded, self.loaded.counts
        try:
            if self.since and loaded.edition != self.since:
                counts.merge(self._known, max_size)
                counts.rank(self.since.thresholds)
                loaded.top = None
            started = time.perf_counter()
            counts.merge(self._new, max_size)
            self.merge_seconds = time.perf_counter() - started
            listed = counts.listed
            self.changes = counts.rank(thresholds)
            self.gain = counts.listed - listed
            loaded.edition = Edition(self.state.records, thresholds)
        except TooLargeError:
            self.state.suspended_at = max_size
        self._known = self._new = b""

    def update(self) -> Update | None:
        loaded, (_, kind, verb) = self.loaded, self.key
        if not (self.changes and self.changes.count and loaded.edition):
            return None
        changes = self.changes.unpack()
        candidates = {row.key: row for row in loaded.top or ()}
        if loaded.top is None or any(not r.frequency and r.key in candidates for r in changes):
            candidates = {row.key: row for row in loaded.counts.rows(TOP).unpack()}
        else:
            # No frequency falls, so an unchanged row can rise only when one above it leaves.
            candidates.update((row.key, row) for row in changes if row.frequency)
        best = ranked(kind, verb, candidates.values(), TOP)
        loaded.top, top = [row for row, _ in best], [record for _, record in best]
        message = VerbList(verb, loaded.edition.revision, loaded.counts.listed, top)
        return Update(self.key, loaded.edition, message, changes)

    def news(self) -> Change:
        changed, state = self.changes.count if self.changes else 0, self.state
        return Change(
            time.time(), self.key.kind.label, self.key.verb, state.records, changed, state.listed
        )

    def save(self, cursors: Cursors) -> None:
        key, state, counts, edition = self.key, self.state, self.loaded.counts, self.loaded.edition
        if self.changes is not None:
            state.listed, state.size, state.suspended_at = counts.listed, counts.size, 0
            follows = self.since == state.ranked
            if follows and not lists.is_due_for_rewrite(state, self.changes):
                lists.append(cursors, key, state, self.changes)
            else:
                lists.rewrite(cursors, key, state, counts.rows())
            if self.changes.count or not follows:
                state.changed = edition if self.changes.count else self.since
            state.ranked = edition
            if snapshots.is_due(state):
                snapshots.write(cursors, key, counts.dump())
                state.snapshot = edition
        put_state(cursors, key, state)
