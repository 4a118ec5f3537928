"""Every metric. None is labelled by verb: there are too many."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from verblattice.records.batch import Kind
from verblattice.records.intake import DECODERS, Tally

REASONS = (
    "malformed",
    "invalid",
    "limit",
    "encoding",
    "columns",
    "lemmas",
    "trees",
    "labels",
    "links",
    "language",
    "file",
)
SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600)

disable_created_metrics()


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        counter, gauge, timer = self._counter, self._gauge, self._timer

        self.taken = counter("records_taken", "Input records accepted.", "kind")
        self.refused = counter("records_refused", "Input records refused.", "reason")
        self.known = counter(
            "records_known", "Sentences and pairs that were there already.", "kind"
        )
        self.refused_files = gauge("refused_files", "Files in the watched folder that are refused.")
        self.extracted = counter("records_extracted", "What parsed text gave.", "kind")
        self.skipped = counter("records_skipped", "Sound input that gave nothing.", "cause")
        self.lag = gauge("consumer_lag", "Kafka offsets still to read.", "stage")
        self.stalled = gauge("stalled_seconds", "Time with work waiting and none done.", "stage")
        self.ready = gauge("ready", "1 when input flows and every owned shard is caught up.")
        self.reconnects = counter("reconnects", "Fresh starts after an error from Kafka.")
        self.shards = gauge("shards_owned", "Shards that this daemon publishes.")
        self.dirty = gauge("dirty_verbs", "Lists that lag behind their verb's records.")
        self.oldest = gauge("oldest_unpublished_seconds", "The age of the oldest such record.")
        self.suspended = gauge("suspended_verbs", "Verbs past the vertex limit.")
        self.merge_time = timer("merge_seconds", "Time in ⊕, for each slice of the worker.")
        self.worker_time = timer("worker_seconds", "The whole time of each slice.")
        self.commit_time = timer("commit_seconds", "Time to append and commit new records.")
        self.freshness = timer("freshness_seconds", "From a verb's turning dirty to its list.")
        self.added = counter("constructions_added", "Constructions put on a list.", "kind")
        self.removed = counter("constructions_removed", "Constructions taken off a list.", "kind")
        self.verdicts = counter("verdicts", "Verdicts published.", "verdict")
        self.verdict_time = timer("verdict_seconds", "Time to judge and publish some candidates.")
        self.vertices = gauge("vertices", "Shared vertices in the lattices of owned shards.")
        self.memory = gauge("lattice_memory_bytes", "Memory held by lattices between slices.")
        self.store_size = gauge("store_bytes", "The size of the store's file.")
        self.disk_free = gauge("disk_free_bytes", "Free space on the store's disk.")

        # A series that starts at its first event hides that event from `increase()`.
        for topic in DECODERS:
            self.taken.labels(topic)
        for topic in ("sentences", "alignments"):
            self.known.labels(topic)
        for reason in REASONS:
            self.refused.labels(reason)
        for verdict in ("idiomatic", "literal"):
            self.verdicts.labels(verdict)
        for kind in Kind:
            self.added.labels(kind.label)
            self.removed.labels(kind.label)

    def count(self, tally: Tally) -> None:
        for counter, counts in (
            (self.taken, tally.taken),
            (self.refused, tally.refused),
            (self.extracted, tally.extracted),
            (self.skipped, tally.skipped),
            (self.known, +tally.known),
        ):
            for label, count in counts.items():
                counter.labels(label).inc(count)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, "verblattice", registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, "verblattice", registry=self.registry)

    def _timer(self, name: str, meaning: str) -> Histogram:
        return Histogram(name, meaning, (), "verblattice", registry=self.registry, buckets=SECONDS)
