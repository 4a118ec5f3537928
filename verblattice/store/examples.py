"""Each shard's examples, numbered as they came. The words shard's are whole sentences and pairs."""

from collections import OrderedDict
from collections.abc import Iterable

import msgspec

from verblattice.records.batch import Block
from verblattice.store.shards import Totals
from verblattice.store.tables import NUMBERED, Cursors


def add(cursors: Cursors, shard: int, totals: Totals, blocks: Iterable[Block]) -> None:
    """A block lies under the number of its last example, which is where a search for any lands."""
    for block in blocks:
        totals.examples += block.size
        cursors.examples.put(NUMBERED.pack(shard, totals.examples - 1), block.compressed)


class Examples:
    """Reads one shard's, and keeps the blocks that it last opened. A block never changes."""

    def __init__(self, shard: int, kept_blocks: int = 256) -> None:
        self._shard, self._kept_blocks = shard, kept_blocks
        self._opened: OrderedDict[int, list[msgspec.Raw]] = OrderedDict()

    def get(self, cursors: Cursors, number: int) -> msgspec.Raw:
        cursors.examples.set_range(NUMBERED.pack(self._shard, number))
        last: int = NUMBERED.unpack(cursors.examples.key())[1]
        if last not in self._opened:
            self._opened[last] = Block(0, cursors.examples.value()).items()
            if len(self._opened) > self._kept_blocks:
                self._opened.popitem(last=False)
        return self._opened[last][number - last - 1]
