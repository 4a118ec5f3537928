"""One part of a snapshot, as the store hands it to whoever loads that."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray


class Part:
    """Its pieces last only as long as their transaction."""

    def __init__(self, pieces: Sequence[memoryview]) -> None:
        self.pieces, self.size = pieces, sum(map(len, pieces))

    def joined(self) -> bytes:
        return b"".join(self.pieces)

    def placed(self, room: int) -> NDArray[np.uint8]:
        """At the start of so many bytes, which can be changed."""
        array = np.empty(room, np.uint8)
        if self.pieces:
            views = [np.frombuffer(piece, np.uint8) for piece in self.pieces]
            np.concatenate(views, out=array[: self.size])
        return array


Parts = Callable[[int], Part]
"""By their numbers."""
