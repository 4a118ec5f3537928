"""The lattices that stay in memory between slices."""

from collections import OrderedDict

from verblattice.store.snapshots import Counts, Loaded, is_wasteful
from verblattice.store.verb_state import VerbKey

OBJECT_BYTES = 6_000
"""A verb's Python objects, its list's top among them."""


class Memory:
    """Under a budget, keeps the verbs that were last worked on."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = 0
        self._kept: OrderedDict[VerbKey, tuple[Loaded[Counts], int]] = OrderedDict()

    def take(self, key: VerbKey) -> Loaded[Counts] | None:
        """Taken out, so that a failure cannot leave a half-changed lattice here."""
        loaded, size = self._kept.pop(key, (None, 0))
        self.used -= size
        return loaded

    def keep(self, key: VerbKey, loaded: Loaded[Counts]) -> None:
        if not self.budget or is_wasteful(loaded.counts):
            return
        loaded.counts.trim()
        if (size := loaded.counts.nbytes + OBJECT_BYTES) <= self.budget:
            self._kept[key] = loaded, size
            self.used += size
            while self.used > self.budget:
                self.take(next(iter(self._kept)))

    def forget(self, shard: int) -> None:
        for key in [key for key in self._kept if key.shard == shard]:
            self.take(key)
