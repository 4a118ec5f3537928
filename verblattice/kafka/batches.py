"""Producers' record batches, unpacked here rather than in kafka-python.

Its `poll` is lost for good after one batch that it cannot decode, such as one with a header key
that is not UTF-8, and it inflates a batch without limit. Here a bad batch is one dead letter.
Skipping keys and headers is also several times faster.
"""

import gzip
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

import lz4.frame
import zstandard
from kafka import KafkaConsumer
from kafka.codec import snappy_decode
from kafka.record.default_records import DefaultRecord, DefaultRecordBatch
from kafka.record.util import decode_varint

from verblattice.errors import RecordError
from verblattice.kafka.connecting import PartitionRecords

MAX_BATCH_BYTES = 2**27
MORE = 0x80
"""Set in each byte of a varint but its last."""

_HEADER = DefaultRecordBatch.HEADER_STRUCT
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


class Keyed(NamedTuple):
    offset: int
    timestamp: int
    """In milliseconds: the broker's, if the topic says so, and otherwise the producer's."""
    key: bytes | None
    value: bytes | None


def unpack(batch: bytes) -> tuple[Sequence[int], list[bytes]]:
    """The records' offsets, and their values. A null value is empty."""
    base, _, _, _, _, _, last, *_, count = _HEADER.unpack_from(batch)
    with _inflated(batch) as body:
        offsets = (
            range(base, base + count)
            if count == last + 1
            else [r.offset for r in _keyed(batch, body)]
        )
        return offsets, _values(body, count)


def unpack_keyed(batch: bytes) -> list[Keyed]:
    with _inflated(batch) as body:
        return list(_keyed(batch, body))


@contextmanager
def _inflated(batch: bytes) -> Iterator[bytes]:
    """The batch's records. Whatever goes wrong in reading them is a `RecordError`."""
    attributes, body = _HEADER.unpack_from(batch)[5], batch[_HEADER.size :]
    try:
        if codec := attributes & DefaultRecordBatch.CODEC_MASK:
            with _STREAMS[codec](io.BytesIO(body)) as stream:
                pieces = iter(lambda: stream.read(2**20), b"")
                body = b"".join(islice(pieces, MAX_BATCH_BYTES // 2**20 + 1))
        if len(body) <= MAX_BATCH_BYTES:
            yield body
            return
    except Exception as error:  # Each codec has errors of its own.
        raise RecordError("malformed", f"its record batch cannot be unpacked: {error}") from None
    raise RecordError("limit", f"its record batch inflates to over {MAX_BATCH_BYTES:,} bytes")


def _keyed(batch: bytes, body: bytes) -> Iterator[Keyed]:
    base, _, _, _, _, attributes, _, first_time, last_time, *_, count = _HEADER.unpack_from(batch)
    is_brokers_time, end = attributes & DefaultRecordBatch.TIMESTAMP_TYPE_MASK, 0
    for _ in range(count):
        length, start = decode_varint(body, end)
        later, at = decode_varint(body, start + 1)  # Past the attributes.
        offset, at = decode_varint(body, at)
        key, at = _field(body, at)
        value, _ = _field(body, at)
        yield Keyed(base + offset, last_time if is_brokers_time else first_time + later, key, value)
        end = start + length


def _field(body: bytes, at: int) -> tuple[bytes | None, int]:
    size, at = decode_varint(body, at)
    return (None, at) if size < 0 else (body[at : at + size], at + size)


def _values(body: bytes, count: int) -> list[bytes]:
    """A record is: length, attributes, timestamp, offset, key, value, headers.

    Its numbers are zigzag varints. Those of one or two bytes are read in place, which is three
    times as fast as calling for them.
    """
    values, end = [], 0
    for _ in range(count):
        if (low := body[end]) < MORE:
            length, at = low >> 1, end + 1
        elif (high := body[end + 1]) < MORE:
            length, at = (low - MORE | high << 7) >> 1, end + 2
        else:
            length, at = decode_varint(body, end)
        end, at = at + length, at + 1
        while body[at] >= MORE:
            at += 1
        at += 1
        while body[at] >= MORE:
            at += 1
        if (low := body[at + 1]) < MORE:
            at += 2 + (low >> 1)  # A null key's length, -1, reads as 0.
        else:
            size, at = decode_varint(body, at + 1)
            at += size
        if (low := body[at]) < MORE:
            size, at = low >> 1, at + 1
        elif (high := body[at + 1]) < MORE:
            size, at = (low - MORE | high << 7) >> 1, at + 2
        else:
            size, at = decode_varint(body, at)
        values.append(body[at : at + size])
    return values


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


class _PackedRecords(PartitionRecords):
    def __init__(self, offset: int, partition: Any, batches: Any, **options: Any) -> None:
        super().__init__(offset, partition, _PackedBatches(batches), **options)
