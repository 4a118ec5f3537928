"""Picks, from a slice's updates, what is worth telling someone who watches the page."""

import heapq
import time
from collections import defaultdict
from collections.abc import Sequence

from verblattice.pipeline.outcome import Outcome
from verblattice.records.changes import Change, Move
from verblattice.records.published import RECORD_TYPES
from verblattice.records.rows import Row
from verblattice.store import lists
from verblattice.store.tables import Cursors

VERBS, MOVES_OF_A_SORT = 5, 2
SHORT_LIST, LONGEST_LIST = 2_000, 100_000
ROWS_A_SECOND = 50_000
"""Former frequencies are read from the stored list. Long ones get about 1% of the time for that."""


class Teller:
    def __init__(self) -> None:
        self._next_long = 0.0

    def changes(self, cursors: Cursors, outcomes: Sequence[Outcome]) -> list[Change]:
        """Call it before they are saved."""
        return [
            Change(
                time.time(),
                one.key.kind.label,
                one.key.verb,
                one.state.records,
                one.changes.count,
                one.ranking.listed,
                self._moves(cursors, one) if self._can_afford(one) else [],
            )
            for one in heapq.nlargest(VERBS, outcomes, lambda o: (abs(o.gain), o.changes.count))
        ]

    def _can_afford(self, outcome: Outcome) -> bool:
        if (rows := outcome.changes.count + outcome.state.list_rows) > SHORT_LIST:
            if rows > LONGEST_LIST or (now := time.monotonic()) < self._next_long:
                return False
            self._next_long = now + rows / ROWS_A_SECOND
        return True

    def _moves(self, cursors: Cursors, outcome: Outcome) -> list[Move]:
        stored = (row for part in lists.changes(cursors, outcome.key) for row in part.unpack())
        before = {row.key: row.frequency for row in stored}
        by_sort = defaultdict[tuple[bool, bool], list[tuple[int, Row]]](list)
        for row in outcome.changes.unpack():
            if (former := before.get(row.key, 0)) != row.frequency:
                by_sort[not former, not row.frequency].append((former, row))
        return [
            _move(outcome, *pair)
            for pairs in by_sort.values()
            for pair in heapq.nlargest(MOVES_OF_A_SORT, pairs, lambda p: abs(p[1].frequency - p[0]))
        ]


def _move(outcome: Outcome, before: int, row: Row) -> Move:
    record = RECORD_TYPES[outcome.key.kind].of(outcome.key.verb, row)
    return Move(str(record), getattr(record, "slots", None), before, row.frequency)
