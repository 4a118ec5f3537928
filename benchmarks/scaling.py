"""What more daemons cost and gain. They share these cores, so it is processor time that tells."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.deployment import cpu_seconds, deployment, private_memory, processes
from benchmarks.harness import Bench, Figure, run
from benchmarks.parsed import ENGLISH, real_text
from tests.support.cluster import Cluster
from tests.support.programs import Daemon, eventually

CLAUSES, SHARDS = 1_000_000, 8
SETTLING_SECONDS = 8
"""The routers' group forms by itself, and has no metric."""


class Spent(NamedTuple):
    """One daemon's processor time, in seconds."""

    owner: float
    router: float
    shards_have_verbs: bool


def _started(cluster: Cluster, number: int, shards: int) -> list[Daemon]:
    options = *cluster.options, *ENGLISH, "--shards", shards
    daemons = [
        cluster.daemons.start("--store", cluster.daemons.folder / f"store{n}", *options).ready()
        for n in range(number)
    ]
    eventually(lambda: all(one.is_ready() for one in daemons))
    time.sleep(SETTLING_SECONDS)
    return daemons


def _spent(cluster: Cluster, daemons: list[Daemon], *files: object) -> list[Spent]:
    """From before the files are sent until every list is published."""

    def so_far() -> list[tuple[float, float]]:
        return [(cpu_seconds(own), cpu_seconds(*rest)) for own, *rest in map(processes, daemons)]

    def is_done() -> bool:
        return not any(one.metric("consumer_lag") or one.metric("dirty_verbs") for one in daemons)

    before = so_far()
    run("send", *files, *cluster.options)
    for _ in range(3):  # One stage may be idle for a moment, until it hears from the one before.
        time.sleep(1)
        eventually(is_done, 3600, pause=1)
    return [
        Spent(owner - first[0], router - first[1], bool(daemon.metric("vertices")))
        for daemon, first, (owner, router) in zip(daemons, before, so_far(), strict=True)
    ]


def more_daemons(bench: Bench) -> Iterator[Figure]:
    for number in (1, 2, 4):
        with deployment(bench) as cluster:
            daemons = _started(cluster, number, SHARDS)
            memory = sum(map(private_memory, daemons)) / number / 2**20
            spent = _spent(cluster, daemons, bench.corpus(CLAUSES))
        owners, routers = [one.owner for one in spent], [one.router for one in spent]
        yield Figure(
            f"{CLAUSES:,} clauses on {number} daemons, {memory:.0f} MB each when idle",
            f"owners {sum(owners):.1f} s, routers {sum(routers):.1f} s",
            f"the busiest owner {max(owners):.1f} s, and router {max(routers):.1f} s",
        )


def stages(bench: Bench) -> Iterator[Figure]:
    """Of two daemons and one shard, one daemon has only the words shard."""
    with deployment(bench) as cluster:
        daemons = _started(cluster, 2, 1)
        spent = _spent(cluster, daemons, *real_text(bench))
        sentences = sum(one.metric("records_taken_total") for one in daemons)
        clauses = sum(one.metric("records_extracted_total") for one in daemons)
    for stage, taken in (
        ("Routing", sum(one.router for one in spent)),
        ("The verbs' shards", sum(one.owner for one in spent if one.shards_have_verbs)),
        ("The words shard", sum(one.owner for one in spent if not one.shards_have_verbs)),
    ):
        yield Figure(
            f"{stage}, {sentences:,.0f} sentences with {clauses:,.0f} clauses",
            f"{taken:.1f} s of a core",
            f"{sentences / taken:,.0f} sentences a second",
        )
