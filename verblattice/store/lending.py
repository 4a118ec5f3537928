"""A snapshot's pages in the data file, mapped copy-on-write. Loading then costs next to nothing.

A page that has not been written to is still the file's. So only the store's writer may borrow, and
it must let go of what it borrowed when it deletes that snapshot. This rests on LMDB 0.9's layout: a
large value follows a 16-byte header that starts with the number of its page.
"""

import ctypes
import mmap
import weakref
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from verblattice.records.parts import Part

PAGE, HEADER = 4096, 16
PADDING = PAGE - HEADER
LEAST_PADDED = 2**17
"""A smaller piece is copied as quickly."""
MOST_MAPPINGS = 30_000
"""Linux allows a process 65,530."""
_MAP_FIXED = 0x10

_mmap = ctypes.CDLL(None, use_errno=True).mmap
_mmap.restype = ctypes.c_void_p
_mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64


def padded(part: memoryview, size: int) -> Iterator[memoryview]:
    """In pieces, as values in which a large one starts on a page. Each is good until the next."""
    room = memoryview(bytearray(PADDING + size if len(part) >= LEAST_PADDED else 0))
    for piece in (part[start : start + size] for start in range(0, len(part), size)):
        if len(piece) < LEAST_PADDED:
            yield piece
        else:
            room[PADDING : PADDING + len(piece)] = piece
            yield room[: PADDING + len(piece)]


def unpadded(value: memoryview) -> memoryview:
    return value[PADDING:] if len(value) >= LEAST_PADDED else value


class Lender:
    def __init__(self, descriptor: int, page_size: int) -> None:
        """Of the data file."""
        self._descriptor, self._mappings = descriptor, list[int]()
        """How many each loan has. The list's operations are safe on any thread."""
        self._fits = page_size == mmap.PAGESIZE == PAGE

    def part(self, pieces: Sequence[memoryview]) -> Part:
        """They must have been read in a transaction that only reads."""
        is_large = self._fits and pieces and len(pieces[0]) >= LEAST_PADDED
        if is_large and sum(self._mappings) + len(pieces) < MOST_MAPPINGS:
            return _Loan(pieces, self._descriptor, self._mappings)
        return Part(pieces)


class _Loan(Part):
    def __init__(self, pieces: Sequence[memoryview], descriptor: int, mappings: list[int]) -> None:
        super().__init__(pieces)
        self._descriptor, self._mappings = descriptor, mappings

    def placed(self, room: int) -> NDArray[np.uint8]:
        # Closing the region unmaps all that is laid over it.
        region = mmap.mmap(-1, room, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
        self._mappings.append(number := len(self.pieces) + 1)
        weakref.finalize(region, self._mappings.remove, number)
        array, at = np.frombuffer(region, np.uint8), 0
        start, access = array.ctypes.data, mmap.PROT_READ | mmap.PROT_WRITE
        for piece in (np.frombuffer(one, np.uint8) for one in self.pieces):
            if len(piece) < LEAST_PADDED:
                array[at : at + len(piece)] = piece
            else:
                offset = (ctypes.c_uint64.from_address(piece.ctypes.data - PAGE).value + 1) * PAGE
                how = access, mmap.MAP_PRIVATE | _MAP_FIXED, self._descriptor, offset
                if _mmap(start + at, len(piece), *how) != start + at:
                    raise OSError(ctypes.get_errno(), "cannot map a lattice of the store")
            at += len(piece)
        return array
