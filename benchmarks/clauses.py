"""Clause records from a file."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, run


def ingest(bench: Bench) -> Iterator[Figure]:
    for size in bench.sizes:
        store = bench.fresh(f"store-{size}")
        done = run("ingest", bench.corpus(size), "--store", store)
        rate, disk = size / done.seconds, (store / "data.mdb").stat().st_size
        against = f"{rate / bench.oracle_rate:.0f} × the oracle's {bench.oracle_rate:,.0f}/s"
        yield Figure(f"ingest {size:,} clauses", f"{done.seconds:.1f} s, {rate:,.0f}/s", against)
        yield Figure("  peak memory", f"{done.peak_bytes / 2**20:,.0f} MB")
        yield Figure("  disk", f"{disk / size:.0f} bytes a clause")
