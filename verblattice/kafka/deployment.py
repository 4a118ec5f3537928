"""A deployment: the topics under one prefix, and what it records about itself."""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from kafka import TopicPartition
from kafka.errors import KafkaError
from msgspec import Struct

from verblattice.errors import VerblatticeError
from verblattice.kafka import clients, connecting
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Message, Reader, Transactor
from verblattice.kafka.connecting import CALL_SECONDS
from verblattice.kafka.topics import LARGE, Shape, Topics, compacted, for_ever
from verblattice.records import format1
from verblattice.records.batch import LEDGER_VERSION, Batch, Kind
from verblattice.records.document import Document, Listing, Withdrawal
from verblattice.records.intake import DECODERS
from verblattice.records.messages import DOCUMENTS
from verblattice.records.profile import Profile
from verblattice.records.rules import Rules
from verblattice.records.thresholds import Thresholds

LEDGER, BOOKS, DEAD_LETTERS, VERDICTS = "ledger", "bookkeeping", "dead-letters", "verdicts"
INPUTS = (*DECODERS, DOCUMENTS)
INPUT_PARTITIONS = 4
AMEND_ATTEMPTS = 8
# The partitions of the bookkeeping topic. Each `Book` has one as well.
MANIFEST, POSITIONS, CARRIED, ANSWERED, CATALOGUE, WITHDRAWALS = 0, 1, 3, 4, 8, 9
BOOK_PARTITIONS = 10

HOLDER = "the Kafka deployment"
# Times decide which version of a document is the latest, so one clock should give them all.
_BROKERS_TIME = {"message.timestamp.type": ("LogAppendTime",)}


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
    thresholds: Thresholds | None = None
    """None until a daemon of this format has run."""
    needs_language: bool = False
    """Whether parsed text was sent with no language, which the first daemon must then give."""

    def has_only_format_1(self) -> bool:
        """Whether it was begun by an earlier release, and this one has yet to open it."""
        return self.version == 1 and LEDGER in self.topic_ids


class Deployment:
    def __init__(self, broker: Broker, administrator: Any) -> None:
        self.broker, self._admin = broker, administrator
        self._topics = Topics(broker, administrator)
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
        """Each attempt fences anyone else who is at it, so no change is overwritten."""
        for attempt in range(AMEND_ATTEMPTS):
            try:
                return self._amend(change)
            except KafkaError as error:
                if not connecting.is_fenced(error):
                    raise
            time.sleep(random.uniform(0.1, 0.1 * 2**attempt + 0.5))
        return self._amend(change)

    def _amend(self, change: Callable[[Manifest], Manifest]) -> None:
        with Transactor.opened(self.broker, "manifest", CALL_SECONDS) as transactor:
            self._read_manifest()
            amended = change(self.manifest)
            messages = [self.book(MANIFEST, b"manifest", msgspec.json.encode(amended))]
            if self.manifest.has_only_format_1():
                old = format1.document(time.time())
                messages.append(self.book_document(old, format1.GENERATION))
            transactor.commit(messages)
            self.manifest = amended

    def set_thresholds(self, thresholds: Thresholds) -> None:
        if thresholds != self.manifest.thresholds:
            self.amend(lambda known: msgspec.structs.replace(known, thresholds=thresholds))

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
        if not self._topics.describe([BOOKS]):
            raise VerblatticeError(
                f"Kafka at {self.broker.servers} has no corpus under {self.broker.prefix!r}; "
                "check --kafka and --topic-prefix"
            )

    def expect_ledger(self, topic_id: str, holder: str) -> None:
        """Raise, before anything is created, unless the ledger is this one."""
        found = self._topics.describe([LEDGER]) or self._topics.describe_surely(LEDGER)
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
        found = self._topics.describe(list(topic_ids))
        for name, known in topic_ids.items():
            if name in found and found[name]["topic_id"] == known:
                continue
            if name not in found and name in self._topics.describe_surely(name):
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
        if self._topics.describe([BOOKS]):
            self._read_manifest()
        return self.manifest.profile.shard_count if LEDGER in self.manifest.topic_ids else 0

    def _set_up(self, request: Profile, whole: bool, accept_loss: bool) -> None:
        self._topics.provide({BOOKS: compacted(BOOK_PARTITIONS)}, must_be_safe=whole)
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
        wanted: dict[str, Shape] = {}
        if whole and known.needs_language and not profile.language:
            raise VerblatticeError(
                f"parsed text has been sent to {HOLDER}, which has no language: give --language"
            )
        if whole:
            is_by_base = profile.shards_by_base or LEDGER not in known.topic_ids
            profile = msgspec.structs.replace(profile, shards_by_base=is_by_base).settled()
            # The last partition is for what is not per verb.
            wanted[LEDGER] = for_ever(profile.shard_count + 1)
            for kind in Kind:
                for part in ("lists", "entries"):
                    wanted[f"{kind.label}.{part}"] = compacted(profile.shard_count)
        recorded = [*INPUTS, *wanted]
        ids = {n: i for n, i in known.topic_ids.items() if not (accept_loss and n in INPUTS)}
        self._verify(ids)
        wanted |= dict.fromkeys(INPUTS, Shape(INPUT_PARTITIONS, wishes=LARGE))
        wanted |= dict.fromkeys((DEAD_LETTERS, VERDICTS), Shape(1))
        wanted[DOCUMENTS] = Shape(INPUT_PARTITIONS, wishes=LARGE | _BROKERS_TIME)
        self._topics.provide(wanted, must_be_safe=whole)
        starts = dict(known.starts)
        for name, topic in self._topics.describe(recorded).items():
            if name in INPUTS and topic["topic_id"] != known.topic_ids.get(name):
                partitions = [self.partition(name, n) for n in range(len(topic["partitions"]))]
                starts[name] = list(self.offsets(partitions, "earliest").values())
            ids[name] = topic["topic_id"]
        return msgspec.structs.replace(
            known,
            profile=profile,
            topic_ids=ids,
            starts=starts,
            version=LEDGER_VERSION,
            losses=known.losses + accept_loss,
        )
