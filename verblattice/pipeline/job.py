"""Bringing one verb's list up to date."""

import time
from dataclasses import dataclass
from functools import cache
from typing import Any

from verblattice.particles.counting import ParticleCounts
from verblattice.records.batch import Kind
from verblattice.records.element_counts import ElementChanges
from verblattice.records.limits import TooLargeError
from verblattice.records.published import TOP, VerbList, ranked
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import NO_RECORDS, are_counted
from verblattice.records.thresholds import Thresholds
from verblattice.store import lists, log, snapshots
from verblattice.store.snapshots import Counts, Loaded, element_changes
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import Edition, VerbKey, VerbState, put_state

RECORD_BYTES, VERTEX_BYTES = 450, 60
"""About what an ordinary record takes while its verb is worked on, and what a vertex takes."""
CONTENT_COPIES = 3
"""A record's words are held as read, in the lattice, and in its snapshot."""
VERTICES_A_RECORD = 4
"""Ordinary records seldom add more."""
SURPRISE_VERTICES = 200_000
"""A job may add so many more than that, unless it is known to be large."""
CHANGE_COPIES, CHANGE_BYTES = 3, 200
"""A changed row is held packed, unpacked, and as a message, with the objects of the last two."""


@cache
def counts_type(kind: Kind) -> type[Counts]:
    if kind == Kind.VPC:
        return ParticleCounts
    # They load the compiler, which is slow.
    from verblattice.lattice.lattice import Lattice
    from verblattice.translations.counting import TranslationCounts

    return Lattice if kind == Kind.PVCC else TranslationCounts


@cache
def _empty_bytes(kind: Kind) -> int:
    """Room that every verb is given, and that stays untouched in most."""
    return counts_type(kind).empty(0).nbytes


def expected_bytes(state: VerbState, since: Edition | None, is_kept: bool) -> int:
    """What a job will need on top of what is in memory, as far as is known before it reads."""
    each = max(RECORD_BYTES, CONTENT_COPIES * state.content_bytes // (state.records or 1))
    if is_kept:
        return (state.records - (since.revision if since else 0)) * each
    return max(state.records * each, state.size * VERTEX_BYTES)


@dataclass(slots=True)
class Update:
    """What subscribers must be told of one verb."""

    key: VerbKey
    edition: Edition
    message: VerbList[Any]
    changes: list[Row]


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
        kept: Loaded[Counts] | None,
        is_large: bool,
    ) -> None:
        self.key, self.state, self.since, self.is_large = key, state, since, is_large
        start = since.revision if since else 0
        self.loaded, self._known = snapshots.start_for(
            counts_type(key.kind), cursors, key, state, start, kept
        )
        self._new = log.read(cursors, key, state, start, state.records)
        self.was_kept = self.loaded is kept
        self._size_at_start = self.loaded.counts.nbytes
        made = 0 if self.was_kept else self._size_at_start - _empty_bytes(key.kind)
        self.read_bytes = max(
            (self._new.size if self.was_kept else state.records) * RECORD_BYTES,
            made + len(self._known.contents) + len(self._new.contents),
        )
        """About the memory that it has taken before it is run."""
        self.grown_bytes = 0
        """And what running it has added, its changes included."""
        self.is_done = False
        self.effort = (
            self._known.size
            + self._new.size
            + (start // 100 if start and self._new.has_withdrawals() else 0)
        )
        """About how many records' worth of merging it is. A withdrawal has the whole scanned."""
        self.changes: Rows | None = None
        """Stays None for a verb that has outgrown its limit."""
        self.element_changes: ElementChanges | None = None
        """Once it is saved, what the element index lacks."""
        self.gain = 0
        self.merge_seconds = 0.0

    def run(self, thresholds: Thresholds, max_size: int) -> None:
        """One that turns out to be large gives up: `is_large` is then set, and `is_done` is not."""
        loaded, counts = self.loaded, self.loaded.counts
        expected = self.state.size + VERTICES_A_RECORD * (self._known.size + self._new.size)
        limit = max_size if self.is_large else min(max_size, expected + SURPRISE_VERTICES)
        try:
            if self.since and loaded.edition != self.since:
                counts.merge(self._known, limit)
                counts.rank(self.since.thresholds)
                loaded.top = None
            started, listed, withdrawn = time.perf_counter(), counts.listed, counts.withdrawn
            self.element_changes = counts.merge_for_index(self._new, limit)
            self.merge_seconds = time.perf_counter() - started
            self.changes = counts.rank(thresholds)
            self.gain = counts.listed - listed
            self.state.tail += self._new.size + counts.withdrawn - withdrawn
            loaded.edition = Edition(self.state.records, thresholds)
            self.is_done = True
        except TooLargeError:
            if limit == max_size:
                self.state.suspended_at, self.is_done = max_size, True
            else:
                self.is_large = True
        self.grown_bytes = max(counts.nbytes - self._size_at_start, 0)
        if self.changes:
            self.grown_bytes += CHANGE_COPIES * len(self.changes.packed)
            self.grown_bytes += CHANGE_BYTES * self.changes.count
        self._known = self._new = NO_RECORDS

    def update(self) -> Update | None:
        loaded, (_, kind, verb) = self.loaded, self.key
        if not (self.changes and self.changes.count and loaded.edition):
            return None
        changes = self.changes.unpack()
        candidates = {row.key: row for row in loaded.top or ()}
        has_fallen = (r.frequency < candidates.get(r.key, r).frequency for r in changes)
        if loaded.top is None or any(has_fallen):
            candidates = {row.key: row for row in loaded.counts.rows(TOP).unpack()}
        else:
            # An unchanged row can rise to the top only when one there falls or leaves.
            candidates.update((row.key, row) for row in changes if row.frequency)
        best = ranked(kind, verb, candidates.values(), TOP)
        loaded.top, top = [row for row, _ in best], [record for _, record in best]
        message = VerbList(verb, loaded.edition.revision, loaded.counts.listed, top)
        return Update(self.key, loaded.edition, message, changes)

    def save(self, cursors: Cursors) -> int:
        """Returns about how many bytes it wrote, which LMDB holds in memory until the commit."""
        written = 0
        key, state, counts, edition = self.key, self.state, self.loaded.counts, self.loaded.edition
        if self.changes is not None:
            state.listed, state.size, state.suspended_at = counts.listed, counts.size, 0
            state.occurrences = counts.occurrences
            follows = self.since == state.ranked
            if self.element_changes and not follows:
                indexed = state.ranked.revision if state.ranked else 0
                self.element_changes = element_changes(cursors, key, state, indexed, state.records)
            if follows and not lists.is_due_for_rewrite(state, self.changes):
                lists.append(cursors, key, state, rows := self.changes)
            else:
                lists.rewrite(cursors, key, state, rows := counts.rows())
            if self.changes.count or not follows:
                state.changed = edition if self.changes.count else self.since
            state.ranked = edition
            snapshots.save(cursors, key, state, self.loaded)
            written = len(rows.packed) + (counts.nbytes if state.snapshot is edition else 0)
        else:
            self.element_changes = None
            origins = log.read(cursors, key, state, 0, state.records).rows()
            state.occurrences = int(origins["count"][are_counted(origins)].sum())
        put_state(cursors, key, state)
        return written
