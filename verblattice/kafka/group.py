"""Membership of a consumer group, or reading given partitions in the same way."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from kafka import ConsumerRebalanceListener, KafkaConsumer, TopicPartition
from kafka.errors import InvalidSessionTimeoutError

from verblattice.errors import VerblatticeError
from verblattice.kafka import connecting
from verblattice.kafka.broker import Broker

JOIN_POLL_SECONDS = 0.3
JOINING = "joining the consumer group"
LONGEST_STEP_SECONDS = 900


class Member(ConsumerRebalanceListener):
    """The assignment changes only inside `poll`, and is always given up whole."""

    def __init__(self, client: KafkaConsumer) -> None:
        self.client = client
        self.assignment: list[TopicPartition] | None = None
        """None while joining. Each join gives a new list, even of the same partitions."""
        self._ends: dict[TopicPartition, int] = {}
        """Where each ended when reading began. The client knows only after its first fetch."""

    @classmethod
    @contextmanager
    def joined(
        cls,
        broker: Broker,
        group: str,
        topics: Iterable[str],
        **options: Any,
    ) -> Iterator["Member"]:
        # These two requests are all that an idle daemon does. New records end a fetch's wait.
        pause_ms = int(min(broker.session_timeout / 6, 2.5) * 1000)
        with connecting.consumer(
            broker,
            group_id=broker.prefix + group,
            session_timeout_ms=int(broker.session_timeout * 1000),
            heartbeat_interval_ms=pause_ms,
            fetch_max_wait_ms=pause_ms,
            max_poll_interval_ms=LONGEST_STEP_SECONDS * 1000,
            **options,
        ) as client:
            member = cls(client)
            client.subscribe([broker.topic(name) for name in topics], listener=member)
            yield member

    @classmethod
    @contextmanager
    def alone(
        cls, broker: Broker, partitions: list[TopicPartition], **options: Any
    ) -> Iterator["Member"]:
        with connecting.consumer(broker, fetch_max_wait_ms=2500, **options) as client:
            member = cls(client)
            client.assign(partitions)
            member.on_partitions_assigned(partitions)
            yield member

    def poll(self, timeout: float) -> dict[TopicPartition, list[Any]]:
        """While `assignment` is None, call again at once: a join ending between polls is lost."""
        if self.assignment is None:
            timeout = JOIN_POLL_SECONDS
        try:
            return self.client.poll(timeout_ms=int(timeout * 1000))
        except InvalidSessionTimeoutError:
            raise VerblatticeError(
                "Kafka refuses this --session-timeout. It must lie between the broker's group.min."
                "session.timeout.ms and group.max.session.timeout.ms: by default, 6 to 1,800 s"
            ) from None

    def start(self, offsets: Mapping[TopicPartition, int]) -> None:
        """A new assignment is not read until this is called."""
        self._ends |= self.client.end_offsets(list(offsets)) if offsets else {}
        for partition, offset in offsets.items():
            self.client.seek(partition, offset)
            self.client.resume(partition)

    def positions(self) -> dict[TopicPartition, int]:
        """Unlike the last record's offset, a position moves past markers and aborted records."""
        found = {place: self.client.position(place, 0) for place in self.assignment or ()}
        return {place: at for place, at in found.items() if at is not None}

    def lag(self, done: Mapping[TopicPartition, int]) -> int:
        """The offsets past those that are done."""
        return sum(
            max(0, (self.client.highwater(place) or self._ends.get(place, 0)) - at)
            for place, at in done.items()
        )

    def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        self.assignment = None
        # Or a join for new partitions is forgotten for good, if a poll times out in its middle.
        self.client._coordinator.request_rejoin()  # type: ignore[attr-defined]

    def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        # This runs on the client's own thread, where the real offsets cannot be looked up.
        for partition in assigned:
            self.client.seek(partition, 0)
            self.client.pause(partition)
        self.assignment = sorted(assigned)
