"""Which shards of a store that Kafka feeds can be trusted to be current."""

import time
from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from verblattice.store.shards import get_totals, put_totals
from verblattice.store.store import Store
from verblattice.store.tables import Cursors

Standing = Literal["current", "stale", "missing"]


class _Lease(Struct):
    shards: set[int] = set()
    until: float = 0
    """The group gives a silent daemon's shards to no one else before this."""


def renew(store: Store, shards: Iterable[int], seconds: float) -> None:
    """These shards, and no others, are ours and have caught up."""
    lease = _Lease(set(shards), time.time() + seconds)
    with store.heartbeat() as cursors:
        cursors.meta.put(b"lease", msgspec.msgpack.encode(lease))
        for shard in lease.shards:
            put_totals(cursors, shard, get_totals(cursors, shard))  # Even an empty one is held.


def standing(store: Store, cursors: Cursors, shard: int) -> Standing:
    if not store.about.ledger:
        return "current"
    lease = msgspec.msgpack.decode(cursors.meta.get(b"lease") or b"\x80", type=_Lease)
    if shard in lease.shards and time.time() < lease.until:
        return "current"
    return "missing" if cursors.shards.get(bytes((shard,))) is None else "stale"


def caveat(store: Store, shards: Iterable[int]) -> str | None:
    """For an answer that rests on these shards."""
    with store.reading() as cursors:
        return doubt(store, cursors, shards)


def doubt(store: Store, cursors: Cursors, shards: Iterable[int]) -> str | None:
    """As `caveat`, within a transaction."""
    standings = {shard: standing(store, cursors, shard) for shard in shards}
    faults = {
        "missing": "lacks {} (another daemon's, or not yet rebuilt)",
        "stale": "may be stale in {} (no daemon is keeping that current here)",
    }
    parts = [
        wording.format("shard" + "s" * (len(numbers) > 1) + " " + ", ".join(numbers))
        for fault, wording in faults.items()
        if (numbers := [str(shard) for shard, found in standings.items() if found == fault])
    ]
    advice = "A replica has the whole corpus: `verblattice serve --kafka HOST:PORT --store NEW`."
    return f"This store {' and '.join(parts)}. {advice}" if parts else None
