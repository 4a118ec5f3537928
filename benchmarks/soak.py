"""Twenty minutes at a steady rate, to see whether anything grows that the data does not explain."""

import time
from collections.abc import Iterator
from itertools import islice

from benchmarks.deployment import daemon_with_defaults, deployment, open_files, private_memory
from benchmarks.harness import Bench, Figure

MINUTES, RATE, BUDGET = 20, 2_000, "32MB"


def soak(bench: Bench) -> Iterator[Figure]:
    with deployment(bench) as cluster, bench.corpus(MINUTES * 60 * RATE).open("rb") as lines:
        daemon = daemon_with_defaults(cluster, "--memory", BUDGET).ready()
        started = time.monotonic()
        for second in range(1, MINUTES * 60 + 1):
            cluster.send("clauses", list(islice(lines, RATE)))
            time.sleep(max(0, started + second - time.monotonic()))
            if second % 120 == 0:
                memory, size = private_memory(daemon) / 2**20, daemon.metric("store_bytes") / 2**20
                yield Figure(
                    f"soak, minute {second // 60}, {second * RATE:,} clauses",
                    f"{memory:.0f} MB memory, {open_files(daemon)} files, store {size:.0f} MB",
                    f"lattices {daemon.metric('lattice_memory_bytes') / 2**20:.0f} MB of {BUDGET}",
                )
