"""Clause records from files."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import Bench, Figure, compare_lists, disk_bytes, run, seconds
from tests.support.programs import Daemons, eventually

UPDATE, UPDATES = 1_000, 9


def ingest(bench: Bench) -> Iterator[Figure]:
    for size in bench.sizes:
        store = bench.fresh(bench.store_name(size))
        done = run("ingest", bench.corpus(size), "--store", store)
        rate, disk = size / done.seconds, disk_bytes(store)
        against = f"{rate / bench.oracle_rate:.0f} × the oracle's {bench.oracle_rate:,.0f}/s"
        yield Figure(f"`ingest` {size:,} clauses", f"{done.seconds:.1f} s, {rate:,.0f}/s", against)
        yield Figure(
            "  peak memory; disk",
            f"{done.peak_bytes / 2**20:,.0f} MB; {disk / size:.0f} bytes a clause",
        )
        updated = bench.fresh("updated")
        shutil.copytree(store, updated)
        first, *later = _update_times(bench, updated, size)
        yield Figure(
            f"  all lists after {UPDATE:,} more, in the daemon",
            f"{median(later):.2f} s; the first time, loading the lattices, {first:.2f} s",
            f"{median(later) / done.seconds:.2%} of the ingest",
        )
        shutil.rmtree(updated)


def _update_times(bench: Bench, store: Path, size: int) -> Iterator[float]:
    """From the start of the commit until no verb is dirty."""
    (inbox := bench.fresh("inbox")).mkdir()
    lines = bench.corpus(UPDATE * UPDATES, size).read_bytes().splitlines(keepends=True)
    with Daemons(bench.folder, quiet=True) as daemons:
        daemon = daemons.start("--store", store, "--watch", inbox, "--memory", "8GB").ready()
        spent = 0.0
        for number in range(1, UPDATES + 1):
            (inbox / str(number)).write_bytes(
                b"".join(lines[UPDATE * (number - 1) : UPDATE * number])
            )
            eventually(lambda: daemon.metric("commit_seconds_count") == number)  # noqa: B023
            working = seconds(lambda: eventually(lambda: not daemon.metric("dirty_verbs")))
            before, spent = spent, daemon.metric("commit_seconds_sum")
            yield spent - before + working


def small_budget(bench: Bench) -> Iterator[Figure]:
    size = max(size for size in bench.sizes if size <= 10**7)
    reference = bench.store(size)
    store, inbox = bench.fresh("budget"), bench.fresh("inbox")
    inbox.mkdir()
    (inbox / "clauses").hardlink_to(bench.corpus(size))
    with Daemons(bench.folder, quiet=True) as daemons:
        started = time.perf_counter()
        daemon = daemons.start("--store", store, "--watch", inbox, "--memory", "256MB").ready()
        eventually(lambda: daemon.metric("records_taken_total") == size, 3600)
        time.sleep(1)
        eventually(lambda: not daemon.metric("dirty_verbs"), 3600)
        taken = time.perf_counter() - started
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
    same, disk = compare_lists(store, reference), disk_bytes(store) / size
    measured = f"{taken:.0f} s, peak memory {peak:,.0f} MB, disk {disk:.0f} bytes a clause"
    yield Figure(f"`run --memory 256MB`, {size:,} clauses", measured, f"{same} as `ingest`")
