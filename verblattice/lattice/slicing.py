"""Many parts of some bytes, copied out at once."""

import numpy as np

from verblattice.lattice.compiling import kernel
from verblattice.lattice.tables import Table


def joined_slices(data: bytes, starts: Table, stops: Table) -> bytes:
    out = np.empty((stops - starts).sum(), np.uint8)
    _copy(np.frombuffer(data, np.uint8), starts.astype(np.int64), stops.astype(np.int64), out)
    return out.tobytes()


@kernel
def _copy(data: Table, starts: Table, stops: Table, out: Table) -> None:
    at = np.uint64(0)
    for number in range(len(starts)):
        # Unsigned places need no test for being negative, so the loop is vectorised.
        for place in range(np.uint64(starts[number]), np.uint64(stops[number])):
            out[at] = data[place]
            at += np.uint64(1)
