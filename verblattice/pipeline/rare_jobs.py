"""Bringing many rare verbs' lists up to date at once."""

import time

from verblattice.pipeline.job import changes_bytes
from verblattice.pipeline.outcome import Outcome, Suspension
from verblattice.records.batch import Kind
from verblattice.records.runs import Run
from verblattice.records.thresholds import Thresholds
from verblattice.store import log
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import Edition, VerbKey, VerbState

RARE_RECORDS, RARE_BYTES = 128, 2**15
FULL_RECORDS = 4_000
"""So many take a few milliseconds, so both threads get their share."""


def is_rare(key: VerbKey, state: VerbState, since: Edition | None, thresholds: Thresholds) -> bool:
    is_small = state.records < RARE_RECORDS and state.content_bytes < RARE_BYTES
    return is_small and key.kind == Kind.PVCC and (not since or since.thresholds == thresholds)


class RareJobs:
    """Like a `Job`. A verb that turns out to need one of its own is left in `misfits`."""

    is_large = False

    def __init__(self) -> None:
        self.verbs: list[tuple[VerbKey, VerbState, Edition | None]] = []
        self.results: list[Outcome | Suspension] = []
        self.misfits: list[VerbKey] = []
        self.effort, self.grown_bytes, self.merge_seconds = 0, 0, 0.0
        self._logs: list[Run] = []

    @property
    def is_full(self) -> bool:
        return self.effort >= FULL_RECORDS

    def add(self, cursors: Cursors, key: VerbKey, state: VerbState, since: Edition | None) -> None:
        self.verbs.append((key, state, since))
        self._logs.append(log.read(cursors, key, state, 0, state.records))
        self.effort += state.records

    def run(self, thresholds: Thresholds, max_size: int) -> None:
        from verblattice.lattice.rare import ranked  # It loads the compiler, which is slow.

        started = time.perf_counter()
        news = [state.records - (since.revision if since else 0) for _, state, since in self.verbs]
        # A purged log is shorter than its revision, so what readers have is counted from its end.
        known = [max(run.size - new, 0) for run, new in zip(self._logs, news, strict=True)]
        found = ranked(self._logs, known, thresholds)
        for (key, state, since), new, one in zip(self.verbs, news, found, strict=True):
            if not one or one.size > max_size:
                self.misfits.append(key)
                continue
            state.tail += new
            edition, elements = Edition(state.records, thresholds), one.element_changes
            self.results.append(
                Outcome(key, state, since, edition, one, one.changes, one.gain, elements)
            )
            self.grown_bytes += changes_bytes(one.changes)
        self._logs, self.merge_seconds = [], time.perf_counter() - started
