"""The periodic worker: dirty verbs' lists, brought up to date in slices, published and stored."""

import logging
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from verblattice.errors import VerblatticeError
from verblattice.pipeline.job import Job, Update, counts_type, expected_bytes
from verblattice.pipeline.memory import Memory
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.telling import Teller
from verblattice.records.batch import Kind
from verblattice.records.runs import NO_RECORDS
from verblattice.records.thresholds import Thresholds
from verblattice.store import elements, recent_changes
from verblattice.store.appending import Appended
from verblattice.store.shards import get_totals, put_totals
from verblattice.store.store import Store
from verblattice.store.verb_state import Edition, VerbKey, VerbState, each_state, get_state

logger = logging.getLogger(__name__)

Publish = Callable[[int, list[Update]], None]
"""Tells subscribers of one shard's updates: all of them or, if it raises, none."""

SLICE_BYTES = 40 * 2**20
"""What a slice reads: some 90,000 ordinary records. A job that needs more alone is *large*, and
only one of those is in hand at a time."""
GROWTH_BYTES = 16 * 2**20
"""What its other jobs may add as they run. Those that have not run by then go back to the round."""
COMMIT_BYTES = 32 * 2**20
SLICE_VERBS = 3_000
SLICES_AT_ONCE = 2
MAPPED_BYTES = 6 * 2**20
"""Reading a rare verb's scattered records maps many pages of the store around each."""
FLOOD_RECORDS, FLOOD_SECONDS = 20_000, 1
"""So many records in one commit mean that more are waiting."""
THREAD_RECORDS = 100
"""A smaller job spends its time in Python, where a second thread only gets in the way."""


@dataclass
class _Shard:
    dirty: dict[VerbKey, float] = field(default_factory=dict)
    """Oldest first, each with the time of its oldest unpublished record."""
    in_doubt: dict[VerbKey, Edition | None] = field(default_factory=dict)
    """What subscribers hold, where that is not what the store has."""
    suspended: set[VerbKey] = field(default_factory=set)
    vertices: int = 0


@dataclass
class _Slice:
    shard: int
    started: float
    jobs: list[Job]
    waiting: deque[Job]
    """Those that no thread has taken yet, the smallest first."""
    has_large: bool
    helper: Future[None] | None = None
    grown_bytes: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def count(self, grown_bytes: int) -> None:
        with self.lock:
            self.grown_bytes += grown_bytes
            if self.grown_bytes > GROWTH_BYTES:
                self.waiting.clear()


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
        self._memory, self._teller = Memory(budget), Teller()
        self._shards: dict[int, _Shard] = {}
        self._round: deque[VerbKey] = deque()
        self._found_large: set[VerbKey] = set()
        self._slice_verbs = SLICE_VERBS
        self._helper = ThreadPoolExecutor(1, "lattice")
        self._warming: Future[None] | None = None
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

    def warm_up(self) -> None:
        """Have the helper thread load the kernels, which would hold up the first slice."""
        self._warming = self._warming or self._helper.submit(
            _load_kernels, self._store.about.thresholds
        )

    def take_all(self) -> None:
        for number in range(self._store.about.profile.shard_count):
            self.take(number)

    def pause(self) -> None:
        """Stop on every shard. Lattices stay in memory, as the shards may well come back."""
        self._shards.clear()
        self._round.clear()
        self._memory.drop_taken()
        self._report()

    def forget(self, shard: int) -> None:
        self._memory.forget(shard)

    def note(self, appended: Appended) -> None:
        """These records have been stored."""
        if appended.records >= FLOOD_RECORDS:
            self.flooded_until = time.monotonic() + FLOOD_SECONDS
        for key, received in appended.changed.items():
            if shard := self._shards.get(key.shard):
                if key in appended.reduced:
                    shard.suspended.discard(key)
                if key not in shard.suspended:
                    shard.dirty.setdefault(key, received)
        self._report()

    def catch_up(self, progress: Callable[[int, int], None] = lambda *_: None) -> None:
        """One whole round. `progress` is told how many verbs are done, and of how many."""
        self.start_round()
        total, begun = self.backlog, deque[_Slice]()
        # The helper thread has the next slice to work on while one goes to disk, and this thread
        # has it while the helper is on a very large verb.
        while begun or self.backlog:
            has_room = self.backlog and len(begun) < SLICES_AT_ONCE
            if has_room and self._begin_slice(begun):
                continue
            self._run(begun[0], begun[0].waiting.popleft, 0)
            self._help_meanwhile(begun)
            self._compute(begun[0])
            self._conclude(begun.popleft())
            progress(total - self.backlog, total)

    def start_round(self) -> None:
        """A round takes each verb that is dirty now once, so none can starve."""
        # In the order of their names, large and small verbs mix, and keep both threads busy.
        self._round = deque(key for shard in self._shards.values() for key in sorted(shard.dirty))

    def work(self) -> None:
        """One slice of the round, in one shard."""
        # 1. Read. 2. Work out the changes. Nothing lasts yet.
        self._begin_slice(begun := deque[_Slice]())
        self._compute(begun[0])
        self._conclude(begun[0])

    def _conclude(self, done: _Slice) -> None:
        number, jobs = done.shard, self._put_back_undone(done)
        # 3. Publish. If the next step is lost, the shard's next owner learns of this one by
        #    reading the lists back. In the other order, subscribers could miss a change.
        if self._publish and (updates := [update for job in jobs if (update := job.update())]):
            self._publish(number, updates)
            self._count(updates, jobs)
        # 4. Store.
        shard = self._shards[number]
        shard.vertices -= sum(job.state.size for job in jobs if job.key.kind == Kind.PVCC)
        unsaved = deque(jobs)
        while unsaved:
            self._save_some(number, unsaved, is_first=len(unsaved) == len(jobs))
        for job in jobs:
            self._finish(shard, job)
        self._metrics.merge_time.observe(sum(job.merge_seconds for job in jobs))
        self._metrics.worker_time.observe(time.perf_counter() - done.started)
        self._report()

    def _put_back_undone(self, done: _Slice) -> list[Job]:
        """Returns the other jobs."""
        undone = [job for job in done.jobs if not job.is_done]
        jobs = [job for job in done.jobs if job.is_done]
        for job in undone:
            if job.is_large:
                self._found_large.add(job.key)
            if job.was_kept and not job.is_large:
                self._memory.keep(job.key, job.loaded)
            else:
                self._memory.drop(job.key)
        self._round.extendleft(job.key for job in reversed(undone))
        # What is put back was read for nothing, so the next slices read less.
        self._slice_verbs = min(2 * (len(jobs) + 1 if undone else self._slice_verbs), SLICE_VERBS)
        return jobs

    def _save_some(self, number: int, unsaved: deque[Job], is_first: bool) -> None:
        """One commit. Each verb's part stands by itself, so a slice may take several."""
        saved, written = list[Job](), 0
        with self._store.writing() as cursors:
            totals = get_totals(cursors, number)
            told = self._teller.changes(cursors, unsaved) if is_first else []
            while unsaved and written < COMMIT_BYTES:
                saved.append(job := unsaved.popleft())
                before = job.state.occurrences
                written += job.save(cursors)
                totals.clauses += job.state.occurrences - before if job.key.kind == Kind.PVCC else 0
            put_totals(cursors, number, totals)
            indexed = {job.key.verb: job.element_changes for job in saved if job.element_changes}
            elements.add(cursors, number, indexed)
            recent_changes.add(cursors, told)

    def _next_jobs(self, number: int, may_be_large: bool) -> list[Job]:
        shard, jobs, read = self._shards[number], list[Job](), 0

        def has_room() -> bool:
            is_next = bool(self._round) and self._round[0].shard == number
            return is_next and read < SLICE_BYTES and len(jobs) < self._slice_verbs

        while has_room():
            with self._store.reading() as cursors:
                while has_room() and self._unreleased < MAPPED_BYTES:
                    state = get_state(cursors, key := self._round[0]) or VerbState()
                    since = shard.in_doubt.get(key, state.ranked)
                    expected = expected_bytes(state, since, self._memory.holds(key))
                    is_large = expected >= SLICE_BYTES or key in self._found_large
                    if is_large and not may_be_large:
                        return jobs
                    self._found_large.discard(self._round.popleft())
                    jobs.append(Job(cursors, key, state, since, self._memory.take(key), is_large))
                    read += SLICE_BYTES if is_large else max(expected, jobs[-1].read_bytes)
                    self._unreleased += jobs[-1].read_bytes
            if self._unreleased >= MAPPED_BYTES:
                self._unreleased = 0
                self._store.release_pages()
        return jobs

    def _begin_slice(self, begun: deque[_Slice]) -> bool:
        """Add one, unless a large job must wait. The helper thread starts from its largest job."""
        started, number = time.perf_counter(), self._round[0].shard
        if not (jobs := self._next_jobs(number, not any(one.has_large for one in begun))):
            return False
        waiting = deque(sorted(jobs, key=lambda job: (job.is_large, job.effort)))
        begun.append(new := _Slice(number, started, jobs, waiting, waiting[-1].is_large))
        if new.has_large or waiting[-1].effort >= THREAD_RECORDS:
            new.helper = self._helper.submit(self._run, new, waiting.pop, THREAD_RECORDS)
        return True

    def _help_meanwhile(self, begun: deque[_Slice]) -> None:
        """Work on later slices until the helper thread is through with the first."""
        for later in islice(begun, 1, None):
            while later.waiting and begun[0].helper and not begun[0].helper.done():
                self._run(later, later.waiting.popleft, sys.maxsize)

    def _compute(self, begun: _Slice) -> None:
        """This thread starts from the smallest job."""
        self._run(begun, begun.waiting.popleft, 0)
        if begun.helper:
            begun.helper.result()

    def _run(self, begun: _Slice, next_job: Callable[[], Job], least_effort: int) -> None:
        """Job after job, until one is smaller than that. Either thread may take the last."""
        while True:
            try:
                job = next_job()
            except IndexError:
                return
            is_large = job.is_large
            job.run(self._store.about.thresholds, self._max_vertices)
            if job.grown_bytes and not is_large:
                begun.count(job.grown_bytes)
            if job.effort < least_effort:
                return

    def _finish(self, shard: _Shard, job: Job) -> None:
        key, dirty_since = job.key, shard.dirty.pop(job.key)
        shard.vertices += job.state.size if key.kind == Kind.PVCC else 0
        if job.changes is None:
            shard.suspended.add(key)
            self._memory.drop(key)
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


def _load_kernels(thresholds: Thresholds) -> None:
    lattice = counts_type(Kind.PVCC).empty(0)
    lattice.merge(NO_RECORDS)
    lattice.rank(thresholds)
