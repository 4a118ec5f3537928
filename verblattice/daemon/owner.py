"""A follower that publishes the shards that the group hands it."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

from verblattice.daemon.answering import POLL_SECONDS, Answerer
from verblattice.daemon.follower import FETCH_SIZES, Follower
from verblattice.daemon.loop import Daemon
from verblattice.kafka.clients import Transactor
from verblattice.kafka.connecting import in_background
from verblattice.kafka.deployment import LEDGER, Deployment
from verblattice.kafka.group import Member
from verblattice.pipeline import publishing
from verblattice.pipeline.outcome import Update
from verblattice.pipeline.worker import Worker
from verblattice.store.verb_state import Edition, VerbKey

# A verb's first list can run to a million entries. The next owner does not wait for this.
TRANSACTION_SECONDS = 600


class Owner(Follower):
    def __init__(self, daemon: Daemon, worker: Worker, deployment: Deployment) -> None:
        member = Member.joined(deployment.broker, "owners", [LEDGER], **FETCH_SIZES)
        super().__init__(daemon, worker, deployment, member)
        self._published: dict[int, dict[VerbKey, Edition]] = {}
        self._transactors: dict[int, Transactor] = {}
        self._answerer: Answerer | None = None
        self._shard_clients = ExitStack()

    def close(self) -> None:
        with self._shard_clients:
            super().close()

    def pull(self, timeout: float) -> None:
        is_judging = self._answerer and self._answerer.is_busy
        super().pull(min(timeout, POLL_SECONDS) if is_judging else timeout)

    def publish(self, shard: int, updates: list[Update]) -> Future[None]:
        """A transaction is mostly waiting, so those of several shards can overlap."""
        messages = list(publishing.messages(self._deployment, shard, updates))
        return in_background(self._transactors[shard].commit, messages)

    def _prepare(self, shards: list[int]) -> None:
        self._shard_clients.close()
        self._answerer = None
        # Fence first, so that what is read back is final.
        with ThreadPoolExecutor(8) as pool:
            self._transactors = dict(zip(shards, pool.map(self._fence, shards), strict=True))
        if shards:
            with self._deployment.reader() as reader:
                self._published = publishing.read_back(self._deployment, reader, shards)

    def _fence(self, shard: int) -> Transactor:
        opening = Transactor.opened(self._deployment.broker, f"shard.{shard}", TRANSACTION_SECONDS)
        return self._shard_clients.enter_context(opening)

    def _begin(self, shard: int) -> None:
        if shard in self._published:
            self._worker.take(shard, self._published.pop(shard))
        else:
            answerer = Answerer(self._daemon, self._deployment, self._transactors[shard])
            self._answerer = self._shard_clients.enter_context(answerer)

    def _tend_candidates(self, has_news: bool) -> None:
        if self._answerer:
            self._answerer.answer_some(has_news)
