"""One pass of the pipeline: files in, and every list up to date."""

from collections.abc import Callable
from pathlib import Path

from verblattice.consumers.files import FileReader, Progress, Summary
from verblattice.consumers.sources import Sources
from verblattice.pipeline.counting import Counting
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.store_sink import StoreSink
from verblattice.pipeline.worker import Worker
from verblattice.records.batch import Kind
from verblattice.records.decoding import Problem
from verblattice.store import queries
from verblattice.store.store import Store

COMMIT_SIZE = 2**25


def ingest(
    path: Path,
    sources: Sources,
    counting: Counting,
    report: Callable[[str, Problem], None],
    progress: Progress,
) -> Summary:
    files = sources.files()
    if not files:
        with Store(path):
            pass  # With nothing to read, a new store can only be a mistyped name.
    metrics = Metrics()
    with Store(path, write=True) as store:
        sink = StoreSink(store, counting.profile, metrics, COMMIT_SIZE)
        reader = FileReader(sink, report, sources.hints())
        store.amend(thresholds=counting.thresholds(store.about.thresholds))
        reader.read_all(files, progress)
        summary = reader.summary
        summary.suspended = _rank(store, metrics, counting.max_vertices, progress)
        for kind in Kind:
            states = [state for _, state in queries.states(store, kind)]
            summary.listed[kind.label] = sum(state.listed for state in states)
            summary.verbs = max(summary.verbs, len(states))
    return summary


def _rank(store: Store, metrics: Metrics, max_vertices: int, progress: Progress) -> list[str]:
    worker = Worker(store, metrics, budget=0, max_vertices=max_vertices)
    for shard in range(store.about.profile.shard_count):
        worker.take(shard)
    worker.start_round()
    total = worker.backlog
    while worker.backlog:
        worker.work()
        progress("Finding constructions", total - worker.backlog, total)
    return worker.suspended
