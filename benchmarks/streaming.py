"""From Kafka to LMDB, on a backlog, with the broker on the same cores."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice

from kafka import KafkaConsumer, TopicPartition

from benchmarks.deployment import daemon_with_defaults, deployment, stored_clauses
from benchmarks.harness import HERE, Bench, Figure, run
from tests.support.cluster import Cluster
from tests.support.programs import eventually

SINGLES, BATCHED, PER_MESSAGE = 500_000, 1_000_000, 500


def drained(cluster: Cluster, clauses: int) -> tuple[float, float]:
    """Seconds from the daemon's joining until all is stored, and until all is published too."""
    daemon = daemon_with_defaults(cluster)
    eventually(lambda: "taking shards" in daemon.log)
    started = time.perf_counter()
    eventually(lambda: stored_clauses(cluster) == clauses, 600)
    stored = time.perf_counter() - started
    eventually(lambda: daemon.is_ready() and not daemon.metric("dirty_verbs"), 600)
    published = time.perf_counter() - started
    daemon.stop()
    return stored, published


def bare_poll_rate(cluster: Cluster, messages: int) -> float:
    consumer = KafkaConsumer(
        bootstrap_servers=cluster.broker.address,
        auto_offset_reset="earliest",
        max_poll_records=50_000,
    )
    topic = cluster.prefix + "clauses"
    consumer.assign([TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)])
    started, left = time.perf_counter(), messages
    while left:
        left -= sum(map(len, consumer.poll(1000).values()))
    taken = time.perf_counter() - started
    consumer.close()
    return messages / taken


def one_a_message(bench: Bench) -> Iterator[Figure]:
    with deployment(bench) as cluster, bench.corpus(SINGLES).open("rb") as lines:
        topic, producer = cluster.prefix + "clauses", cluster.producer(batch_size=2**17)
        for line in lines:  # Keyed by verb, which spares the baseline a second topic.
            producer.send(topic, line.rstrip(), json.loads(line)["verb"].encode())
        producer.flush()
        stored, published = drained(cluster, SINGLES)
        rate = SINGLES / stored
        against = f"a bare kafka-python poll: {bare_poll_rate(cluster, SINGLES):,.0f}/s"
        if find_spec("quixstreams"):
            script = [HERE / "quix_counter.py", cluster.broker.address, topic, bench.fresh("quix")]
            output = subprocess.check_output([sys.executable, *script, str(SINGLES)])
            quix = SINGLES / float(output)
            against = f"{rate / quix:.1f} × Quix Streams' {quix:,.0f}/s; {against}"
    yield Figure("Kafka to LMDB, one clause a message", f"{rate:,.0f}/s", against)
    yield Figure("  with every list published too", f"{SINGLES / published:,.0f}/s")


def many_a_message(bench: Bench) -> Iterator[Figure]:
    from_file = (
        BATCHED / run("ingest", bench.corpus(BATCHED), "--store", bench.fresh("file")).seconds
    )
    with deployment(bench) as cluster, bench.corpus(BATCHED).open("rb") as lines:
        arrays = iter(lambda: list(islice(lines, PER_MESSAGE)), [])
        cluster.send("clauses", (b"[" + b",".join(array) + b"]" for array in arrays))
        stored, published = drained(cluster, BATCHED)
    against = f"{BATCHED / stored / from_file:.0%} of `ingest`'s {from_file:,.0f}/s"
    yield Figure("Kafka to LMDB, 500 clauses a message", f"{BATCHED / stored:,.0f}/s", against)
    yield Figure("  with every list published too", f"{BATCHED / published:,.0f}/s")


def replica(bench: Bench) -> Iterator[Figure]:
    """`send`, and then a new replica, each against `ingest` of the same file."""
    corpus = bench.corpus(BATCHED)
    ingest = run("ingest", corpus, "--store", bench.fresh("file")).seconds
    with deployment(bench) as cluster:
        sent = run("send", corpus, *cluster.options).seconds
        drained(cluster, BATCHED)
        started, follower = time.perf_counter(), cluster.replica()
        eventually(lambda: follower.is_ready() and not follower.metric("dirty_verbs"), 600)
        caught_up = time.perf_counter() - started
    for what, taken in (
        ("`send`", sent),
        ("A new replica, until every list is current", caught_up),
    ):
        against = f"{taken / ingest:.2f} × the time of `ingest`, {ingest:.1f} s"
        yield Figure(f"{what}, {BATCHED:,} clauses", f"{taken:.1f} s", against)
