"""A slice is some jobs of one shard. The caller's thread and a helper thread share them."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future, wait

from verblattice.pipeline.job import Job
from verblattice.pipeline.rare_jobs import RareJobs
from verblattice.records.thresholds import Thresholds

Task = Job | RareJobs

GROWTH_BYTES = 16 * 2**20
"""What a slice's jobs may add as they run, unless they are large. The others are then left."""
THREAD_RECORDS = 100
"""A smaller job spends its time in Python, where a second thread only gets in the way."""


class Slice:
    def __init__(self, shard: int, thresholds: Thresholds, max_size: int) -> None:
        self.shard, self.started = shard, time.perf_counter()
        self.tasks: list[Task] = []
        self.read_bytes = self.grown_bytes = 0
        self.has_large = False
        self._settings = thresholds, max_size
        self._waiting: deque[Task] = deque()
        """Those that no thread has taken yet, the smallest first."""
        self._helper: Future[None] | None = None
        self._lock = threading.Lock()
        self._rare: RareJobs | None = None

    def rare_jobs(self) -> RareJobs:
        """The task that the next rare verb joins."""
        if not self._rare or self._rare.is_full:
            self._rare = RareJobs()
            self.tasks.append(self._rare)
        return self._rare

    def start(self, helper: Executor) -> None:
        """The helper thread starts from the largest job."""
        self._waiting.extend(sorted(self.tasks, key=lambda task: (task.is_large, task.effort)))
        self.has_large = self._waiting[-1].is_large
        if self.has_large or self._waiting[-1].effort >= THREAD_RECORDS:
            self._helper = helper.submit(self._run, self._waiting.pop, THREAD_RECORDS)

    def finish(self, later: Iterable["Slice"]) -> None:
        """This thread starts from the smallest. While it must wait, it works on later slices."""
        self._run(self._waiting.popleft, 0)
        if self._helper:
            for other in later:
                while other._waiting and not self._helper.done():
                    other._run(other._waiting.popleft, sys.maxsize)
            self._helper.result()

    def abandon(self) -> None:
        """Once it returns, no thread is at work on it."""
        self._waiting.clear()
        wait([self._helper] if self._helper else [])

    def _run(self, next_task: Callable[[], Task], least_effort: int) -> None:
        """One after another, until one is smaller than that. Either thread may take the last."""
        while True:
            try:
                task = next_task()
            except IndexError:
                return
            is_large = task.is_large
            task.run(*self._settings)
            with self._lock:
                self.grown_bytes += 0 if is_large else task.grown_bytes
                if self.grown_bytes > GROWTH_BYTES:
                    self._waiting.clear()
            if task.effort < least_effort:
                return
