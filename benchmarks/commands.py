"""The short commands."""

import os
import tempfile
from collections.abc import Iterator
from statistics import median
from unittest import mock

from benchmarks.harness import Bench, Figure, run, shared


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
