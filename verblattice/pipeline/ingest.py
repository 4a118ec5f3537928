"""One pass of the pipeline: a change to a store, and then every list up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from verblattice.consumers.files import FileReader
from verblattice.consumers.sinks import Progress, Report, Summary
from verblattice.consumers.sources import Sources
from verblattice.pipeline.counting import Counting
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.store_sink import StoreSink
from verblattice.pipeline.worker import Worker
from verblattice.records.batch import Kind
from verblattice.store import queries
from verblattice.store.store import Store

COMMIT_SIZE = 2**25
PIPE_BUDGET = 2**29
"""For lattices that stay in memory while a pipe is quiet."""


def ingest(
    path: Path, sources: Sources, counting: Counting, report: Report, progress: Progress
) -> Summary:
    files, metrics = sources.files(), Metrics()
    budget = 0 if all(file.is_rereadable() for file in files) else PIPE_BUDGET
    # With nothing to read, or something to replace, a new store can only be a mistyped name.
    is_new_wanted = bool(files) and not sources.replace
    with sources.opened() as sources, Store(path, write=True, create=is_new_wanted) as store:
        store.amend(thresholds=counting.thresholds(store.about.thresholds))
        worker = Worker(store, metrics, budget, counting.max_vertices)
        request = sources.with_language(counting.profile)
        sink = StoreSink(store, request, metrics, COMMIT_SIZE, worker.note, worker.catch_up)
        reader = FileReader(sink, report, sources)

        def on_step(stage: str, done: int, total: int | None) -> None:
            worker.warm_up()
            progress(stage, done, total)

        with keeping_current(worker, progress):
            reader.read_all(files, on_step)
        summary = reader.summary
        summary.suspended, summary.language = worker.suspended, store.about.profile.language
        for kind in Kind:
            states = [state for _, state in queries.states(store, kind)]
            summary.listed[kind.label] = sum(state.listed for state in states)
            summary.verbs = max(summary.verbs, len(states))
    return summary


@contextmanager
def keeping_current(worker: Worker, progress: Progress) -> Iterator[None]:
    """After the block, every list is up to date. The worker must hear of what it stores."""
    worker.take_all()
    yield
    worker.catch_up(partial(progress, "Finding constructions"))
