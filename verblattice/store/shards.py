"""Each shard's running totals."""

import msgspec
from msgspec import Struct

from verblattice.store.tables import Cursors


class Totals(Struct):
    position: int = 0
    """The offset in the ledger of the next batch."""
    chunks: int = 0
    examples: int = 0
    clauses: int = 0
    """Those that count, as of each verb's last ranking."""
    pieces: int = 0
    withdrawn_pieces: int = 0
    toggles: int = 0


def get_totals(cursors: Cursors, shard: int) -> Totals:
    packed = cursors.shards.get(bytes((shard,)))
    return Totals() if packed is None else msgspec.msgpack.decode(packed, type=Totals)


def put_totals(cursors: Cursors, shard: int, totals: Totals) -> None:
    cursors.shards.put(bytes((shard,)), msgspec.msgpack.encode(totals))
