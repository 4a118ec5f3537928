"""The periodic worker: dirty verbs' lists, brought up to date in slices, published and stored."""

import logging
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from verblattice.errors import VerblatticeError
from verblattice.pipeline.job import Job, Update
from verblattice.pipeline.memory import Memory
from verblattice.pipeline.metrics import Metrics
from verblattice.records.batch import Batch, Kind
from verblattice.store import recent_changes
from verblattice.store.store import Store
from verblattice.store.verb_state import Edition, VerbKey, VerbState, each_state, get_state

logger = logging.getLogger(__name__)

Publish = Callable[[int, list[Update]], None]
"""Tells subscribers of one shard's updates: all of them or, if it raises, none."""

SLICE_RECORDS = 100_000
SLICE_VERBS = 3_000
MAPPED_RECORDS = 15_000
"""Reading a rare verb's scattered records maps many pages of the store around each."""
FLOOD_RECORDS, FLOOD_SECONDS = 20_000, 1
"""So many records in one commit mean that more are waiting."""
THREAD_RECORDS = 500
"""A smaller job spends its time in Python, where a second thread only gets in the way."""


@dataclass
class _Shard:
    dirty: dict[VerbKey, float] = field(default_factory=dict)
    """Oldest first, each with the time of its oldest unpublished record."""
    in_doubt: dict[VerbKey, Edition | None] = field(default_factory=dict)
    """What subscribers hold, where that is not what the store has."""
    suspended: set[VerbKey] = field(default_factory=set)
    vertices: int = 0


class Worker:
    def __init__(
        self,
        store: Store,
        metrics: Metrics,
        budget: int,
        max_vertices: int,
        publish: Publish | None = None,
    ) -> None:
        self._store, self._metrics, self._publish = store, metrics, publish
        self._max_vertices = max_vertices
        self._memory = Memory(budget)
        self._shards: dict[int, _Shard] = {}
        self._round: deque[VerbKey] = deque()
        self._helper = ThreadPoolExecutor(1, "lattice")
        self.flooded_until, self._unreleased = 0.0, 0
        self._oldest: float | None = None
        metrics.oldest.set_function(lambda: max(0, time.time() - (self._oldest or time.time())))

    @property
    def backlog(self) -> int:
        """The verbs left in this round."""
        return len(self._round)

    @property
    def suspended(self) -> list[str]:
        return sorted(key.verb for shard in self._shards.values() for key in shard.suspended)

    def take(self, number: int, published: Mapping[VerbKey, Edition] | None = None) -> None:
        """Start on a shard. `published` is what subscribers hold, if the store may not know."""
        shard, thresholds, now = _Shard(), self._store.about.thresholds, time.time()
        with self._store.reading() as cursors:
            states = dict(pair for kind in Kind for pair in each_state(cursors, number, kind))
        for key, edition in (published or {}).items():
            if edition.revision > states.get(key, VerbState()).records:
                raise VerblatticeError(
                    f"the published list of {key.verb!r} counts records that the ledger lacks; "
                    "the output topics are another corpus's, so choose another --topic-prefix"
                )
        for key, state in states.items():
            shard.vertices += state.size if key.kind == Kind.PVCC else 0
            if published is not None and published.get(key) != state.changed:
                shard.in_doubt[key] = published.get(key)
            if state.suspended_at >= self._max_vertices:
                shard.suspended.add(key)
            elif key in shard.in_doubt or not state.is_current(thresholds):
                shard.dirty[key] = now
        self._shards[number] = shard
        self._report()

    def pause(self) -> None:
        """Stop on every shard. Lattices stay in memory, as the shards may well come back."""
        self._shards.clear()
        self._round.clear()
        self._report()

    def forget(self, shard: int) -> None:
        self._memory.forget(shard)

    def note(self, batch: Batch) -> None:
        """The batch has been stored."""
        if sum(chunk.records for chunk in batch.chunks) * len(self._shards) >= FLOOD_RECORDS:
            self.flooded_until = time.monotonic() + FLOOD_SECONDS
        if shard := self._shards.get(batch.shard):
            for chunk in batch.chunks:
                key = VerbKey(batch.shard, chunk.kind, chunk.verb)
                if key not in shard.suspended:
                    shard.dirty.setdefault(key, batch.received)
            self._report()

    def start_round(self) -> None:
        """A round takes each verb that is dirty now once, so none can starve."""
        self._round = deque(key for shard in self._shards.values() for key in shard.dirty)

    def work(self) -> None:
        """One slice of the round, in one shard."""
        started, number = time.perf_counter(), self._round[0].shard
        # 1. Read. 2. Work out the changes. Nothing lasts yet.
        jobs = self._next_jobs(number)
        self._run(jobs)
        # 3. Publish. If the next step is lost, the shard's next owner learns of this one by
        #    reading the lists back. In the other order, subscribers could miss a change.
        if self._publish and (updates := [update for job in jobs if (update := job.update())]):
            self._publish(number, updates)
            self._count(updates, jobs)
        # 4. Store.
        shard = self._shards[number]
        shard.vertices -= sum(job.state.size for job in jobs if job.key.kind == Kind.PVCC)
        with self._store.writing() as cursors:
            for job in jobs:
                job.save(cursors)
            changed = (job for job in jobs if job.changes and job.changes.count)
            recent_changes.add(
                cursors, [job.news() for job in islice(changed, recent_changes.KEPT)]
            )
        for job in jobs:
            self._finish(shard, job)
        self._metrics.merge_time.observe(sum(job.merge_seconds for job in jobs))
        self._metrics.worker_time.observe(time.perf_counter() - started)
        self._report()

    def _next_jobs(self, number: int) -> list[Job]:
        shard, jobs, weight = self._shards[number], list[Job](), 0

        def has_room() -> bool:
            is_next = bool(self._round) and self._round[0].shard == number
            return is_next and weight < SLICE_RECORDS and len(jobs) < SLICE_VERBS

        while has_room():
            with self._store.reading() as cursors:
                while has_room() and self._unreleased < MAPPED_RECORDS:
                    key = self._round.popleft()
                    state, kept = get_state(cursors, key) or VerbState(), self._memory.take(key)
                    jobs.append(
                        Job(cursors, key, state, shard.in_doubt.get(key, state.ranked), kept)
                    )
                    weight += jobs[-1].weight
                    self._unreleased += jobs[-1].weight
            if self._unreleased >= MAPPED_RECORDS:
                self._unreleased = 0
                self._store.release_pages()
        return jobs

    def _run(self, jobs: list[Job]) -> None:
        """The helper starts from the largest job, and this thread from the smallest."""
        waiting = deque(sorted(jobs, key=lambda job: job.records))
        arguments = self._store.about.thresholds, self._max_vertices

        def run(next_job: Callable[[], Job], at_least: int) -> None:
            while True:
                try:
                    job = next_job()
                except IndexError:
                    return
                job.run(*arguments)
                if job.records < at_least:
                    return

        helping = waiting[-1].records >= THREAD_RECORDS
        helper = self._helper.submit(run, waiting.pop, THREAD_RECORDS) if helping else None
        run(waiting.popleft, 0)
        if helper:
            helper.result()

    def _finish(self, shard: _Shard, job: Job) -> None:
        key, dirty_since = job.key, shard.dirty.pop(job.key)
        shard.vertices += job.state.size if key.kind == Kind.PVCC else 0
        if job.changes is None:
            shard.suspended.add(key)
            logger.warning(
                "%r is suspended: it needs over %d vertices. Its records are kept; "
                "raise --max-vertices to go on with it",
                *(key.verb, self._max_vertices),
            )
            return
        shard.in_doubt.pop(key, None)
        self._memory.keep(key, job.loaded)
        if self._publish:
            self._metrics.freshness.observe(time.time() - dirty_since)

    def _count(self, updates: list[Update], jobs: list[Job]) -> None:
        for kind in Kind:
            changes = (row for u in updates if u.key.kind == kind for row in u.changes)
            removed = sum(not row.frequency for row in changes)
            gain = sum(job.gain for job in jobs if job.key.kind == kind)
            self._metrics.removed.labels(kind.label).inc(removed)
            self._metrics.added.labels(kind.label).inc(gain + removed)

    def _report(self) -> None:
        shards, metrics = self._shards.values(), self._metrics
        self._oldest = min((next(iter(s.dirty.values())) for s in shards if s.dirty), default=None)
        metrics.shards.set(len(shards))
        metrics.dirty.set(sum(len(shard.dirty) for shard in shards))
        metrics.suspended.set(sum(len(shard.suspended) for shard in shards))
        metrics.vertices.set(sum(shard.vertices for shard in shards))
        metrics.memory.set(self._memory.used)
