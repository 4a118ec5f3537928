"""Bringing one verb's list up to date."""

import time
from functools import cache

from verblattice.particles.counting import ParticleCounts
from verblattice.pipeline.outcome import Outcome, Suspension
from verblattice.records.batch import Kind
from verblattice.records.limits import TooLargeError
from verblattice.records.rows import Rows
from verblattice.records.runs import NO_RECORDS
from verblattice.records.thresholds import Thresholds
from verblattice.store import log, snapshots
from verblattice.store.lending import Lender
from verblattice.store.snapshots import Counts, Loaded
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import Edition, VerbKey, VerbState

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


def changes_bytes(changes: Rows) -> int:
    return CHANGE_COPIES * len(changes.packed) + CHANGE_BYTES * changes.count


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
        lender: Lender | None,
    ) -> None:
        self.key, self.state, self.since, self.is_large = key, state, since, is_large
        start = since.revision if since else 0
        self.loaded, self._known = snapshots.start_for(
            counts_type(key.kind), cursors, key, state, start, kept, lender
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
        self.effort = (
            self._known.size
            + self._new.size
            + (start // 100 if start and self._new.has_withdrawals() else 0)
        )
        """About how many records' worth of merging it is. A withdrawal has the whole scanned."""
        self.results: list[Outcome | Suspension] = []
        """Its one, once it is done."""
        self.merge_seconds = 0.0

    def run(self, thresholds: Thresholds, max_size: int) -> None:
        """One that turns out to be large gives up: `is_large` is then set, and it has no result."""
        expected = self.state.size + VERTICES_A_RECORD * (self._known.size + self._new.size)
        limit = max_size if self.is_large else min(max_size, expected + SURPRISE_VERTICES)
        try:
            self.results.append(outcome := self._outcome(thresholds, limit))
            self.grown_bytes = changes_bytes(outcome.changes)
        except TooLargeError:
            if limit == max_size:
                self.state.suspended_at = max_size
                self.results.append(Suspension(self.key, self.state))
            else:
                self.is_large = True
        self.grown_bytes += max(self.loaded.counts.nbytes - self._size_at_start, 0)
        self._known = self._new = NO_RECORDS

    def _outcome(self, thresholds: Thresholds, limit: int) -> Outcome:
        loaded, counts, state, since = self.loaded, self.loaded.counts, self.state, self.since
        if since and loaded.edition != since:
            counts.merge(self._known, limit)
            loaded.follow(counts.rank(since.thresholds))
        started, listed, withdrawn = time.perf_counter(), counts.listed, counts.withdrawn
        elements = counts.merge_for_index(self._new, limit)
        self.merge_seconds = time.perf_counter() - started
        loaded.follow(changes := counts.rank(thresholds))
        state.tail += self._new.size + counts.withdrawn - withdrawn
        loaded.edition = edition = Edition(state.records, thresholds)
        gain = counts.listed - listed
        return Outcome(self.key, state, since, edition, counts, changes, gain, elements, loaded)
