"""How readers keep the writer from reusing the pages that they are reading.

LMDB's own way is a table in `lock.mdb`. A reader must be able to write to that, and is known there
by a process id, which means nothing in another container. So our readers never open it. Each takes
a shared lock on `data.mdb` instead, at the byte whose place is the number of the commit that it
reads. That needs only the right to read, and the kernel drops it when the reader dies. Before each
transaction, the writer enters the oldest such commit in LMDB's table, on the readers' behalf.

A reader may come just after the writer has looked. It then reads the commit on which that
transaction builds, whose pages the transaction leaves alone in any case.
"""

import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from verblattice.errors import StoreError

_LOCK = struct.Struct("hhqqi4x")
"""`struct flock`: its type, its base, its start, its length, and a process."""
_SLOT, _SLOT_SIZE = struct.Struct("=Qi"), 64
"""A row of LMDB's table starts with a commit and a process. The rows end the file."""
_COMMIT = struct.Struct("=Q")


def announce(data: int, commit: int) -> None:
    """It protects this commit and all later ones. The lock is the descriptor's own."""
    fcntl.fcntl(data, fcntl.F_OFD_SETLKW, _LOCK.pack(fcntl.F_RDLCK, os.SEEK_SET, commit, 1, 0))


def leave(data: int) -> None:
    fcntl.fcntl(data, fcntl.F_OFD_SETLK, _LOCK.pack(fcntl.F_UNLCK, os.SEEK_SET, 0, 0, 0))


def oldest(data: int, latest: int) -> int:
    """The oldest commit that is being read, or else the latest."""
    while latest:
        asked = _LOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, 0, latest, 0)
        kind, _, start, _, _ = _LOCK.unpack(fcntl.fcntl(data, fcntl.F_OFD_GETLK, asked))
        if kind == fcntl.F_UNLCK:
            break
        latest = start
    return latest


@contextmanager
def standing_in(environment: Any, table: int, commit: int) -> Iterator[None]:
    """For the writer: a transaction that reads nothing, and whose row names an older commit."""
    with environment.begin() as stand_in:
        size = environment.max_readers() * _SLOT_SIZE
        start = os.fstat(table).st_size - size
        rows, ours = os.pread(table, size, start), _SLOT.pack(stand_in.id(), os.getpid())
        place = next((p for p in range(0, size, _SLOT_SIZE) if rows.startswith(ours, p)), None)
        if place is None:
            raise StoreError("this build of the lmdb package has a table of readers of its own")
        os.pwrite(table, _COMMIT.pack(commit), start + place)
        try:
            yield
        finally:
            os.pwrite(table, _COMMIT.pack(stand_in.id()), start + place)
