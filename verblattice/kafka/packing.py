"""Record batches that are packed here, as kafka-python's `send` takes 20 µs a message."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kafka import TopicPartition
from kafka.producer.future import FutureRecordMetadata
from kafka.producer.producer_batch import ProducerBatch
from kafka.record.memory_records import MemoryRecordsBuilder
from kafka.record.util import encode_varint

from verblattice.records.memo import remembered

BATCH_BYTES = 2**19
NO_HEADERS = b"\0"


class Packed(NamedTuple):
    topic: str
    partition: int
    size: int
    """In records."""
    records: bytes


@remembered(2**16)
def _varint(number: int) -> bytes:
    encode_varint(number, (written := bytearray()).append)
    return bytes(written)


def one_header(name: str, value: bytes) -> bytes:
    return b"".join(
        (_varint(1), _varint(len(key := name.encode())), key, _varint(len(value)), value)
    )


def packed(
    topic: str, partition: int, messages: Iterable[tuple[bytes, bytes | None, bytes]]
) -> Iterator[Packed]:
    """A message is its key, its value and its headers. One over the size is a batch by itself."""
    records, size, null = list[bytes](), 0, _varint(-1)
    for key, value, headers in messages:
        if records and size + len(value or key) > BATCH_BYTES:
            yield Packed(topic, partition, len(records), b"".join(records))
            records, size = [], 0
        length = null if value is None else _varint(len(value))
        # The zeros are its attributes, and its time against the batch's.
        parts = (
            b"\0\0",
            _varint(len(records)),
            _varint(len(key)),
            key,
            length,
            value or b"",
            headers,
        )
        records.append(record := _varint(len(body := b"".join(parts))) + body)
        size += len(record)
    if records:
        yield Packed(topic, partition, len(records), b"".join(records))


def send(producer: Any, one: Packed) -> Any:
    """As the producer's own `send` does when it opens a batch. Returns its future."""
    place, accumulator = TopicPartition(one.topic, one.partition), producer._accumulator
    if producer._metadata.partitions_for_topic(one.topic) is None:
        producer._wait_on_metadata(one.topic, producer.config["max_block_ms"])
    producer._transaction_manager.maybe_add_partition_to_transaction(place)
    # With a size of 0 it is full, so nothing joins it.
    builder: Any = MemoryRecordsBuilder(2, accumulator.config["compression_attrs"], 0)
    builder.skip(one.size)
    inner = builder._builder
    inner._buffer += one.records
    inner._num_records, inner._last_offset = one.size, one.size - 1
    inner._first_timestamp = inner._max_timestamp = int(time.time() * 1000)
    batch = ProducerBatch(place, builder)
    future = FutureRecordMetadata(batch.produce_future, 0, inner._max_timestamp, None, -1, -1, -1)
    with accumulator._tp_lock(place):
        accumulator._incomplete.add(batch)
        accumulator._batches[place].append(batch)
    return future
