"""The periodic worker: dirty verbs' lists, brought up to date in slices, published and stored."""

import logging
import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from verblattice.errors import VerblatticeError
from verblattice.pipeline.job import Job, counts_type, expected_bytes
from verblattice.pipeline.memory import Memory
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.outcome import Outcome, Suspension, Update
from verblattice.pipeline.rare_jobs import RareJobs, is_rare
from verblattice.pipeline.slices import Slice
from verblattice.pipeline.telling import Teller
from verblattice.records.batch import Kind
from verblattice.records.element_counts import ElementChanges
from verblattice.records.runs import NO_RECORDS
from verblattice.records.thresholds import Thresholds
from verblattice.store import elements, recent_changes
from verblattice.store.appending import Appended
from verblattice.store.shards import get_totals, put_totals
from verblattice.store.store import Store
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import Edition, VerbKey, VerbState, each_state, get_state

logger = logging.getLogger(__name__)

Publish = Callable[[int, list[Update]], Future[None] | None]
"""Tells subscribers of one shard's updates: all of them or, if it fails, none. It may go on in the
background, and is not called again for that shard meanwhile."""

SLICE_BYTES = 40 * 2**20
"""What a slice reads: some 90,000 ordinary records. A job that needs more alone is *large*, and
only one of those is in hand at a time."""
UNSAVED_BYTES = 8 * 2**20
"""Slices that hold less in all are saved together."""
COMMIT_BYTES = 32 * 2**20
SLICE_VERBS = 3_000
SLICES_AT_ONCE = 2
MAPPED_BYTES = 6 * 2**20
"""Reading a rare verb's scattered records maps many pages of the store around each."""
FLOOD_RECORDS, FLOOD_SECONDS = 20_000, 1
"""So many records in one commit mean that more are waiting."""

Result = Outcome | Suspension


@dataclass
class _Shard:
    dirty: dict[VerbKey, float] = field(default_factory=dict)
    """Oldest first, each with the time of its oldest unpublished record."""
    in_doubt: dict[VerbKey, Edition | None] = field(default_factory=dict)
    """What subscribers hold, where that is not what the store has."""
    suspended: set[VerbKey] = field(default_factory=set)
    vertices: int = 0


@dataclass
class _Unsaved:
    """Slices that are worked out."""

    slices: list[Slice] = field(default_factory=list)
    results: deque[Result] = field(default_factory=deque)
    updates: list[Update] = field(default_factory=list)
    publishing: dict[int, Future[None] | None] = field(default_factory=dict)
    """By shard."""

    @property
    def is_full(self) -> bool:
        return sum(one.read_bytes + one.grown_bytes for one in self.slices) >= UNSAVED_BYTES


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
        self._misfits: set[VerbKey] = set()
        """Rare verbs that need a job of their own."""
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

    @property
    def is_flooded(self) -> bool:
        return time.monotonic() < self.flooded_until

    def end_flood(self) -> None:
        """No more input is waiting."""
        self.flooded_until = 0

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
        total = self.backlog
        self.work(math.inf, lambda: progress(total - self.backlog, total))

    def start_round(self) -> None:
        """A round takes each verb that is dirty now once, so none can starve."""
        self._memory.start_round()
        # In the order of their names, large and small verbs mix, and keep both threads busy.
        self._round = deque(key for shard in self._shards.values() for key in sorted(shard.dirty))

    def work(self, seconds: float = 0, on_slice: Callable[[], None] = lambda: None) -> None:
        """One slice of the round, and any more that can begin within that time."""
        deadline, begun, unsaved = time.monotonic() + seconds, deque[Slice](), _Unsaved()
        try:
            # 1. Read. The helper thread has the next slice to work on while one goes to disk, and
            #    this thread has it while the helper is on a very large verb.
            may_begin = True
            while begun or (may_begin and self.backlog):
                has_room = may_begin and self.backlog and len(begun) < SLICES_AT_ONCE
                if not (has_room and self._begin_slice(begun)):
                    self._work_out(begun, unsaved)
                    on_slice()
                may_begin = time.monotonic() < deadline
        finally:
            for one in begun:
                one.abandon()
        self._save(unsaved)
        on_slice()

    def _work_out(self, begun: deque[Slice], unsaved: _Unsaved) -> None:
        """The first of them."""
        # 2. Work out the changes. Nothing lasts yet.
        begun[0].finish(islice(begun, 1, None))
        results = self._put_back_undone(done := begun.popleft())
        # 3. Publish. If the next step is lost, the shard's next owner learns of this one by
        #    reading the lists back. In the other order, subscribers could miss a change.
        if self._publish and (updates := [one.update() for one in _changed(results)]):
            if done.shard in unsaved.publishing:
                self._save(unsaved)
            unsaved.publishing[done.shard] = self._publish(done.shard, updates)
            unsaved.updates += updates
        unsaved.slices.append(done)
        unsaved.results += results
        if unsaved.is_full or done.has_large:
            self._save(unsaved)

    def _save(self, unsaved: _Unsaved) -> None:
        for publishing in filter(None, unsaved.publishing.values()):
            publishing.result()
        results, now = list(unsaved.results), time.time()
        if unsaved.updates:
            self._count(unsaved.updates, _changed(results))
        # 4. Store.
        for one in results:
            self._shards[one.key.shard].vertices -= _vertices(one)
        while unsaved.results:
            self._save_some(unsaved.results, is_first=len(unsaved.results) == len(results))
        for one in results:
            self._finish(one, now)
        for done in unsaved.slices:
            self._metrics.merge_time.observe(sum(task.merge_seconds for task in done.tasks))
            self._metrics.worker_time.observe(time.perf_counter() - done.started)
        unsaved.slices, unsaved.updates, unsaved.publishing = [], [], {}
        self._report()

    def _put_back_undone(self, done: Slice) -> list[Result]:
        """Returns the results of the others."""
        undone, misfits = list[VerbKey](), list[VerbKey]()
        for task in done.tasks:
            if isinstance(task, RareJobs):
                misfits += task.misfits
                undone += (key for key, _, _ in task.verbs if not (task.results or task.misfits))
            elif not task.results:
                undone.append(task.key)
                if task.is_large:
                    self._found_large.add(task.key)
                if task.was_kept and not task.is_large:
                    self._memory.keep(task.key, task.loaded)
                else:
                    self._memory.drop(task.key)
        self._misfits.update(misfits)
        self._round.extendleft(reversed(undone + misfits))
        results = [result for task in done.tasks for result in task.results]
        # What is put back was read for nothing, so the next slices read less.
        self._slice_verbs = min(
            2 * (len(results) + 1 if undone else self._slice_verbs), SLICE_VERBS
        )
        return results

    def _save_some(self, unsaved: deque[Result], is_first: bool) -> None:
        """One commit. Each verb's part stands by itself, so a slice may take several."""
        gains, written = Counter[int](), 0
        indexed = defaultdict[int, dict[str, ElementChanges]](dict)
        with self._store.writing() as cursors:
            told = self._teller.changes(cursors, _changed(unsaved)) if is_first else []
            while unsaved and written < COMMIT_BYTES:
                one = unsaved.popleft()
                (shard, kind, verb), before = one.key, one.state.occurrences
                written += one.save(cursors)
                gains[shard] += one.state.occurrences - before if kind == Kind.PVCC else 0
                if isinstance(one, Outcome) and one.element_changes:
                    indexed[shard][verb] = one.element_changes
            for shard, gain in gains.items():
                totals = get_totals(cursors, shard)
                totals.clauses += gain
                put_totals(cursors, shard, totals)
                elements.add(cursors, shard, indexed[shard])
            recent_changes.add(cursors, told)

    def _begin_slice(self, begun: deque[Slice]) -> bool:
        """Add one, unless a large job must wait."""
        new = Slice(self._round[0].shard, self._store.about.thresholds, self._max_vertices)
        self._read_jobs(new, may_be_large=not any(one.has_large for one in begun))
        if new.tasks:
            begun.append(new)
            new.start(self._helper)
        return bool(new.tasks)

    def _read_jobs(self, new: Slice, may_be_large: bool) -> None:
        last = max(self.backlog - self._slice_verbs, 0)

        def has_room() -> bool:
            is_next = self.backlog > last and self._round[0].shard == new.shard
            return is_next and new.read_bytes < SLICE_BYTES

        while has_room():
            with self._store.reading() as cursors:
                while has_room() and self._unreleased < MAPPED_BYTES:
                    if not self._read_job(cursors, new, may_be_large):
                        return
            if self._unreleased >= MAPPED_BYTES:
                self._unreleased = 0
                self._store.release_pages()

    def _read_job(self, cursors: Cursors, new: Slice, may_be_large: bool) -> bool:
        """Move the round's next verb into the slice, unless it must wait."""
        state = get_state(cursors, key := self._round[0]) or VerbState()
        since = self._shards[new.shard].in_doubt.get(key, state.ranked)
        is_kept = self._memory.holds(key)
        read = expected = expected_bytes(state, since, is_kept)
        is_large = expected >= SLICE_BYTES or key in self._found_large
        if is_large and not may_be_large:
            return False
        is_plain = not (is_large or is_kept or key in self._misfits)
        if is_plain and is_rare(key, state, since, self._store.about.thresholds):
            new.rare_jobs().add(cursors, key, state, since)
        else:
            kept = self._memory.take(key)
            job = Job(cursors, key, state, since, kept, is_large, self._store.lender)
            new.tasks.append(job)
            read = job.read_bytes
            self._found_large.discard(key)
            self._misfits.discard(key)
        self._round.popleft()
        new.read_bytes += SLICE_BYTES if is_large else max(expected, read)
        self._unreleased += read
        return True

    def _finish(self, result: Result, published: float) -> None:
        key, shard = result.key, self._shards[result.key.shard]
        dirty_since = shard.dirty.pop(key)
        shard.vertices += _vertices(result)
        if isinstance(result, Suspension):
            shard.suspended.add(key)
            self._memory.drop(key)
            logger.warning(
                "%r is suspended: it needs over %d vertices. Its records are kept; "
                "raise --max-vertices to go on with it",
                *(key.verb, self._max_vertices),
            )
            return
        shard.in_doubt.pop(key, None)
        if result.loaded:
            self._memory.keep(key, result.loaded)
        if self._publish:
            self._metrics.freshness.observe(published - dirty_since)

    def _count(self, updates: list[Update], outcomes: list[Outcome]) -> None:
        for kind in Kind:
            changes = (row for u in updates if u.key.kind == kind for row in u.changes)
            removed = sum(not row.frequency for row in changes)
            gain = sum(one.gain for one in outcomes if one.key.kind == kind)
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


def _changed(results: Iterable[Result]) -> list[Outcome]:
    return [one for one in results if isinstance(one, Outcome) and one.changes.count]


def _vertices(result: Result) -> int:
    return result.state.size if result.key.kind == Kind.PVCC else 0


def _load_kernels(thresholds: Thresholds) -> None:
    RareJobs().run(thresholds, 0)
    lattice = counts_type(Kind.PVCC).empty(0)
    lattice.merge(NO_RECORDS)
    lattice.rank(thresholds)
