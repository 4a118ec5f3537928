"""Producers' record batches, unpacked here rather than in kafka-python.

Its `poll` is lost for good after one batch that it cannot decode, such as one with a header key
that is not UTF-8, and it inflates a batch without limit. Here a bad batch is one dead letter.
Skipping keys and headers is also several times faster.
"""

import gzip
import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import lz4.frame
import zstandard
from kafka import KafkaConsumer
from kafka.codec import snappy_decode
from kafka.consumer.fetcher import Fetcher
from kafka.record.default_records import DefaultRecord, DefaultRecordBatch
from kafka.record.util import decode_varint

from verblattice.errors import RecordError

MAX_BATCH_BYTES = 2**27

_STREAMS: dict[int, Any] = {
    DefaultRecordBatch.CODEC_GZIP: gzip.open,
    DefaultRecordBatch.CODEC_LZ4: lz4.frame.open,
    DefaultRecordBatch.CODEC_ZSTD: zstandard.open,
    # Snappy shrinks nothing by much more than twenty times.
    DefaultRecordBatch.CODEC_SNAPPY: lambda packed: io.BytesIO(snappy_decode(packed.read())),
}


def leave_packed(client: KafkaConsumer) -> None:
    """From now on each record that `poll` gives has a whole batch as its value."""
    client._fetcher.PartitionRecords = _PackedRecords  # type: ignore[attr-defined]


def first_offset(batch: bytes) -> int:
    return int.from_bytes(batch[:8])


def unpack(batch: bytes) -> list[tuple[int, bytes]]:
    """Each record's offset and value. A null value is empty."""
    header = DefaultRecordBatch.HEADER_STRUCT
    base, _, _, _, _, attributes, *_, count = header.unpack_from(batch)
    body = batch[header.size :]
    try:
        if codec := attributes & DefaultRecordBatch.CODEC_MASK:
            with _STREAMS[codec](io.BytesIO(body)) as stream:
                pieces = iter(lambda: stream.read(2**20), b"")
                body = b"".join(islice(pieces, MAX_BATCH_BYTES // 2**20 + 1))
        if len(body) <= MAX_BATCH_BYTES:
            return _records(body, base, count)
    except Exception as error:  # Each codec has errors of its own.
        raise RecordError("malformed", f"its record batch cannot be unpacked: {error}") from None
    raise RecordError("limit", f"its record batch inflates to over {MAX_BATCH_BYTES:,} bytes")


def _records(body: bytes, base: int, count: int) -> list[tuple[int, bytes]]:
    records, at = [], 0
    for _ in range(count):
        length, at = decode_varint(body, at)
        end = at + length
        _, at = decode_varint(body, at + 1)  # Past the attributes, the timestamp.
        offset, at = decode_varint(body, at)
        size, at = decode_varint(body, at)
        size, at = decode_varint(body, at + size if size > 0 else at)  # Past the key.
        records.append((base + offset, body[at : at + size] if size > 0 else b""))
        at = end
    return records


class _PackedBatch(DefaultRecordBatch):
    def __iter__(self) -> Iterator[DefaultRecord]:
        packed = bytes(self._buffer)  # type: ignore[attr-defined]
        yield DefaultRecord(len(packed), self.last_offset, 0, 0, None, packed, [])


class _PackedBatches:
    def __init__(self, batches: Any) -> None:
        self._batches = batches

    def next_batch(self) -> Any:
        batch = self._batches.next_batch()
        return batch if batch is None or batch.is_control_batch else _PackedBatch(batch._buffer)


class _PackedRecords(Fetcher.PartitionRecords):
    def __init__(self, offset: int, partition: Any, batches: Any, **options: Any) -> None:
        super().__init__(offset, partition, _PackedBatches(batches), **options)
