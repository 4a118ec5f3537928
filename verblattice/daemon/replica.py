"""The read replica: it follows every shard, and writes nothing to Kafka."""

import time

from kafka.errors import KafkaError

from verblattice.daemon.answering import last_answered
from verblattice.daemon.follower import FETCH_SIZES, Follower
from verblattice.daemon.ledger_feed import LedgerFeed
from verblattice.daemon.loop import Daemon
from verblattice.kafka.broker import Broker
from verblattice.kafka.deployment import LEDGER, Deployment
from verblattice.kafka.group import Member
from verblattice.pipeline.worker import Worker
from verblattice.store import pending_candidates

TIDYING_SECONDS = 60


class Replica(Follower):
    def __init__(self, daemon: Daemon, worker: Worker, deployment: Deployment) -> None:
        shards = range(deployment.manifest.profile.words_shard + 1)
        partitions = [deployment.partition(LEDGER, shard) for shard in shards]
        member = Member.alone(deployment.broker, partitions, **FETCH_SIZES)
        super().__init__(daemon, worker, deployment, member)
        self._next_tidying = 0.0

    def _prepare(self, shards: list[int]) -> None:
        """It shares them with no one."""

    def _begin(self, shard: int) -> None:
        if shard < self._deployment.manifest.profile.shard_count:
            self._worker.take(shard)

    def _tend_candidates(self, has_news: bool) -> None:
        """Drop only those that have their verdict, since a daemon may yet run on this store."""
        if time.monotonic() < self._next_tidying:
            return
        self._next_tidying, store = time.monotonic() + TIDYING_SECONDS, self._daemon.store
        with store.reading() as cursors:
            has_some = bool(pending_candidates.oldest(cursors, 1))
        if has_some and (answered := last_answered(self._deployment)) >= 0:
            with store.writing() as cursors:
                pending_candidates.drop_through(cursors, answered)


class ReplicaFeed(LedgerFeed):
    def __init__(self, daemon: Daemon, broker: Broker) -> None:
        super().__init__(daemon, broker, publish=None)

    def _follow(self, deployment: Deployment) -> Replica:
        if not deployment.published_shards() or deployment.manifest.thresholds is None:
            raise KafkaError(f"waiting for a daemon to start under {self._broker.prefix!r}")
        manifest = deployment.manifest
        self._daemon.store.amend(profile=manifest.profile, ledger=manifest.topic_ids[LEDGER])
        return Replica(self._daemon, self.worker, deployment)
