"""The daemon on Kafka: it routes input, and owns shards."""

import logging
import socket
from collections import Counter
from concurrent.futures import Future
from contextlib import ExitStack

import xxhash

from verblattice.consumers import router_process
from verblattice.consumers.routing import Report
from verblattice.daemon.ledger_feed import LedgerFeed
from verblattice.daemon.loop import Daemon
from verblattice.daemon.owner import Owner
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.kafka.deployment import LEDGER, Deployment
from verblattice.kafka.group import JOINING
from verblattice.logs import LogFormat
from verblattice.pipeline import publishing
from verblattice.pipeline.outcome import Update
from verblattice.records.intake import Tally

logger = logging.getLogger(__name__)


class KafkaFeed(LedgerFeed):
    def __init__(
        self, daemon: Daemon, broker: Broker, accept_loss: bool, log_format: LogFormat
    ) -> None:
        super().__init__(daemon, broker, self._publish)
        place = f"{socket.gethostname()} {daemon.store.path.resolve()}".encode(errors="replace")
        name = xxhash.xxh64_hexdigest(place)
        self._orders = router_process.Orders(broker, name, accept_loss, log_format)
        self._routing = ExitStack()
        self._has_started = False
        self._fatal: str | None = None
        daemon.health.set("routing", f"connecting to Kafka at {broker.servers}")
        # It loads while this process sets the topics up.
        self._begin_routing = self._routing.enter_context(
            router_process.standing_by(self._on_report)
        )

    def __exit__(self, *_: object) -> None:
        with self._routing:
            super().__exit__()

    def pull(self, timeout: float) -> None:
        if self._fatal:
            raise VerblatticeError(self._fatal)
        super().pull(timeout)

    def _publish(self, shard: int, updates: list[Update]) -> Future[None]:
        assert isinstance(self._follower, Owner)
        return self._follower.publish(shard, updates)

    def _follow(self, deployment: Deployment) -> Owner:
        store, request = self._daemon.store, self._daemon.settings.counting.profile
        if store.about.ledger:
            request = store.about.profile.joined(request)
        deployment.open(request, self._orders.accept_loss and not self._has_started)
        if not self._has_started:
            self._settle_thresholds(deployment)
        manifest = deployment.manifest
        store.amend(profile=manifest.profile, ledger=manifest.topic_ids[LEDGER])
        if not self._has_started:
            self._begin_routing(self._orders)
            self._has_started = True
        return Owner(self._daemon, self.worker, deployment)

    def _settle_thresholds(self, deployment: Deployment) -> None:
        """Those that are given change the deployment's, for every daemon. The others stay."""
        about, before = self._daemon.store.about, deployment.manifest.thresholds
        if before is None and not about.ledger:
            before = publishing.published_thresholds(deployment)
        wanted = self._daemon.settings.counting.thresholds(before or about.thresholds)
        if before not in (None, wanted):
            change = {"before": str(before), "after": str(wanted)}
            logger.warning("changing the thresholds of the whole deployment", extra=change)
        deployment.set_thresholds(wanted)

    def _on_report(self, report: Report) -> None:
        daemon = self._daemon
        if report.fatal:
            self._fatal = self._fatal or report.trouble
            return
        if not report.trouble:
            daemon.health.set("routers", JOINING if report.lag is None else None)
        # To have connected again does not show that what failed now works.
        if report.trouble or report.has_moved or report.lag == 0:
            daemon.health.set("routing", report.trouble)
        daemon.metrics.reconnects.inc(bool(report.trouble))
        daemon.metrics.count(Tally(**{name: Counter(n) for name, n in report.counts.items()}))
        if report.lag is not None:
            daemon.note_progress("input", report.lag, report.has_moved)
