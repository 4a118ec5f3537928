"""Picks, from a slice's updates, what is worth telling someone who watches the page."""

import heapq
import time
from collections import defaultdict
from collections.abc import Sequence

from verblattice.pipeline.job import Job
from verblattice.records.changes import Change, Move
from verblattice.records.published import RECORD_TYPES
from verblattice.records.rows import Row
from verblattice.store import lists
from verblattice.store.tables import Cursors

VERBS, MOVES_OF_A_SORT = 5, 2
SHORT_LIST, LONGEST_LIST = 2_000, 500_000
ROWS_A_SECOND = 50_000
"""Former frequencies are read from the stored list. Long ones get about 1% of the time for that."""


class Teller:
    def __init__(self) -> None:
        self._next_long = 0.0

    def changes(self, cursors: Cursors, jobs: Sequence[Job]) -> list[Change]:
        """Call it before the jobs are saved."""
        sizes = [(job, job.changes.count) for job in jobs if job.changes and job.changes.count]
        return [
            Change(
                time.time(),
                job.key.kind.label,
                job.key.verb,
                job.state.records,
                size,
                job.loaded.counts.listed,
                self._moves(cursors, job) if self._can_afford(size + job.state.list_rows) else [],
            )
            for job, size in heapq.nlargest(VERBS, sizes, lambda one: (abs(one[0].gain), one[1]))
        ]

    def _can_afford(self, rows: int) -> bool:
        if rows > SHORT_LIST:
            if rows > LONGEST_LIST or (now := time.monotonic()) < self._next_long:
                return False
            self._next_long = now + rows / ROWS_A_SECOND
        return True

    def _moves(self, cursors: Cursors, job: Job) -> list[Move]:
        stored = (row for part in lists.changes(cursors, job.key) for row in part.unpack())
        before = {row.key: row.frequency for row in stored}
        by_sort = defaultdict[tuple[bool, bool], list[tuple[int, Row]]](list)
        for row in job.changes.unpack() if job.changes else ():
            if (former := before.get(row.key, 0)) != row.frequency:
                by_sort[not former, not row.frequency].append((former, row))
        return [
            _move(job, *pair)
            for pairs in by_sort.values()
            for pair in heapq.nlargest(MOVES_OF_A_SORT, pairs, lambda p: abs(p[1].frequency - p[0]))
        ]


def _move(job: Job, before: int, row: Row) -> Move:
    record = RECORD_TYPES[job.key.kind].of(job.key.verb, row)
    return Move(str(record), getattr(record, "slots", None), before, row.frequency)
