"""Verdicts on the candidates in the ledger, each published exactly once."""

import msgspec

from verblattice.daemon.loop import Daemon
from verblattice.kafka.clients import Message, Transactor
from verblattice.kafka.deployment import ANSWERED, VERDICTS, Deployment
from verblattice.store import pending_candidates
from verblattice.store.words import Moment
from verblattice.views.verdicts import Judge

SLICE_CANDIDATES = 1_000
_KEY = b"offset"


def last_answered(deployment: Deployment) -> int:
    """The ledger offset of the last candidates that have their verdicts."""
    return int(deployment.books(ANSWERED).get(_KEY, -1))


class Answerer:
    """For the owner of the words shard, once it has fenced the former one."""

    def __init__(self, daemon: Daemon, deployment: Deployment, transactor: Transactor) -> None:
        self._daemon, self._deployment, self._transactor = daemon, deployment, transactor
        self._judge = Judge(daemon.store, Moment(0, 0))
        self.is_busy = True
        self._answered = last_answered(deployment)

    def answer_some(self, has_news: bool) -> None:
        if not (self.is_busy or has_news):
            return
        store, metrics = self._daemon.store, self._daemon.metrics
        with store.reading() as cursors:
            waiting = pending_candidates.oldest(cursors, SLICE_CANDIDATES)
        self.is_busy = bool(waiting)
        if unanswered := [batch for batch in waiting if batch.offset > self._answered]:
            with metrics.verdict_time.time():
                self._publish(unanswered)
        if waiting:
            with store.writing() as cursors:
                pending_candidates.drop_through(cursors, self._answered)

    def _publish(self, batches: list[pending_candidates.Pending]) -> None:
        verdicts = []
        for batch in batches:
            if (moment := Moment(batch.sentences, batch.toggles)) != self._judge.moment:
                self._judge = Judge(self._daemon.store, moment)
            verdicts += self._judge.verdicts(batch.candidates)
        topic, last = self._deployment.broker.topic(VERDICTS), batches[-1].offset
        messages = [
            Message(topic, None, str(v.id).encode(), msgspec.json.encode(v)) for v in verdicts
        ]
        self._transactor.commit([*messages, self._deployment.book(ANSWERED, _KEY, b"%d" % last)])
        self._answered = last
        for verdict in verdicts:
            self._daemon.metrics.verdicts.labels(verdict.verdict).inc()
