"""kafka-python's clients, with safe defaults and with a deadline on every call that can hang."""

import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import (
    AuthorizationError,
    KafkaError,
    KafkaTimeoutError,
    SaslAuthenticationFailedError,
    UnsupportedSaslMechanismError,
)
from kafka.structs import OffsetAndMetadata

from verblattice.consumers.broker import Broker
from verblattice.errors import VerblatticeError

T = TypeVar("T")

CONNECT_SECONDS = 5
CALL_SECONDS = 15
PATIENCE_SECONDS = 120
"""Long enough for a dead writer's open transaction to time out."""
MAX_REQUEST_BYTES = 2**25
SENDS_IN_FLIGHT = 20_000


def within(seconds: float, call: Callable[..., T], *arguments: Any) -> T:
    """With the broker away, many calls block for ever. A client that timed out must be closed."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(call(*arguments))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise KafkaTimeoutError(f"no answer within {seconds:g} s") from None


def explain(broker: Broker, error: KafkaError) -> str:
    if isinstance(error, SaslAuthenticationFailedError | UnsupportedSaslMechanismError):
        return f"Kafka at {broker.servers} refused the SASL user, password or mechanism"
    if isinstance(error, AuthorizationError):
        return f"Kafka at {broker.servers} denied access: {error}"
    if isinstance(error, KafkaTimeoutError):
        return f"cannot reach Kafka at {broker.servers} ({error})"
    return f"Kafka at {broker.servers}: {error}"


@contextmanager
def explained(broker: Broker) -> Iterator[None]:
    """For commands, which stop where the daemon would wait."""
    try:
        yield
    except KafkaError as error:
        raise VerblatticeError(explain(broker, error)) from None


def _options(broker: Broker) -> dict[str, Any]:
    options: dict[str, Any] = {
        "bootstrap_servers": broker.servers.split(","),
        "client_id": "verblattice",
        "bootstrap_timeout_ms": CONNECT_SECONDS * 1000,
        "request_timeout_ms": CALL_SECONDS * 1000,
        "reconnect_backoff_max_ms": 1000,
        "retry_backoff_ms": 20,
    }
    uses_tls = bool(broker.tls or broker.tls_ca or broker.tls_certificate)
    if uses_tls:
        try:
            options["ssl_context"] = context = ssl.create_default_context(cafile=broker.tls_ca)
            if broker.tls_certificate:
                context.load_cert_chain(broker.tls_certificate, broker.tls_key)
        except OSError as error:
            raise VerblatticeError(f"cannot load the TLS certificates or key: {error}") from None
    if broker.sasl_user:
        options["sasl_mechanism"] = broker.sasl_mechanism
        options["sasl_plain_username"] = broker.sasl_user
        options["sasl_plain_password"] = broker.sasl_password
    transport = "SSL" if uses_tls else "PLAINTEXT"
    return options | {"security_protocol": f"SASL_{transport}" if broker.sasl_user else transport}


@contextmanager
def _closing(client: T, close: Callable[[], object]) -> Iterator[T]:
    try:
        yield client
    finally:
        with suppress(Exception):
            within(2, close)


def admin(broker: Broker) -> Any:
    client = KafkaAdminClient(**_options(broker))
    return _closing(client, client.close)


def consumer(broker: Broker, **overrides: Any) -> Any:
    options: dict[str, Any] = _options(broker) | {
        "auto_offset_reset": "none",
        "enable_auto_commit": False,
        "isolation_level": "read_committed",
        "allow_auto_create_topics": False,
        "metrics_enabled": False,
        "max_poll_records": 50_000,
    }
    client = KafkaConsumer(**options | overrides)
    return _closing(client, lambda: client.close(autocommit=False, timeout_ms=1000))


class Message(NamedTuple):
    topic: str
    partition: int | None
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes]] | None = None


class Transactor:
    """Writes transactions under one id. Opening it fences whoever had that id before."""

    def __init__(self, producer: KafkaProducer) -> None:
        self._producer = producer

    @classmethod
    @contextmanager
    def opened(cls, broker: Broker, name: str, timeout: float) -> Iterator["Transactor"]:
        """An open transaction of a writer that died holds readers up for `timeout` seconds."""
        producer = KafkaProducer(
            **_options(broker),
            transactional_id=broker.prefix + name,
            transaction_timeout_ms=int(timeout * 1000),
            delivery_timeout_ms=2 * CALL_SECONDS * 1000,
            max_block_ms=CALL_SECONDS * 1000,
            max_request_size=MAX_REQUEST_BYTES,
            allow_auto_create_topics=False,
            metrics_enabled=False,
            compression_type="lz4",
            batch_size=2**18,
            linger_ms=50,
        )

        def close() -> None:
            with suppress(KafkaError):
                producer.close(timeout=0)
            # With records unsent, `close` raises before it stops the thread that sends them.
            producer._sender.force_close()  # type: ignore[attr-defined]

        with _closing(producer, close):
            within(CALL_SECONDS, producer.init_transactions)
            yield cls(producer)

    def commit(
        self,
        messages: Iterable[Message],
        offsets: Mapping[TopicPartition, int] | None = None,
        group: Any = None,
    ) -> None:
        """All of it, or none. After an error it is not known which, and this one is of no use."""
        producer, unconfirmed = self._producer, []
        producer.begin_transaction()
        for topic, partition, key, value, headers in messages:
            unconfirmed.append(producer.send(topic, value, key, headers, partition))
            if len(unconfirmed) == SENDS_IN_FLIGHT:
                self._confirm(unconfirmed)
        self._confirm(unconfirmed)
        if offsets:
            commits = {place: OffsetAndMetadata(at, "", -1) for place, at in offsets.items()}
            within(CALL_SECONDS, producer.send_offsets_to_transaction, commits, group)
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
        return chain.from_iterable(self._client.poll(timeout_ms=500).values())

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
    found = within(
        CALL_SECONDS,
        administrator.list_partition_offsets,
        dict.fromkeys(partitions, OffsetSpec[end.upper()]),
    )
    return {partition: found[partition].offset for partition in partitions}
