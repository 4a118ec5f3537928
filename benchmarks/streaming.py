"""A backlog in Kafka, with the broker on the same cores."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice

from benchmarks.deployment import PAUSE, daemon_with_defaults, deployment, published_clauses
from benchmarks.harness import HERE, Bench, Figure, run
from tests.support.cluster import Cluster
from tests.support.programs import eventually

CLAUSES, PER_MESSAGE = 1_000_000, 500


def drained(cluster: Cluster, clauses: int) -> float:
    """Seconds from the daemon's start until every list is published."""
    started, daemon = time.perf_counter(), daemon_with_defaults(cluster)
    eventually(daemon.is_ready, 600, PAUSE)
    eventually(lambda: daemon.metric("records_taken_total") == clauses, 600, PAUSE)
    while True:
        eventually(lambda: not daemon.metric("dirty_verbs"), 600, PAUSE)
        taken = time.perf_counter() - started
        if published_clauses(cluster) == clauses:
            daemon.stop()
            return taken


def _backlog(bench: Bench, what: str, taken: float, *more: str) -> Figure:
    against = f"{CLAUSES / taken / bench.oracle_rate:.1f} × the oracle's {bench.oracle_rate:,.0f}/s"
    measured = f"{taken:.1f} s, {CLAUSES / taken:,.0f}/s"
    return Figure(
        f"A backlog, {what}, until all is published", measured, "; ".join((against, *more))
    )


def one_a_message(bench: Bench) -> Iterator[Figure]:
    with deployment(bench) as cluster, bench.corpus(CLAUSES).open("rb") as lines:
        topic, producer = cluster.prefix + "clauses", cluster.producer(batch_size=2**17)
        for line in lines:  # Keyed by verb, which spares the baseline a second topic.
            producer.send(topic, line.rstrip(), json.loads(line)["verb"].encode())
        producer.flush()
        taken, against = drained(cluster, CLAUSES), []
        if find_spec("quixstreams"):
            script = [HERE / "quix_counter.py", cluster.broker.address, topic, bench.fresh("quix")]
            started = time.time()
            quix = float(subprocess.check_output([sys.executable, *script, str(CLAUSES)])) - started
            against.append(f"{quix / taken:.1f} × Quix Streams' {CLAUSES / quix:,.0f}/s")
    yield _backlog(bench, "one clause a message", taken, *against)


def many_a_message(bench: Bench) -> Iterator[Figure]:
    with deployment(bench) as cluster, bench.corpus(CLAUSES).open("rb") as lines:
        arrays = iter(lambda: list(islice(lines, PER_MESSAGE)), [])
        cluster.send("clauses", (b"[" + b",".join(array) + b"]" for array in arrays))
        taken = drained(cluster, CLAUSES)
    yield _backlog(bench, f"{PER_MESSAGE} clauses a message", taken)


def replica(bench: Bench) -> Iterator[Figure]:
    """`send`, and then a new replica, each against `ingest` of the same file."""
    corpus = bench.corpus(CLAUSES)
    ingest = run("ingest", corpus, "--store", bench.fresh("file")).seconds
    with deployment(bench) as cluster:
        sent = run("send", corpus, *cluster.options).seconds
        drained(cluster, CLAUSES)
        started, follower = time.perf_counter(), cluster.replica()
        eventually(lambda: follower.is_ready() and not follower.metric("dirty_verbs"), 600)
        caught_up = time.perf_counter() - started
    for what, taken in (
        ("`send`", sent),
        ("A new replica, until every list is current", caught_up),
    ):
        against = f"{taken / ingest:.2f} × the time of `ingest`, {ingest:.1f} s"
        yield Figure(f"{what}, {CLAUSES:,} clauses", f"{taken:.1f} s", against)
