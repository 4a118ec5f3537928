"""The second stage: ledger partitions into the store. Owners and replicas both do this."""

import logging
import time
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, ExitStack, suppress
from itertools import chain
from typing import Any

from kafka import TopicPartition
from kafka.errors import OffsetOutOfRangeError

from verblattice.daemon.loop import Daemon
from verblattice.errors import StoreError, VerblatticeError
from verblattice.kafka.deployment import Deployment
from verblattice.kafka.group import JOINING, Member
from verblattice.kafka.topics import PROBE_SECONDS
from verblattice.pipeline.following import store_messages
from verblattice.pipeline.worker import Worker
from verblattice.records.intake import Tally
from verblattice.store import shard_leases
from verblattice.store.shards import get_totals

logger = logging.getLogger(__name__)

FETCH_SIZES = {"fetch_max_bytes": 2**23, "max_partition_fetch_bytes": 2**21}


class Follower(ABC):
    """Follows the shards that its member is given, on one set of connections.

    The loop calls `pull`, which blocks for its timeout, and longer while shards change hands. After
    a `KafkaError`, close it and make a new one.
    """

    def __init__(
        self,
        daemon: Daemon,
        worker: Worker,
        deployment: Deployment,
        member: AbstractContextManager[Member],
    ) -> None:
        self._daemon, self._worker, self._deployment = daemon, worker, deployment
        self._assignment: list[TopicPartition] | None = None
        self._positions: dict[int, int] = {}
        self._catching_up: dict[int, int] = {}
        """Shards that are not current yet, each with the offset that it must reach."""
        self._last_contact = self._leased_at = 0.0
        self._leased: set[int] = set()
        self._connections = ExitStack()
        self._member = self._connections.enter_context(member)

    def close(self) -> None:
        self._worker.pause()
        with self._connections, suppress(StoreError):
            shard_leases.renew(self._daemon.store, (), 0)

    def pull(self, timeout: float) -> None:
        store, thresholds = self._daemon.store, self._deployment.manifest.thresholds
        if thresholds not in (None, store.about.thresholds):
            logger.info("taking the deployment's thresholds", extra={"to": str(thresholds)})
            store.amend(thresholds=thresholds)
            self._change_shards()
        try:
            polled = self._member.poll(timeout)
        except OffsetOutOfRangeError as error:
            self._deployment.verify()
            for partition, offset in error.args[0].items():
                self._check_range(partition, offset)
            raise
        if self._member.assignment is not self._assignment:
            self._change_shards()
        if polled or time.monotonic() > self._last_contact + PROBE_SECONDS:
            self._deployment.verify()
            self._deployment.refresh()
            manifest = self._deployment.manifest
            store.amend(profile=manifest.profile, rules=manifest.rules)
            self._last_contact = time.monotonic()
        places = self._member.positions()
        positions = {place.partition: at for place, at in places.items()}
        if polled:
            self._store(polled, positions)
        for shard, end in list(self._catching_up.items()):
            if positions.get(shard, 0) >= end:
                self._begin(shard)
                del self._catching_up[shard]
        self._tend_candidates(has_news=bool(polled))
        self._daemon.note_progress("ledger", self._member.lag(places), bool(polled))
        self._report()

    @abstractmethod
    def _prepare(self, shards: list[int]) -> None:
        """Let go of the former shards, and get ready for these."""

    @abstractmethod
    def _begin(self, shard: int) -> None:
        """It has caught up."""

    @abstractmethod
    def _tend_candidates(self, has_news: bool) -> None: ...

    def _change_shards(self) -> None:
        """Even a shard that comes straight back is taken anew: it may have had another owner."""
        self._worker.pause()
        self._assignment, self._catching_up = self._member.assignment, {}
        shards = [partition.partition for partition in self._assignment or ()]
        self._prepare(shards)
        if self._assignment is None:
            return
        for lost in self._positions.keys() - shards:
            self._worker.forget(lost)
        logger.info("taking shards", extra={"shards": shards})
        with self._daemon.store.reading() as cursors:
            self._positions = {shard: get_totals(cursors, shard).position for shard in shards}
        if shards:
            # Last, since what is published rests on the ledger as it was then. That holds even if
            # we were frozen meanwhile, and another owner has come and gone.
            ends = self._member.client.end_offsets(self._assignment)
            self._catching_up = {partition.partition: end for partition, end in ends.items()}
            self._member.start({p: self._positions[p.partition] for p in self._assignment})

    def _store(self, polled: dict[TopicPartition, list[Any]], positions: dict[int, int]) -> None:
        reached, metrics = {shard: positions[shard] for _, shard in polled}, self._daemon.metrics
        with metrics.commit_time.time():
            appended = store_messages(self._daemon.store, chain(*polled.values()), reached)
        self._positions |= reached
        metrics.count(Tally(known=appended.known))
        self._worker.note(appended)

    def _check_range(self, partition: TopicPartition, offset: int) -> None:
        first = self._deployment.offsets([partition], "earliest")[partition]
        end = self._deployment.offsets([partition], "latest")[partition]
        if not first <= offset <= end:
            raise VerblatticeError(
                f"the ledger has lost records: {partition.topic} partition {partition.partition} "
                f"holds offsets {first} to {end}, but this store needs {offset}. Restore a backup "
                "that lies within them, or `carry` a whole store to another --topic-prefix"
            )

    def _report(self) -> None:
        trouble = None
        if self._assignment is None:
            trouble = JOINING
        elif self._catching_up:
            trouble = "catching up with the ledger"
        current = {shard for _, shard in self._assignment or () if shard not in self._catching_up}
        seconds = self._deployment.broker.session_timeout
        if current != self._leased or time.monotonic() > self._leased_at + seconds / 3:
            shard_leases.renew(self._daemon.store, current, seconds)
            self._leased, self._leased_at = current, time.monotonic()
        self._daemon.health.set("shards", trouble)
