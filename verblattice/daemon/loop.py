"""The daemon: take input, work a slice, and again."""

import logging
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from verblattice.daemon.health import Health
from verblattice.daemon.probes import operator_routes
from verblattice.daemon.settings import Settings
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.worker import Publish, Worker
from verblattice.store.store import Store
from verblattice.web.routes import reader_routes
from verblattice.web.server import serving

logger = logging.getLogger(__name__)

LONGEST_WAIT = 1
GRACE_SECONDS = 3
SWITCH_SECONDS = 0.0002
"""The other threads need the GIL often and briefly, and would by default wait 5 ms each time."""
FLOOD_SHARE = 0.2
"""The worker's share of the time while input pours in, and would soon outdate its lists."""


@dataclass
class Daemon:
    """What the loop shares with its feed."""

    settings: Settings
    store: Store
    metrics: Metrics
    health: Health
    stopping: threading.Event

    def worker(self, publish: Publish | None) -> Worker:
        limits = self.settings.memory, self.settings.counting.max_vertices
        worker = Worker(self.store, self.metrics, *limits, publish)
        worker.warm_up()
        return worker

    def note_progress(self, stage: str, lag: int, has_moved: bool) -> None:
        self.health.note_progress(stage, lag, has_moved)
        self.metrics.lag.labels(stage).set(lag)


class Feed(Protocol):
    """Joins a source of input, and a place for updates, to the worker."""

    worker: Worker

    def pull(self, timeout: float) -> None:
        """Store a bounded amount of new input, waiting up to `timeout` seconds for some."""

    def work(self, seconds: float) -> None:
        """Have the worker go on for about that long, and for one slice at least."""


class _Abandon(BaseException):
    """Cuts short a step that outlasts the grace period. Every step is safe to lose."""


def run(settings: Settings, open_feed: Callable[[Daemon], AbstractContextManager[Feed]]) -> None:
    """Returns after SIGTERM or SIGINT."""
    metrics, health = Metrics(), Health()
    sys.setswitchinterval(SWITCH_SECONDS)
    with (
        _stop_on_signal() as stopping,
        Store(settings.store, write=True) as store,
        reader_routes(settings.store, settings.encoder, health.complaints) as page,
        serving(settings.http, operator_routes(metrics, health) + page, settings.http_hosts) as url,
    ):
        store.amend(thresholds=settings.counting.thresholds(store.about.thresholds))
        metrics.ready.set_function(lambda: not health.troubles)
        for stage in ("input", "ledger"):
            metrics.stalled.labels(stage).set_function(partial(health.stalled_seconds, stage))
        metrics.store_size.set_function(store.size)
        metrics.disk_free.set_function(lambda: shutil.disk_usage(store.path).free)
        with open_feed(Daemon(settings, store, metrics, health, stopping)) as feed:
            logger.info("started", extra={"store": str(store.path), "http": url})
            health.set("daemon", None)
            _loop(feed, settings.interval, health, stopping)
    logger.info("stopped")


def _loop(feed: Feed, interval: float, health: Health, stopping: threading.Event) -> None:
    worker, next_round, next_slice = feed.worker, 0.0, 0.0
    while not stopping.is_set():
        health.beat()
        next_step = max(min(next_slice, worker.flooded_until), 0 if worker.backlog else next_round)
        feed.pull(min(max(next_step - time.monotonic(), 0), LONGEST_WAIT))
        if (now := time.monotonic()) < min(next_slice, worker.flooded_until):
            continue
        if not worker.backlog and now >= next_round:
            next_round = now + interval
            worker.start_round()
        if worker.backlog:
            feed.work(0 if worker.is_flooded else LONGEST_WAIT)
            next_slice = now + (time.monotonic() - now) / FLOOD_SHARE


@contextmanager
def _stop_on_signal() -> Iterator[threading.Event]:
    stopping = threading.Event()

    def stop(*_: object) -> None:
        if not stopping.is_set():
            # From another thread, as this one may be holding the event's lock.
            threading.Thread(target=stopping.set).start()
            signal.alarm(GRACE_SECONDS)

    def abandon(*_: object) -> None:
        raise _Abandon

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGALRM, abandon)
    with suppress(_Abandon):
        yield stopping
    signal.alarm(0)
