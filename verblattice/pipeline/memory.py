"""The lattices that stay in memory between slices."""

from collections import OrderedDict

from verblattice.store.snapshots import Counts, Loaded, is_wasteful
from verblattice.store.verb_state import VerbKey

OBJECT_BYTES = 6_000
"""A verb's Python objects, its list's top among them, but for the words in that."""


class Memory:
    """Under a budget, keeps the verbs that were last worked on."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = 0
        self._kept: OrderedDict[VerbKey, tuple[Loaded[Counts], int]] = OrderedDict()
        self._lent: dict[VerbKey, int] = {}

    def holds(self, key: VerbKey) -> bool:
        return key in self._kept

    def take(self, key: VerbKey) -> Loaded[Counts] | None:
        """Taken out, so that a failure cannot leave a half-changed lattice here.

        It counts against the budget until it is kept again, or dropped.
        """
        loaded, size = self._kept.pop(key, (None, 0))
        if loaded:
            self._lent[key] = size
        return loaded

    def drop(self, key: VerbKey) -> None:
        self.used -= self._kept.pop(key, (None, 0))[1] + self._lent.pop(key, 0)

    def drop_taken(self) -> None:
        """For when a failure has left some out."""
        for key in list(self._lent):
            self.drop(key)

    def keep(self, key: VerbKey, loaded: Loaded[Counts]) -> None:
        self.drop(key)
        if not self.budget or is_wasteful(loaded.counts):
            return
        loaded.counts.trim()
        words = sum(len(row.key) + len(row.detail) for row in loaded.top or ())
        if (size := loaded.counts.nbytes + OBJECT_BYTES + words) <= self.budget:
            self._kept[key] = loaded, size
            self.used += size
            while self.used > self.budget and self._kept:
                self.drop(next(iter(self._kept)))

    def forget(self, shard: int) -> None:
        for key in [key for key in self._kept if key.shard == shard]:
            self.drop(key)
