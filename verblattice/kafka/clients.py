"""Writing in transactions, and reading partitions to their end."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from kafka import KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import (
    KafkaTimeoutError,
    LeaderNotAvailableError,
    NotLeaderForPartitionError,
    OffsetNotAvailableError,
)
from kafka.structs import OffsetAndMetadata

from verblattice.kafka import connecting, packing
from verblattice.kafka.broker import Broker
from verblattice.kafka.connecting import CALL_SECONDS, CONNECT_SECONDS, within
from verblattice.kafka.packing import Packed

PATIENCE_SECONDS = 180
"""Long enough for a dead writer's open transaction to time out."""
SENDS_IN_FLIGHT = 20_000
_WHILE_LEADERS_CHANGE = LeaderNotAvailableError, NotLeaderForPartitionError, OffsetNotAvailableError


class Message(NamedTuple):
    topic: str
    partition: int | None
    key: bytes | None
    value: bytes | None


class Transactor:
    """Writes transactions under one id. Opening it fences whoever had that id before."""

    def __init__(self, producer: KafkaProducer) -> None:
        self._producer = producer

    @classmethod
    @contextmanager
    def opened(
        cls, broker: Broker, name: str, timeout: float, **options: Any
    ) -> Iterator["Transactor"]:
        """An open transaction of a writer that died holds readers up for `timeout` seconds."""
        options["transactional_id"] = broker.prefix + name
        with connecting.producer(
            broker, **options, transaction_timeout_ms=int(timeout * 1000)
        ) as producer:
            within(CALL_SECONDS, producer.init_transactions)
            yield cls(producer)

    def commit(
        self,
        messages: Iterable[Message | Packed],
        offsets: Mapping[TopicPartition, OffsetAndMetadata] | None = None,
        group: Any = None,
    ) -> None:
        """All of it, or none. After an error it is not known which, and this one is of no use."""
        producer, unconfirmed = self._producer, []
        producer.begin_transaction()
        for message in messages:
            if isinstance(message, Packed):
                unconfirmed.append(packing.send(producer, message))
            else:
                topic, partition, key, value = message
                unconfirmed.append(producer.send(topic, value, key, partition=partition))
            if len(unconfirmed) == SENDS_IN_FLIGHT:
                self._confirm(unconfirmed)
        self._confirm(unconfirmed)
        if offsets:
            within(CALL_SECONDS, producer.send_offsets_to_transaction, offsets, group)
        within(CALL_SECONDS, producer.commit_transaction)

    def _confirm(self, sends: list[Any]) -> None:
        """`flush` returns normally even when sends have failed."""
        self._producer.flush(CALL_SECONDS)
        for send in sends:
            if not send.succeeded():
                send.get(CALL_SECONDS)
        sends.clear()


class Reader:
    """Reads partitions from their start, and on each later call from where it left off."""

    def __init__(self, client: KafkaConsumer, administrator: Any) -> None:
        self._client, self._admin = client, administrator
        self._positions: dict[TopicPartition, int] = {}
        self._next_probe = time.monotonic() + CONNECT_SECONDS

    def to_end(self, partitions: list[TopicPartition]) -> Iterator[Any]:
        """All that is written by now, after waiting for the transactions that are open now."""
        return self._up_to(offsets(self._admin, partitions, "latest"))

    def committed(self, partitions: list[TopicPartition]) -> Iterator[Any]:
        """All that lies before the first open transaction."""
        return self._up_to(self._client.end_offsets(partitions))

    def more(self) -> Iterator[Any]:
        """What comes next in the partitions last read, within half a second."""
        polled = self._client.poll(timeout_ms=500)
        self._positions |= {place: records[-1].offset + 1 for place, records in polled.items()}
        return chain.from_iterable(polled.values())

    def _up_to(self, ends: dict[TopicPartition, int]) -> Iterator[Any]:
        client, positions = self._client, self._positions
        starts = client.beginning_offsets(list(ends))
        client.assign(list(ends))
        for partition in ends:
            client.seek(partition, positions.setdefault(partition, starts[partition]))
        deadline = time.monotonic() + PATIENCE_SECONDS
        # Offsets have gaps, and a log may end in a marker, so only the position tells the end.
        while any(positions[partition] < end for partition, end in ends.items()):
            for records in client.poll(timeout_ms=10).values():
                deadline = time.monotonic() + PATIENCE_SECONDS
                yield from records
            for partition in ends:
                positions[partition] = client.position(partition, 0) or positions[partition]
            if time.monotonic() > deadline:
                raise KafkaTimeoutError(f"could not read {partition.topic} to its end")
            if time.monotonic() > self._next_probe:
                offsets(self._admin, list(ends), "latest")  # `poll` would not notice an outage.
                self._next_probe = time.monotonic() + CONNECT_SECONDS


def offsets(
    administrator: Any, partitions: list[TopicPartition], end: str
) -> dict[TopicPartition, int]:
    """`end` is "earliest" or "latest"; the latest counts open transactions too."""
    wanted = dict.fromkeys(partitions, OffsetSpec[end.upper()])
    deadline = time.monotonic() + CALL_SECONDS
    while True:
        try:
            found = within(CALL_SECONDS, administrator.list_partition_offsets, wanted)
            return {partition: found[partition].offset for partition in partitions}
        except _WHILE_LEADERS_CHANGE:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
