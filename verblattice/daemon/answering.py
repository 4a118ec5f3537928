"""Verdicts on the candidates in the ledger, each published exactly once."""

import logging
import time
from contextlib import ExitStack
from typing import NamedTuple

import msgspec

from verblattice.daemon import judging
from verblattice.daemon.loop import Daemon
from verblattice.errors import VerblatticeError
from verblattice.idioms.models import HOW_TO_INSTALL, is_installed
from verblattice.kafka.clients import Message, Transactor
from verblattice.kafka.deployment import ANSWERED, VERDICTS, Deployment
from verblattice.processes import Helper
from verblattice.store import pending_candidates

logger = logging.getLogger(__name__)

SLICE_CANDIDATES = 1_000
POLL_SECONDS, RETRY_SECONDS = 0.02, 30
_KEY = b"offset"


class _Slice(NamedTuple):
    offset: int
    """That of its last candidates."""
    started: float


def last_answered(deployment: Deployment) -> int:
    """The ledger offset of the last candidates that have their verdicts."""
    return int(deployment.books(ANSWERED).get(_KEY, -1))


class Answerer(ExitStack):
    """For the owner of the words shard, once it has fenced the former one.

    A helper process judges one slice at a time, while the loop goes on.
    """

    def __init__(self, daemon: Daemon, deployment: Deployment, transactor: Transactor) -> None:
        super().__init__()
        self._daemon, self._deployment, self._transactor = daemon, deployment, transactor
        self.is_busy, self._answered = True, last_answered(deployment)
        self._helper: Helper | None = None
        self._slice: _Slice | None = None
        self._next_try = 0.0

    def answer_some(self, has_news: bool) -> None:
        """It never waits for the helper."""
        if self._slice and self._helper and self._helper.is_done():
            self._finish(self._helper, self._slice)
        if not self._slice and (self.is_busy or has_news) and time.monotonic() >= self._next_try:
            self._begin()

    def _begin(self) -> None:
        store = self._daemon.store
        with store.reading() as cursors:
            waiting = pending_candidates.oldest(cursors, SLICE_CANDIDATES)
        self.is_busy = bool(waiting)
        if waiting and waiting[0].offset <= self._answered:
            with store.writing() as cursors:
                pending_candidates.drop_through(cursors, self._answered)
        if unanswered := [batch for batch in waiting if batch.offset > self._answered]:
            if not (self._helper or is_installed()):
                logger.warning("verdicts are by counts; for far better ones: %s", HOW_TO_INSTALL)
            self._helper = self._helper or self.enter_context(Helper())
            path, encoder = store.path.resolve(), self._daemon.settings.encoder
            self._helper.submit(judging.verdicts, path, encoder, unanswered)
            self._slice = _Slice(unanswered[-1].offset, time.monotonic())

    def _finish(self, helper: Helper, done: _Slice) -> None:
        self._slice, metrics = None, self._daemon.metrics
        try:
            verdicts = helper.result()
        except (VerblatticeError, ChildProcessError) as error:
            logger.error("candidates are waiting: %s", error)
            self._helper, self._next_try = None, time.monotonic() + RETRY_SECONDS
            self.close()
            return
        topic = self._deployment.broker.topic(VERDICTS)
        messages = [
            Message(topic, None, str(v.id).encode(), msgspec.json.encode(v)) for v in verdicts
        ]
        self._transactor.commit(
            [*messages, self._deployment.book(ANSWERED, _KEY, b"%d" % done.offset)]
        )
        self._answered = done.offset
        metrics.verdict_time.observe(time.monotonic() - done.started)
        for verdict in verdicts:
            metrics.verdicts.labels(verdict.verdict).inc()
