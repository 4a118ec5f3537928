"""The lattices that stay in memory between slices."""

from collections import OrderedDict
from typing import NamedTuple

from verblattice.store.snapshots import Counts, Loaded
from verblattice.store.verb_state import VerbKey

OBJECT_BYTES = 6_000
"""A verb's Python objects, its list's top among them, but for the words in that."""


class _Kept(NamedTuple):
    loaded: Loaded[Counts]
    size: int
    round: int


class Memory:
    """Under a budget, keeps the verbs that were last worked on.

    One that was used in this round or the last is not put out for a newcomer. Otherwise, when the
    busy verbs do not all fit, each would be put out just before its next turn.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = self._round = 0
        self._kept: OrderedDict[VerbKey, _Kept] = OrderedDict()
        self._lent: dict[VerbKey, int] = {}

    def start_round(self) -> None:
        self._round += 1

    def holds(self, key: VerbKey) -> bool:
        return key in self._kept

    def take(self, key: VerbKey) -> Loaded[Counts] | None:
        """Taken out, so that a failure cannot leave a half-changed lattice here.

        It counts against the budget until it is kept again, or dropped.
        """
        if kept := self._kept.pop(key, None):
            self._lent[key] = kept.size
        return kept.loaded if kept else None

    def drop(self, key: VerbKey) -> None:
        self.take(key)
        self.used -= self._lent.pop(key, 0)

    def drop_taken(self) -> None:
        """For when a failure has left some out."""
        for key in list(self._lent):
            self.drop(key)

    def keep(self, key: VerbKey, loaded: Loaded[Counts]) -> None:
        self.drop(key)
        if not self.budget or loaded.is_spent:
            return
        loaded.counts.trim()
        words = sum(len(row.key) + len(row.detail) for row in loaded.top or ())
        size, idle = loaded.counts.nbytes + OBJECT_BYTES + words, list[VerbKey]()
        lacking = self.used + size - self.budget
        for other, kept in self._kept.items():
            if lacking <= 0 or size > self.budget or kept.round >= self._round - 1:
                break
            idle.append(other)
            lacking -= kept.size
        for other in idle:
            self.drop(other)
        if lacking <= 0:
            self._kept[key] = _Kept(loaded, size, self._round)
            self.used += size

    def forget(self, shard: int) -> None:
        for key in [key for key in self._kept if key.shard == shard]:
            self.drop(key)
