"""The corpus as a whole, from the element index."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from verblattice.entries.association import Element
from verblattice.lattice.digests import Digested
from verblattice.store import elements
from verblattice.store.shards import get_totals
from verblattice.store.tables import Cursors


class Index:
    """It is good while its transaction lasts. Its figures are multiplied by `scale`."""

    def __init__(self, cursors: Cursors, shards: int, scale: float = 1) -> None:
        self._cursors, self._scale = cursors, scale
        self._runs = [(n, run) for n in range(shards) for run in elements.runs(cursors, n)]
        self.total = round(scale * sum(get_totals(cursors, n).clauses for n in range(shards)))

    def frequencies(self, wanted: Sequence[Element]) -> list[float]:
        keys, places = np.unique(_keys(wanted), return_inverse=True)
        found = elements.Rows.joined([rows for _, _, rows in self._look_up(keys)])
        sums = np.bincount(keys.searchsorted(found.keys), found.counts, len(keys))
        return list((self._scale * sums[places]).tolist())

    def takers(self, wanted: Sequence[Element]) -> list[dict[str, int]]:
        """For each element, how often each verb has it."""
        keys, places = np.unique(_keys(wanted), return_inverse=True)
        numbers, parts = defaultdict[str, int](count().__next__), []
        for shard, run, rows in self._look_up(keys):
            if len(rows.keys):
                verbs = elements.names(self._cursors, shard, run).verbs
                own = map(numbers.__getitem__, map(verbs.__getitem__, rows.verbs.tolist()))
                parts.append(rows._replace(verbs=np.fromiter(own, np.int32)))
        found, names = elements.summed(elements.Rows.joined(parts)), list(numbers)
        each = (found.at(found.keys == key) for key in keys[places])
        return [
            dict(zip(map(names.__getitem__, r.verbs.tolist()), r.counts.tolist(), strict=True))
            for r in each
        ]

    def slots(self) -> list[str]:
        """Some may have been withdrawn."""
        each = (elements.slots(self._cursors, shard, run) for shard, run in self._runs)
        return sorted(set[str]().union(*each))

    def _look_up(self, keys: elements.Column) -> Iterator[tuple[int, elements.Run, elements.Rows]]:
        for shard, run in self._runs:
            yield shard, run, elements.look_up(self._cursors, shard, run, keys)


def _keys(wanted: Sequence[Element]) -> elements.Column:
    return Digested.of([{slot: filler} for slot, filler in wanted]).keys
