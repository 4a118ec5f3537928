"""A feed on Kafka. It meets any trouble there by dropping its connections and starting over."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from kafka.errors import KafkaError

from verblattice.daemon.follower import Follower
from verblattice.daemon.loop import Daemon
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.kafka.connecting import explain
from verblattice.kafka.deployment import Deployment
from verblattice.pipeline.worker import Publish

RETRY_SECONDS = 1
FLOODED_WAIT = 0.1
"""The router's word that the flood is over cannot end a wait for the ledger."""


class LedgerFeed(ABC):
    def __init__(self, daemon: Daemon, broker: Broker, publish: Publish | None) -> None:
        self._daemon, self._broker, store = daemon, broker, daemon.store
        if not store.about.ledger and not store.is_blank():
            raise VerblatticeError(
                f"the store {store.path} was filled from files. Carry it over with `verblattice "
                f"carry --store {store.path} --kafka {broker.servers}`, then run on a new --store"
            )
        self.worker = daemon.worker(publish)
        self._follower: Follower | None = None
        self._connection = ExitStack()
        daemon.health.set("kafka", f"connecting to Kafka at {broker.servers}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def pull(self, timeout: float) -> None:
        with self._starting_over_on_error():
            self._follower = self._follower or self._connect()
            self._follower.pull(min(timeout, FLOODED_WAIT) if self.worker.is_flooded else timeout)
        if not self._daemon.health.has_waiting_input:
            self.worker.end_flood()

    def work(self, seconds: float) -> None:
        with self._starting_over_on_error():
            self.worker.work(seconds)

    @abstractmethod
    def _follow(self, deployment: Deployment) -> Follower: ...

    def _connect(self) -> Follower:
        store = self._daemon.store
        deployment = self._connection.enter_context(Deployment.reached(self._broker))
        if store.about.ledger:
            deployment.expect_ledger(store.about.ledger, f"the store {store.path}")
        follower = self._follow(deployment)
        self._connection.callback(follower.close)
        self._daemon.health.set("shards", "taking shards")
        self._daemon.health.set("kafka", None)
        return follower

    @contextmanager
    def _starting_over_on_error(self) -> Iterator[None]:
        try:
            yield
        except KafkaError as error:
            self._daemon.health.set("kafka", explain(self._broker, error))
            self._daemon.metrics.reconnects.inc()
            self._follower = None
            self._connection.close()
            self._daemon.stopping.wait(RETRY_SECONDS)
