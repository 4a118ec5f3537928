"""The daemon on Kafka. It meets any trouble there by dropping its connections and starting over."""

import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import xxhash
from kafka.errors import KafkaError

from verblattice.consumers import router_process
from verblattice.consumers.routing import Report
from verblattice.daemon.loop import Daemon
from verblattice.daemon.owner import Owner
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.kafka.connecting import explain
from verblattice.kafka.deployment import LEDGER, Deployment
from verblattice.logs import LogFormat
from verblattice.pipeline.job import Update
from verblattice.records.intake import Tally

RETRY_SECONDS = 1


class KafkaFeed:
    def __init__(
        self, daemon: Daemon, broker: Broker, accept_loss: bool, log_format: LogFormat
    ) -> None:
        self._daemon, self._broker, store = daemon, broker, daemon.store
        if not store.about.ledger and not store.is_blank():
            raise VerblatticeError(
                f"the store {store.path} was filled from files. Carry it over with `verblattice "
                f"carry --store {store.path} --kafka {broker.servers}`, then run on a new --store"
            )
        self.worker = daemon.worker(self._publish)
        place = f"{socket.gethostname()} {store.path.resolve()}".encode(errors="replace")
        name = xxhash.xxh64_hexdigest(place)
        self._orders = router_process.Orders(broker, name, accept_loss, log_format)
        self._owner: Owner | None = None
        self._connection, self._routing = ExitStack(), ExitStack()
        self._is_routing = False
        self._fatal: str | None = None
        for part in ("kafka", "routing"):
            daemon.health.set(part, f"connecting to Kafka at {broker.servers}")

    def __enter__(self) -> "KafkaFeed":
        return self

    def __exit__(self, *_: object) -> None:
        with self._routing:
            self._connection.close()

    def pull(self, timeout: float) -> None:
        if self._fatal:
            raise VerblatticeError(self._fatal)
        with self._starting_over_on_error():
            self._owner = self._owner or self._connect()
            self._owner.pull(timeout)

    def work(self) -> None:
        with self._starting_over_on_error():
            self.worker.work()

    def _publish(self, shard: int, updates: list[Update]) -> None:
        assert self._owner
        self._owner.publish(shard, updates)

    def _connect(self) -> Owner:
        store, request = self._daemon.store, self._daemon.settings.counting.profile
        deployment = self._connection.enter_context(Deployment.reached(self._broker))
        if store.about.ledger:
            deployment.expect_ledger(store.about.ledger, f"the store {store.path}")
            request = store.about.profile.joined(request)
        deployment.open(request, self._orders.accept_loss and not self._is_routing)
        manifest = deployment.manifest
        store.amend(profile=manifest.profile, ledger=manifest.topic_ids[LEDGER])
        if not self._is_routing:
            self._routing.enter_context(router_process.running(self._orders, self._on_report))
            self._is_routing = True
        owner = Owner(self._daemon, self.worker, deployment)
        self._connection.callback(owner.close)
        self._daemon.health.set("shards", "joining the consumer group")
        self._daemon.health.set("kafka", None)
        return owner

    @contextmanager
    def _starting_over_on_error(self) -> Iterator[None]:
        try:
            yield
        except KafkaError as error:
            self._daemon.health.set("kafka", explain(self._broker, error))
            self._daemon.metrics.reconnects.inc()
            self._owner = None
            self._connection.close()
            self._daemon.stopping.wait(RETRY_SECONDS)

    def _on_report(self, report: Report) -> None:
        metrics = self._daemon.metrics
        if report.fatal:
            self._fatal = self._fatal or report.trouble
            return
        self._daemon.health.set("routing", report.trouble)
        metrics.reconnects.inc(bool(report.trouble))
        metrics.count(Tally(**{name: Counter(counts) for name, counts in report.counts.items()}))
        if report.lag is not None:
            metrics.lag.labels("input").set(report.lag)
