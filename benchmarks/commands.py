"""The short commands, and the Python interface."""

import os
import tempfile
from collections.abc import Iterator
from statistics import median
from unittest import mock

from benchmarks.harness import Bench, Figure, run, seconds, shared
from benchmarks.parsed import ewt
from verblattice import Corpus


def typical(*arguments: object) -> str:
    return f"{median(run(*arguments).seconds for _ in range(5)):.2f} s"


def short(bench: Bench) -> Iterator[Figure]:
    size = max(bench.sizes)
    store = bench.store(size)
    yield Figure("`--help`", typical("--help"))
    for command in (["pvcc", "v0"], ["pvcc", "v300"], ["vpc"], ["status"]):
        yield Figure(
            f"`{' '.join(command)}`, {size:,} clauses", typical(*command, "--store", store)
        )

    huz = shared("sass2019/huz.test.json")
    warm = median(run("ingest", huz, "--store", bench.fresh("huz")).seconds for _ in range(5))
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, XDG_CACHE_HOME=cache):
        cold = run("ingest", huz, "--store", bench.fresh("huz")).seconds
    yield Figure("`ingest` of húz", f"{warm:.2f} s", f"{cold:.1f} s the first time, with compiling")


def growth(bench: Bench) -> Iterator[Figure]:
    """Each reading interface on EWT, and on ten times as much."""
    times: dict[str, list[float]] = {}
    for repeats in (1, 10):
        text, corpus = ewt(bench, repeats), Corpus(bench.fresh("growth"))
        corpus.ingest(text, language="en")
        corpus.entry("be")
        store = "--store", corpus.path
        measured = {
            "`clauses`": run("clauses", text, "--language", "en").seconds,
            "`entry take`": run("entry", "take", *store).seconds,
            "`explain take OBJ:care`": run("explain", "take", "OBJ:care", *store).seconds,
            "`export`": run("export", *store).seconds,
            "`check`": run("check", *store).seconds,
            "`validate --own-idioms`": run("validate", text, "--own-idioms", *store).seconds,
            "`Corpus.pvccs()`": seconds(corpus.pvccs),
            '`Corpus.entry("take")`': seconds(lambda: corpus.entry("take")),  # noqa: B023
        }
        for name, taken in measured.items():
            times.setdefault(name, []).append(taken)
    for name, (once, tenfold) in times.items():
        yield Figure(f"{name}, EWT × 10", f"{tenfold:.2f} s", f"{once:.2f} s on EWT")
