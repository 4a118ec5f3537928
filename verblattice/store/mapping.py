"""How much address space a store's map takes. All of it counts against `ulimit -v`."""

import resource
from pathlib import Path

UNLIMITED_MAP = 2**42
"""Address space only: the file grows as it fills."""
WRITER_SHARE, READER_SHARE = 1 / 3, 1 / 50
"""Of the spare address space. A transaction cannot outgrow the map, and cannot be run again. But
what it writes is first in memory, and then in LMDB's copy, so it cannot fill more than a third."""
_STEP = 2**20


def map_size(used: int, mapped: int, is_writer: bool) -> int:
    """For a store of `used` bytes. It is `mapped`, the size so far, for as long as that will do."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return UNLIMITED_MAP
    if not is_writer and used <= mapped:
        return mapped
    taken = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    spare = max(limit - (taken - mapped) - used, 0)
    room = spare * (WRITER_SHARE if is_writer else READER_SHARE)
    if room <= mapped - used <= room * 1.25:
        return mapped
    return min((int(used + room * 1.1) // _STEP + 1) * _STEP, UNLIMITED_MAP)
