"""The first stage: input topics to the ledger, in one transaction with their offsets."""

import logging
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import Any, TypeVar

import msgspec
from kafka import TopicPartition
from kafka.errors import OffsetOutOfRangeError
from kafka.structs import OffsetAndMetadata
from msgspec import Struct

from verblattice.consumers.messages import MessageReader, read_document
from verblattice.consumers.route import Router
from verblattice.errors import RecordError, VerblatticeError
from verblattice.kafka import batches
from verblattice.kafka.clients import PATIENCE_SECONDS, Message, Transactor
from verblattice.kafka.dead_letters import DeadLetter
from verblattice.kafka.deployment import (
    DEAD_LETTERS,
    POSITIONS,
    Deployment,
)
from verblattice.kafka.group import Member
from verblattice.kafka.topics import PROBE_SECONDS
from verblattice.records.decoding import Problem
from verblattice.records.document import Document, Withdrawal, next_generation, today
from verblattice.records.intake import Intake, Tally
from verblattice.records.messages import DOCUMENTS
from verblattice.records.refusals import Refusals

logger = logging.getLogger(__name__)

T = TypeVar("T")

TRANSACTION_BYTES = 2**22
TRANSACTION_REFUSALS = 20_000
RUN_MESSAGES = 500
PACE_SECONDS = 0.1
"""A trickle is gathered for this long, as each transaction costs several round trips."""
GENERATION_STEP = 1_000
"""Under a millisecond, and over the number of partitions, which parts equal times."""
ENDS = ("earliest", "latest")


class Report(Struct):
    """What the routing process tells the daemon."""

    counts: dict[str, dict[str, int]] = {}
    """A tally's fields."""
    lag: int | None = None
    """Counted from what is committed. None while the group is forming."""
    has_moved: bool = False
    trouble: str | None = None
    fatal: bool = False


class Routing:
    """Routes the input partitions that the group gives this process, on one set of connections.

    `step` blocks for up to a second. After it raises a `KafkaError`, make a new `Routing`.
    """

    def __init__(
        self,
        deployment: Deployment,
        member: Member,
        transactor: Transactor,
        report: Callable[[Report], None],
    ) -> None:
        self._deployment, self._member, self._transactor = deployment, member, transactor
        self._report = report
        self._generations: dict[TopicPartition, int] = defaultdict(int)
        """That of the last message in each partition of `documents`, kept with its offset."""
        self._assignment: list[TopicPartition] | None = None
        self._committed: dict[TopicPartition, int] = {}
        self._reached: dict[TopicPartition, int]
        self._last_contact = 0.0
        self._begin()
        batches.leave_packed(member.client)

    def step(self, accept_loss: bool) -> None:
        started = time.monotonic()
        try:
            polled = self._member.poll(1)
        except OffsetOutOfRangeError as error:
            self._face_loss(error.args[0], accept_loss)
            return
        if self._member.assignment is not self._assignment:
            self._assignment = self._member.assignment
            self._committed = self._look_up(self._assignment or [])
            self._member.start(self._committed)
            self._tell(Report())
        positions = self._member.positions()
        if polled:
            self._tell(Report())
            self._deployment.refresh()
            self._begin()
        for partition, records in polled.items():
            route = self._route_documents if self._name(partition) == DOCUMENTS else self._route
            route(partition, records)
        self._reached = {p: at for p, at in positions.items() if at != self._committed.get(p)}
        if self._reached:
            is_trickle = self._bytes < TRANSACTION_BYTES // 16 and not self._member.lag(positions)
            self._commit()
            time.sleep(max(0, started + PACE_SECONDS - time.monotonic()) if is_trickle else 0)
        elif time.monotonic() > self._last_contact + PROBE_SECONDS:
            self._deployment.verify()
            self._tell(Report())

    def _look_up(self, partitions: list[TopicPartition]) -> dict[TopicPartition, int]:
        """Kafka forgets an idle group's offsets after a week, so the books keep them as well."""
        offsets, books = {}, None
        for partition in partitions:
            found: Any = self._member.client.committed(partition, True, PATIENCE_SECONDS * 1000)
            if found is not None:
                offset, self._generations[partition] = found.offset, int(found.metadata or 0)
            else:
                books = self._deployment.books(POSITIONS) if books is None else books
                starts = dict(enumerate(self._deployment.manifest.starts[self._name(partition)]))
                offset = int(books.get(self._key(partition), starts.get(partition.partition, 0)))
            offsets[partition] = offset
        return offsets

    def _face_loss(self, wanted: dict[TopicPartition, int], accept_loss: bool) -> None:
        self._deployment.verify()
        for partition, offset in wanted.items():
            first, end = (self._deployment.offsets([partition], e)[partition] for e in ENDS)
            if first <= offset <= end:
                continue
            loss = (
                f"input is lost: {partition.topic} partition {partition.partition} holds offsets "
                f"{first} to {end}, but {offset} was to be read next"
            )
            if not accept_loss:
                raise VerblatticeError(
                    f"{loss}. Raise the topic's retention, start with --accept-loss to go on "
                    "from what is left, and send the lost records again"
                )
            logger.warning(loss)
            self._deployment.note_loss()
            self._committed[partition] = min(max(offset, first), end)
            self._member.start({partition: self._committed[partition]})
            self._reached[partition] = self._committed[partition]
            self._commit()

    def _route(self, partition: TopicPartition, records: list[Any]) -> None:
        reader = MessageReader(self._name(partition), self._router.profile, next_generation())
        for offsets, values in self._runs(partition, records):
            if intake := reader.read_if_simple(values):
                self._add([intake], sum(map(len, values)), partition, offsets[-1])
                continue
            for offset, value in zip(offsets, values, strict=True):
                self._add(reader.read(value), len(value) + 1, partition, offset)

    def _route_documents(self, partition: TopicPartition, records: list[Any]) -> None:
        """Within a partition the later offset is the later version; across them, the later time."""
        start = self._committed[partition]
        for unpacked in self._unpacked(batches.unpack_keyed, partition, records):
            for offset, timestamp, key, value in (one for one in unpacked if one.offset >= start):
                sent = min(timestamp, int(time.time() * 1000)) * 10**6 + partition.partition
                generation = max(sent, self._generations[partition] + GENERATION_STEP)
                self._generations[partition] = generation
                intake = read_document(key, value, generation, self._router.profile)
                self._add([intake], len(value or b"") + 100, partition, offset)

    def _runs(
        self, partition: TopicPartition, records: list[Any]
    ) -> Iterator[tuple[Sequence[int], list[bytes]]]:
        """The messages, some hundreds at a time."""
        # A batch comes whole, even if a transaction ended in the middle of it.
        start = self._committed[partition]
        for offsets, values in self._unpacked(batches.unpack, partition, records):
            for at in range(bisect_left(offsets, start), len(offsets), RUN_MESSAGES):
                yield offsets[at : at + RUN_MESSAGES], values[at : at + RUN_MESSAGES]

    def _unpacked(
        self, unpack: Callable[[bytes], T], partition: TopicPartition, records: list[Any]
    ) -> Iterator[T]:
        """A producer's batch that cannot be read is one dead letter."""
        for record in records:
            try:
                yield unpack(record.value)
            except RecordError as error:
                intake = Intake(problems=[Problem.of(0, error, record.value)])
                self._add([intake], len(record.value), partition, record.offset)

    def _add(
        self, intakes: list[Intake], size: int, partition: TopicPartition, offset: int
    ) -> None:
        for intake in intakes:
            self._router.add(intake)
            self._router.tally.count(intake)
            self._book(intake)
            if refused := [problem for problem in intake.problems if not problem.kept]:
                self._letters += [DeadLetter.of(partition, offset, problem) for problem in refused]
                source = f"{self._name(partition)}/{today()}"
                self._refusals.setdefault(source, Refusals(source)).note(refused, offset)
        self._bytes += size
        self._reached[partition] = offset + 1
        if self._bytes >= TRANSACTION_BYTES or len(self._letters) >= TRANSACTION_REFUSALS:
            self._commit()

    def _book(self, intake: Intake) -> None:
        """`send` has booked its own documents. One that is replaced stays in the catalogue."""
        if intake.document and intake.records():
            if not intake.document.file:
                self._documents[intake.document.id] = intake.document, intake.generation
        else:
            self._withdrawals += intake.withdrawals

    def _commit(self) -> None:
        deployment, topic = self._deployment, self._deployment.broker.topic
        deployment.verify()
        self._router.builder.words.refusals = list(self._refusals.values())
        messages = deployment.ledger_messages(self._router.batches())
        messages += starmap(deployment.book_document, self._documents.values())
        messages += (deployment.book_withdrawal(one, is_routed=True) for one in self._withdrawals)
        for letter in self._letters:
            messages.append(Message(topic(DEAD_LETTERS), None, None, msgspec.json.encode(letter)))
        offsets = {}
        for partition, offset in self._reached.items():
            messages.append(deployment.book(POSITIONS, self._key(partition), b"%d" % offset))
            offsets[partition] = OffsetAndMetadata(offset, str(self._generations[partition]), -1)
        self._transactor.commit(messages, offsets, self._member.client.group_metadata())
        self._committed |= self._reached
        self._tell(Report(vars(self._router.tally), has_moved=True))
        self._begin()

    def _begin(self) -> None:
        """The next transaction."""
        manifest = self._deployment.manifest
        self._router = Router(manifest.profile, manifest.rules, Tally())
        self._reached = {}
        self._letters: list[DeadLetter] = []
        self._refusals: dict[str, Refusals] = {}
        self._documents: dict[str, tuple[Document, int]] = {}
        self._withdrawals: list[Withdrawal] = []
        self._bytes = 0

    def _tell(self, report: Report) -> None:
        if self._member.assignment is not None:
            report.lag = self._member.lag(self._committed)
        self._last_contact = time.monotonic()
        self._report(report)

    def _name(self, partition: TopicPartition) -> str:
        return partition.topic.removeprefix(self._deployment.broker.prefix)

    def _key(self, partition: TopicPartition) -> bytes:
        topic_id = self._deployment.manifest.topic_ids[self._name(partition)]
        return f"{topic_id} {partition.partition}".encode()
