"""Following the ledger: its messages into a store."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from verblattice.errors import VerblatticeError
from verblattice.records import format1
from verblattice.records.batch import LEDGER_VERSION, Batch
from verblattice.store.appending import Appended, append
from verblattice.store.shards import get_totals, put_totals
from verblattice.store.store import Store

logger = logging.getLogger(__name__)


def store_messages(store: Store, records: Iterable[Any], positions: Mapping[int, int]) -> Appended:
    """The batches and each shard's position after them commit together, so each counts once."""
    words_shard = store.about.profile.words_shard
    read = [(r.offset, batch) for r in records if (batch := _decode(r, words_shard))]
    with store.writing() as cursors:
        appended = append(cursors, words_shard, read)
        for shard, position in positions.items():
            totals = get_totals(cursors, shard)
            totals.position = position
            put_totals(cursors, shard, totals)
    return appended


def _decode(record: Any, words_shard: int) -> Batch | None:
    """Every owner passes over a stranger's message alike, so their counts still agree."""
    try:
        first, *_ = msgspec.msgpack.decode(record.value or b"", type=list[msgspec.Raw])
        version = msgspec.msgpack.decode(first, type=int)
        if version > LEDGER_VERSION:
            raise VerblatticeError("a later release has written to the ledger; upgrade this daemon")
        if version == 1:
            batch = format1.read_batch(record.value, words_shard)
        else:
            batch = msgspec.msgpack.decode(record.value, type=Batch)
        if batch.shard == record.partition:
            return batch
    except (ValueError, RecursionError):
        pass
    place = {"partition": record.partition, "offset": record.offset}
    logger.error("passing over a message in the ledger that is not ours", extra=place)
    return None
