"""A large store, kept current: a restart, a steady trickle, and rest."""

import json
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import islice
from statistics import median, quantiles

from kafka import KafkaConsumer, TopicPartition

from benchmarks.deployment import (
    PAUSE,
    cpu_seconds,
    daemon_with_defaults,
    deployment,
    private_memory,
    processes,
    stored_revisions,
)
from benchmarks.harness import Bench, Figure, run, seconds
from tests.support.cluster import Cluster
from tests.support.programs import Daemon, eventually

RATE, WARM_SECONDS, SECONDS, IDLE_SECONDS = 1_000, 15, 45, 20
ROOM_FOR_ALL = "--memory", "8GB"


def settle(daemon: Daemon) -> None:
    eventually(lambda: daemon.is_ready() and not daemon.metric("dirty_verbs"), 3600, PAUSE)


def delays(cluster: Cluster, lines: Iterator[bytes], duration: int) -> list[float]:
    """From sending a verb's newest clause to a subscriber's getting the list that counts it.

    A clause that changes no list is followed by no message, and so has no delay to measure.
    """
    revisions = defaultdict(int, stored_revisions(cluster))
    sent: dict[str, deque[tuple[int, float]]] = defaultdict(deque)
    topic, producer = cluster.prefix + "pvcc.lists", cluster.producer()
    consumer = KafkaConsumer(
        bootstrap_servers=cluster.broker.address,
        isolation_level="read_committed",
        fetch_max_wait_ms=50,
    )
    partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
    consumer.assign(partitions)
    for partition, end in consumer.end_offsets(partitions).items():
        consumer.seek(partition, end)

    def send() -> None:
        started = time.monotonic()
        for tenth in range(10 * duration):
            time.sleep(max(0, started + tenth / 10 - time.monotonic()))
            for line in islice(lines, RATE // 10):
                verb = json.loads(line)["verb"]
                revisions[verb] += 1
                sent[verb].append((revisions[verb], time.monotonic()))
                producer.send(cluster.prefix + "clauses", line)

    sender, found, quiet_since = threading.Thread(target=send), [], time.monotonic()
    sender.start()
    while sender.is_alive() or time.monotonic() < quiet_since + 4:
        for record in (r for records in consumer.poll(100).values() for r in records):
            update, quiet_since = json.loads(record.value), time.monotonic()
            waiting = sent[update["verb"]]
            # A list that holds a construction of all its clauses changes with each of them.
            is_sure = update["top"] and update["top"][0]["frequency"] == update["revision"]
            while waiting and waiting[0][0] <= update["revision"]:
                revision, at = waiting.popleft()
                if is_sure or revision == update["revision"]:
                    found.append(quiet_since - at)
    consumer.close()
    return found


def kept_current(bench: Bench) -> Iterator[Figure]:
    size = max(bench.sizes)
    source = bench.store(size)
    more = bench.corpus(2 * RATE * (WARM_SECONDS + SECONDS), size)
    with deployment(bench) as cluster, more.open("rb") as lines:
        carrying = run("carry", "--store", source, *cluster.options).seconds
        yield Figure(f"`carry` {size:,} clauses", f"{carrying:.0f} s")
        daemon = daemon_with_defaults(cluster, *ROOM_FOR_ALL)
        yield Figure("  a new daemon takes them over", f"{seconds(lambda: settle(daemon)):.0f} s")
        yield Figure(
            "  memory, with every lattice held",
            f"{daemon.metric('lattice_memory_bytes') / size:.0f} bytes a clause in lattices",
            f"{private_memory(daemon) / size:.0f} in all",
        )
        for options in (ROOM_FOR_ALL, ()):
            daemon.stop()
            daemon = daemon_with_defaults(cluster, *options)
            yield Figure(
                f"  ready after a restart, with {' '.join(options) or 'the default budget'}",
                f"{seconds(daemon.ready):.1f} s",
            )
            for stage, duration in (("its first", WARM_SECONDS), ("the next", SECONDS)):
                found = delays(cluster, lines, duration)
                measured = f"median {median(found):.2f} s, p99 {quantiles(found, n=100)[-1]:.2f} s"
                yield Figure(f"  send to subscriber at {RATE:,}/s, {stage} {duration} s", measured)
        before = cpu_seconds(*processes(daemon))
        time.sleep(IDLE_SECONDS)
        idle = (cpu_seconds(*processes(daemon)) - before) / IDLE_SECONDS
        yield Figure("  idle", f"{idle:.1%} of a core")
