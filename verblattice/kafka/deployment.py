"""A deployment: the topics under one prefix, and what it records about itself."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from kafka import TopicPartition
from kafka.admin import ConfigResource, ConfigResourceType
from kafka.errors import KafkaError, TopicAlreadyExistsError, UnknownTopicOrPartitionError, for_code
from msgspec import Struct

from verblattice.errors import VerblatticeError
from verblattice.kafka import clients, connecting
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Message, Reader, Transactor
from verblattice.kafka.connecting import CALL_SECONDS, within
from verblattice.records import format1
from verblattice.records.batch import LEDGER_VERSION, Batch, Kind
from verblattice.records.document import Document, Listing, Withdrawal
from verblattice.records.intake import DECODERS
from verblattice.records.messages import DOCUMENTS
from verblattice.records.profile import Profile
from verblattice.records.rules import Rules

logger = logging.getLogger(__name__)

LEDGER, BOOKS, DEAD_LETTERS, VERDICTS = "ledger", "bookkeeping", "dead-letters", "verdicts"
INPUTS = (*DECODERS, DOCUMENTS)
INPUT_PARTITIONS = 4
PROBE_SECONDS = 4
"""How often an idle process checks the broker and the topics, and how long it waits for that."""
# The partitions of the bookkeeping topic. Each `Book` has one as well.
MANIFEST, POSITIONS, CARRIED, ANSWERED, CATALOGUE, WITHDRAWALS = 0, 1, 3, 4, 8, 9
BOOK_PARTITIONS = 10

HOLDER = "the Kafka deployment"
_LARGE = {"max.message.bytes": str(connecting.MAX_REQUEST_BYTES)}
_FOR_EVER = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
# Only closed segments are compacted, and these topics are read from their start.
_COMPACTED = {"cleanup.policy": "compact", "segment.bytes": str(2**22)}
# Times decide which version of a document is the latest, so one clock should give them all.
_BROKERS_TIME = {"message.timestamp.type": "LogAppendTime"}


class Manifest(Struct, frozen=True):
    profile: Profile = Profile()
    topic_ids: dict[str, str] = {}
    starts: dict[str, list[int]] = {}
    """For each input topic, where reading began in each partition."""
    version: int = 1
    """The ledger's format."""
    rules: Rules = msgspec.field(default_factory=Rules)
    losses: int = 0
    """How often a daemon was told to go on past lost input."""

    def has_only_format_1(self) -> bool:
        """Whether it was begun by an earlier release, and this one has yet to open it."""
        return self.version == 1 and LEDGER in self.topic_ids


class Deployment:
    def __init__(self, broker: Broker, administrator: Any) -> None:
        self.broker, self._admin = broker, administrator
        self.manifest = Manifest()
        self._manifest_end = -1

    @classmethod
    @contextmanager
    def reached(cls, broker: Broker) -> Iterator["Deployment"]:
        with connecting.admin(broker) as administrator:
            yield cls(broker, administrator)

    def partition(self, name: str, number: int) -> TopicPartition:
        return TopicPartition(self.broker.topic(name), number)

    @contextmanager
    def reader(self, wait_ms: int = 10) -> Iterator[Reader]:
        with connecting.consumer(self.broker, fetch_max_wait_ms=wait_ms) as client:
            yield Reader(client, self._admin)

    def books(self, partition: int) -> dict[bytes, bytes]:
        with self.reader() as reader:
            records = reader.to_end([self.partition(BOOKS, partition)])
            latest = {record.key: record.value for record in records}
        return {key: value for key, value in latest.items() if value is not None}

    def book(self, partition: int, key: bytes, value: bytes | None) -> Message:
        return Message(self.broker.topic(BOOKS), partition, key, value)

    def ledger_messages(self, batches: Iterable[Batch]) -> list[Message]:
        topic = self.broker.topic(LEDGER)
        return [Message(topic, b.shard, None, msgspec.msgpack.encode(b)) for b in batches]

    def book_document(self, document: Document, generation: int) -> Message:
        """The catalogue lets `remove` choose documents without reading the ledger."""
        listing = msgspec.msgpack.encode(Listing(document, generation))
        return self.book(CATALOGUE, document.key(), listing)

    def book_withdrawal(self, withdrawal: Withdrawal, is_routed: bool) -> Message:
        """One that is only asked for may yet be lost, so its booking names the losses so far."""
        losses = None if is_routed else self.manifest.losses
        value = msgspec.msgpack.encode((withdrawal, losses))
        return self.book(WITHDRAWALS, withdrawal.key + bytes((is_routed,)), value)

    def amend(self, change: Callable[[Manifest], Manifest]) -> None:
        # Opening fences anyone else who is at it, so no change is overwritten.
        with Transactor.opened(self.broker, "manifest", CALL_SECONDS) as transactor:
            self._read_manifest()
            amended = change(self.manifest)
            messages = [self.book(MANIFEST, b"manifest", msgspec.json.encode(amended))]
            if self.manifest.has_only_format_1():
                old = format1.document(time.time())
                messages.append(self.book_document(old, format1.GENERATION))
            transactor.commit(messages)
            self.manifest = amended

    def note_loss(self) -> None:
        """From now on, `send` sends again whatever it is given."""
        self.amend(lambda known: msgspec.structs.replace(known, losses=known.losses + 1))

    def refresh(self) -> None:
        """Read the manifest again, if it has changed."""
        partition = self.partition(BOOKS, MANIFEST)
        if (end := self.offsets([partition], "latest")[partition]) != self._manifest_end:
            self._read_manifest()
            self._manifest_end = end

    def open_for_input(self, request: Profile) -> None:
        """All that a sender needs."""
        self._set_up(request, whole=False, accept_loss=False)

    def open(self, request: Profile, accept_loss: bool = False) -> None:
        """Settle the profile, and see that every topic is there and rightly configured."""
        self._set_up(request, whole=True, accept_loss=accept_loss)

    def expect_books(self) -> None:
        """Raise, before anything is created, unless there is a deployment."""
        if not self._describe([BOOKS]):
            raise VerblatticeError(
                f"Kafka at {self.broker.servers} has no corpus under {self.broker.prefix!r}; "
                "check --kafka and --topic-prefix"
            )

    def expect_ledger(self, topic_id: str, holder: str) -> None:
        """Raise, before anything is created, unless the ledger is this one."""
        found = self._describe([LEDGER]) or self._describe_surely(LEDGER)
        if not found or found[LEDGER]["topic_id"] != topic_id:
            raise VerblatticeError(
                f"{holder} was built from another {self.broker.topic(LEDGER)} than Kafka has now. "
                "Check --kafka and --topic-prefix. If the topic was deleted or made anew, "
                "`carry` the store to another --topic-prefix, and run on a new --store"
            )

    def verify(self) -> None:
        """Raise if the broker is away, or if a topic is not the one that it was."""
        self._verify(self.manifest.topic_ids)

    def _verify(self, topic_ids: dict[str, str]) -> None:
        found = self._describe(list(topic_ids))
        for name, known in topic_ids.items():
            if name in found and found[name]["topic_id"] == known:
                continue
            # A broker that has just started may not yet know all of its topics.
            if name not in found and name in self._describe_surely(name):
                raise KafkaError(f"the broker did not know {name} yet")
            remedy = (
                "Records in it may be lost. Send them again if so, and start with --accept-loss"
                if name in INPUTS
                else "Start anew under another --topic-prefix, and `carry` a store there"
            )
            topic = self.broker.topic(name)
            raise VerblatticeError(f"the topic {topic} was deleted or made anew. {remedy}")

    def offsets(self, partitions: list[TopicPartition], end: str) -> dict[TopicPartition, int]:
        return clients.offsets(self._admin, partitions, end)

    def published_shards(self) -> int:
        """Zero until a daemon has set the deployment up."""
        if self._describe([BOOKS]):
            self._read_manifest()
        return self.manifest.profile.shard_count if LEDGER in self.manifest.topic_ids else 0

    def _set_up(self, request: Profile, whole: bool, accept_loss: bool) -> None:
        self._provide({BOOKS: (BOOK_PARTITIONS, _COMPACTED | _LARGE)})
        self._read_manifest()
        if self._amended(self.manifest, request, whole, accept_loss) != self.manifest:
            self.amend(lambda known: self._amended(known, request, whole, accept_loss))

    def _read_manifest(self) -> None:
        if packed := self.books(MANIFEST).get(b"manifest"):
            self.manifest = msgspec.json.decode(packed, type=Manifest)
        if self.manifest.version > LEDGER_VERSION:
            raise VerblatticeError("a later release has written to these topics; upgrade this one")

    def _amended(
        self, known: Manifest, request: Profile, whole: bool, accept_loss: bool
    ) -> Manifest:
        profile = known.profile.after_format_1() if known.has_only_format_1() else known.profile
        profile = profile.joined(request, HOLDER)
        wanted: dict[str, tuple[int, dict[str, str]]] = {}
        if whole:
            profile = profile.settled()
            # The last partition is for what is not per verb.
            wanted[LEDGER] = profile.shard_count + 1, _FOR_EVER | _LARGE
            for kind in Kind:
                for part in ("lists", "entries"):
                    wanted[f"{kind.label}.{part}"] = profile.shard_count, _COMPACTED | _LARGE
        recorded = [*INPUTS, *wanted]
        ids = {n: i for n, i in known.topic_ids.items() if not (accept_loss and n in INPUTS)}
        self._verify(ids)
        wanted |= dict.fromkeys((*INPUTS, DEAD_LETTERS, VERDICTS), (1, {}))
        self._provide(wanted | {DOCUMENTS: (1, _BROKERS_TIME)})
        starts = dict(known.starts)
        for name, topic in self._describe(recorded).items():
            if name in INPUTS and topic["topic_id"] != known.topic_ids.get(name):
                partitions = [self.partition(name, n) for n in range(len(topic["partitions"]))]
                starts[name] = list(self.offsets(partitions, "earliest").values())
            ids[name] = topic["topic_id"]
        return Manifest(
            profile, ids, starts, LEDGER_VERSION, known.rules, known.losses + accept_loss
        )

    def _provide(self, wanted: dict[str, tuple[int, dict[str, str]]]) -> None:
        """Create what is missing. Mend what a client's first request made with the defaults."""
        found, topic = self._describe(list(wanted)), self.broker.topic
        missing = {
            topic(name): {
                "num_partitions": INPUT_PARTITIONS if name in INPUTS else partitions,
                "configs": _LARGE | configs if name in INPUTS else configs,
            }
            for name, (partitions, configs) in wanted.items()
            if name not in found
        }
        if missing:
            with suppress(TopicAlreadyExistsError):  # Another daemon is starting too.
                within(CALL_SECONDS, self._admin.create_topics, missing)
            within(CALL_SECONDS, self._admin.wait_for_topics, list(missing))
            found = self._describe(list(wanted))
        for name, description in found.items():
            partitions, configs = wanted[name]
            if len(description["partitions"]) < partitions:
                within(CALL_SECONDS, self._admin.create_partitions, {topic(name): partitions})
                self._await_partitions(name, partitions)
            if configs:
                self._configure(topic(name), configs)

    def _await_partitions(self, name: str, partitions: int) -> None:
        deadline = time.monotonic() + CALL_SECONDS
        while len(self._describe([name]).get(name, {}).get("partitions", ())) < partitions:
            if time.monotonic() > deadline:
                raise KafkaError(f"the new partitions of {self.broker.topic(name)} did not appear")
            time.sleep(0.05)

    def _configure(self, topic: str, configs: dict[str, str]) -> None:
        resource = ConfigResource(ConfigResourceType.TOPIC, topic)
        now = within(CALL_SECONDS, self._admin.describe_configs, [resource])["topic"][topic]
        wrong = {
            key: value
            for key, value in configs.items()
            if key != "segment.bytes" and now.get(key, {}).get("value") != value
        }
        if wrong:
            logger.warning("setting a topic right", extra={"topic": topic, "configs": configs})
            resource = ConfigResource(ConfigResourceType.TOPIC, topic, configs)
            within(CALL_SECONDS, self._admin.alter_configs, [resource])

    def _describe(self, names: list[str]) -> dict[str, dict[str, Any]]:
        """Those that exist."""
        topics = [self.broker.topic(name) for name in names]
        found = {}
        for topic in within(PROBE_SECONDS, self._admin.describe_topics, topics):
            if not topic["error_code"]:
                name = topic["name"].removeprefix(self.broker.prefix)
                found[name] = topic | {"topic_id": str(topic["topic_id"])}
            elif topic["error_code"] != UnknownTopicOrPartitionError.errno:
                raise for_code(topic["error_code"])(topic["name"])
        return found

    def _describe_surely(self, name: str) -> dict[str, dict[str, Any]]:
        time.sleep(2)
        return self._describe([name])
