"""Making kafka-python's clients, with safe defaults and around its faults."""

import logging
import re
import ssl
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, TypeVar

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.consumer.fetcher import Fetcher
from kafka.errors import (
    AuthorizationError,
    InvalidProducerEpochError,
    InvalidTxnStateError,
    KafkaError,
    KafkaTimeoutError,
    ProducerFencedError,
    RequestTimedOutError,
    SaslAuthenticationFailedError,
    UnsupportedSaslMechanismError,
)
from kafka.net.compat import KafkaNetClient

from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker

T = TypeVar("T")

CONNECT_SECONDS = 3
CALL_SECONDS = 15
RETRY_MS = 20
MAX_REQUEST_BYTES = 2**25
METADATA_SECONDS = 5
"""How soon a new partition, or the successor of a frozen leader, is noticed."""
_FENCINGS = (ProducerFencedError, InvalidProducerEpochError, InvalidTxnStateError)
_SETUP_TIMEOUTS = {
    "socket_connection_setup_timeout_ms": CONNECT_SECONDS * 1000,
    "socket_connection_setup_timeout_max_ms": CALL_SECONDS * 1000,
}
_LOGIN_ERRORS = (SaslAuthenticationFailedError, UnsupportedSaslMechanismError)


class UnreachableError(KafkaTimeoutError):
    """No first connection could be made."""


class PassingError(VerblatticeError):
    """Kafka was there, and then failed as it does while one of its brokers drops out."""


def in_background(call: Callable[..., T], *arguments: Any) -> Future[T]:
    """On a thread that does not keep the process from ending."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(call(*arguments))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return outcome


def within(seconds: float, call: Callable[..., T], *arguments: Any) -> T:
    """With the broker away, many calls block for ever. A client that timed out must be closed."""
    try:
        return in_background(call, *arguments).result(seconds)
    except TimeoutError:
        raise KafkaTimeoutError(f"no answer within {seconds:g} s") from None


def is_fenced(error: KafkaError) -> bool:
    """A later call on a producer that was fenced wraps the first error."""
    return any(isinstance(one, _FENCINGS) for one in (error, *error.args))


def explain(broker: Broker, error: KafkaError) -> str:
    if isinstance(error, _LOGIN_ERRORS):
        return f"Kafka at {broker.servers} refused the SASL user, password or mechanism"
    if isinstance(error, AuthorizationError):
        return f"Kafka at {broker.servers} denied access: {error}"
    if isinstance(error, KafkaTimeoutError):
        return f"cannot reach Kafka at {broker.servers}: {error.args[0] if error.args else error}"
    if is_fenced(error):
        return (
            "another process took this work over, or it was paused for too long. "
            "Nothing counts twice, so it is safe to run again"
        )
    return f"Kafka at {broker.servers}: {str(error)[:2000]}"


@contextmanager
def explained(broker: Broker) -> Iterator[None]:
    """For commands, which stop where the daemon would wait."""
    try:
        yield
    except KafkaError as error:
        may_pass = error.retriable or isinstance(error, KafkaTimeoutError)
        is_passing = may_pass and not isinstance(error, UnreachableError)
        raise (PassingError if is_passing else VerblatticeError)(explain(broker, error)) from None


def admin(broker: Broker) -> AbstractContextManager[Any]:
    return _client(KafkaAdminClient, _options(broker), KafkaAdminClient.close)


class PartitionRecords(Fetcher.PartitionRecords):
    def _contains_abort_marker(self, batch: Any) -> bool:
        """The log cleaner can leave a control batch empty, which the client does not expect."""
        marker = next(batch, None) if batch.is_control_batch else None
        return bool(marker and marker.abort)


@contextmanager
def consumer(broker: Broker, **overrides: Any) -> Iterator[KafkaConsumer]:
    options = {
        "auto_offset_reset": "none",
        "enable_auto_commit": False,
        "isolation_level": "read_committed",
        "metrics_enabled": False,
        "max_poll_records": 50_000,
    }
    options |= _options(broker) | overrides
    with _client(KafkaConsumer, options, lambda client: client.close(timeout_ms=1000)) as client:
        client._fetcher.PartitionRecords = PartitionRecords  # type: ignore[attr-defined]
        yield client


def producer(broker: Broker, **overrides: Any) -> AbstractContextManager[KafkaProducer]:
    def close(client: KafkaProducer) -> None:
        with suppress(KafkaError):
            client.close(timeout=0)
        # With records unsent, `close` raises before it stops the thread that sends them.
        client._sender.force_close()  # type: ignore[attr-defined]

    options = {
        "delivery_timeout_ms": 2 * CALL_SECONDS * 1000,
        "max_block_ms": CALL_SECONDS * 1000,
        "max_request_size": MAX_REQUEST_BYTES,
        "metrics_enabled": False,
        "compression_type": "lz4",
        "batch_size": 2**18,
        "linger_ms": 50,
    }
    return _client(KafkaProducer, options | _options(broker) | overrides, close)


class _Causes(logging.Handler):
    """Why a first connection failed is only logged; what is raised is a bare timeout."""

    cause: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        # One failure is logged as plain text, from inside the block that caught it.
        for argument in (*(record.args or ()), sys.exception()):
            # The attempt that the deadline cuts short says nothing about the ones before it.
            is_timeout = isinstance(argument, KafkaTimeoutError | RequestTimedOutError)
            if isinstance(argument, Exception) and not is_timeout:
                is_better = self.cause is None or isinstance(argument, _LOGIN_ERRORS)
                self.cause = argument if is_better else self.cause


_failed_at: dict[str, float] = {}
"""When each address last gave no answer."""


@contextmanager
def _client(kind: Callable[..., T], options: Any, close: Callable[[T], object]) -> Iterator[T]:
    client = _through_any_address(kind, options)
    try:
        yield client
    finally:
        with suppress(Exception):
            within(2, close, client)


def _through_any_address(kind: Callable[..., T], options: Any) -> T:
    """Given several, the client would spend its whole deadline on one that is silent."""
    *others, last = sorted(options["bootstrap_servers"], key=lambda one: _failed_at.get(one, 0))
    for address in others:
        with suppress(KafkaTimeoutError):
            return _connected(kind, options, address)
    return _connected(kind, options, last)


def _connected(kind: Callable[..., T], options: Any, address: str) -> T:
    networks, causes = [], _Causes()

    def network(**configs: Any) -> KafkaNetClient:
        networks.append(made := KafkaNetClient(**configs | _SETUP_TIMEOUTS))
        # The options of these names never reach the code that asks for topics.
        made.cluster.config["allow_auto_create_topics"] = False
        made.cluster.config["retry_backoff_ms"] = options["retry_backoff_ms"]
        return made

    logging.getLogger("kafka.net.manager").addHandler(causes)
    try:
        return kind(**options | {"bootstrap_servers": [address]}, kafka_client=network)
    except KafkaError as error:
        _failed_at[address] = time.monotonic()
        for made in networks:  # Or each failed attempt would leave a thread behind.
            made.close()
        if isinstance(causes.cause, _LOGIN_ERRORS):
            raise causes.cause from None
        timed_out = isinstance(error, KafkaTimeoutError)
        raise UnreachableError(_root_cause(causes.cause)) if timed_out else error from None
    finally:
        logging.getLogger("kafka.net.manager").removeHandler(causes)


def _root_cause(error: BaseException | None) -> str:
    cause = str(error or "no answer").replace("KafkaConnectionError: ", "")
    # A broker that refuses a login hangs up, often before its reason has been read.
    has_hung_up = re.search("disconnected|reset|pipe|EOF|closed", cause) is not None
    if re.search("ALERT_(BAD_CERT|CERTIFICATE_|UNKNOWN_CA)", cause):
        return "it wants a client certificate that it trusts; check --tls-certificate"
    hint = "; check --tls, --tls-certificate, and the SASL user, password and mechanism"
    return cause + hint * has_hung_up


def _options(broker: Broker) -> dict[str, Any]:
    options: dict[str, Any] = {
        "bootstrap_servers": broker.servers.split(","),
        "client_id": "verblattice",
        "bootstrap_timeout_ms": CONNECT_SECONDS * 1000,
        "request_timeout_ms": CALL_SECONDS * 1000,
        "reconnect_backoff_max_ms": 1000,
        "retry_backoff_ms": RETRY_MS,
        "metadata_max_age_ms": METADATA_SECONDS * 1000,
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
