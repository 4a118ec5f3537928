"""The second stage: the ledger partitions that the group hands us, into the store and out."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain
from typing import Any

from kafka import TopicPartition
from kafka.errors import OffsetOutOfRangeError

from verblattice.daemon.answering import Answerer
from verblattice.daemon.loop import Daemon
from verblattice.errors import StoreError, VerblatticeError
from verblattice.kafka.clients import Transactor
from verblattice.kafka.deployment import LEDGER, PROBE_SECONDS, Deployment
from verblattice.kafka.group import Member
from verblattice.pipeline import publishing
from verblattice.pipeline.following import store_messages
from verblattice.pipeline.job import Update
from verblattice.pipeline.worker import Worker
from verblattice.records.intake import Tally
from verblattice.store import shard_leases
from verblattice.store.shards import get_totals
from verblattice.store.verb_state import Edition, VerbKey

logger = logging.getLogger(__name__)

# A verb's first list can run to a million entries. The next owner does not wait for this.
TRANSACTION_SECONDS = 600


class Owner:
    """Owns the shards that the group gives this daemon, on one set of connections.

    The loop calls `pull`, which blocks for its timeout, and longer while shards change hands. After
    either method raises a `KafkaError`, close it and make a new `Owner`.
    """

    def __init__(self, daemon: Daemon, worker: Worker, deployment: Deployment) -> None:
        self._daemon, self._worker, self._deployment = daemon, worker, deployment
        self._assignment: list[TopicPartition] | None = None
        self._positions: dict[int, int] = {}
        self._catching_up: dict[int, int] = {}
        """Shards that must not publish yet, each with the offset that it must reach."""
        self._published: dict[int, dict[VerbKey, Edition]] = {}
        self._transactors: dict[int, Transactor] = {}
        self._last_contact = self._leased_at = 0.0
        self._answerer: Answerer | None = None
        self._leased: set[int] = set()
        self._shard_clients, self._membership = ExitStack(), ExitStack()
        sizes = {"fetch_max_bytes": 2**23, "max_partition_fetch_bytes": 2**21}
        member = Member.joined(deployment.broker, "owners", [LEDGER], **sizes)
        self._member = self._membership.enter_context(member)

    def close(self) -> None:
        self._worker.pause()
        with self._shard_clients, self._membership, suppress(StoreError):
            shard_leases.renew(self._daemon.store, (), 0)

    def pull(self, timeout: float) -> None:
        try:
            polled = self._member.poll(0 if self._answerer and self._answerer.is_busy else timeout)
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
            self._daemon.store.amend(profile=manifest.profile, rules=manifest.rules)
            self._last_contact = time.monotonic()
        positions = {place.partition: at for place, at in self._member.positions().items()}
        if polled:
            self._store(polled, positions)
        for shard, end in list(self._catching_up.items()):
            if positions.get(shard, 0) >= end:
                self._begin_publishing(shard)
        if self._answerer:
            self._answerer.answer_some(has_news=bool(polled))
        self._report()

    def publish(self, shard: int, updates: list[Update]) -> None:
        self._transactors[shard].commit(publishing.messages(self._deployment, updates))

    def _change_shards(self) -> None:
        """Even a shard that comes straight back is taken anew: it may have had another owner."""
        self._worker.pause()
        self._shard_clients.close()
        self._answerer = None
        self._assignment, self._catching_up, self._transactors = self._member.assignment, {}, {}
        if self._assignment is None:
            return
        shards = [partition.partition for partition in self._assignment]
        for lost in self._positions.keys() - shards:
            self._worker.forget(lost)
        logger.info("taking shards", extra={"shards": shards})
        with self._daemon.store.reading() as cursors:
            self._positions = {shard: get_totals(cursors, shard).position for shard in shards}
        # Fence first, so that what is read back is final.
        with ThreadPoolExecutor(8) as pool:
            self._transactors = dict(zip(shards, pool.map(self._fence, shards), strict=True))
        if shards:
            with self._deployment.reader() as reader:
                self._published = publishing.read_back(self._deployment, reader, shards)
            # Last, since what is published rests on the ledger as it was then. That holds even if
            # we were frozen meanwhile, and another owner has come and gone.
            ends = self._member.client.end_offsets(self._assignment)
            self._catching_up = {partition.partition: end for partition, end in ends.items()}
            self._member.start({p: self._positions[p.partition] for p in self._assignment})

    def _fence(self, shard: int) -> Transactor:
        opening = Transactor.opened(self._deployment.broker, f"shard.{shard}", TRANSACTION_SECONDS)
        return self._shard_clients.enter_context(opening)

    def _begin_publishing(self, shard: int) -> None:
        if shard in self._published:
            self._worker.take(shard, self._published.pop(shard))
        else:
            self._answerer = Answerer(self._daemon, self._deployment, self._transactors[shard])
        del self._catching_up[shard]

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
            trouble = "joining the consumer group"
        elif self._catching_up:
            trouble = "catching up with the ledger"
        current = {shard for _, shard in self._assignment or () if shard not in self._catching_up}
        seconds = self._deployment.broker.session_timeout
        if current != self._leased or time.monotonic() > self._leased_at + seconds / 3:
            shard_leases.renew(self._daemon.store, current, seconds)
            self._leased, self._leased_at = current, time.monotonic()
        self._daemon.health.set("shards", trouble)
        self._daemon.metrics.lag.labels("ledger").set(self._member.lag())
