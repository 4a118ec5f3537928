"""The first stage: input topics to the ledger, in one transaction with their offsets."""

import base64
import logging
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
from kafka import TopicPartition
from kafka.errors import OffsetOutOfRangeError
from msgspec import Struct

from verblattice.consumers.messages import MessageReader
from verblattice.consumers.route import Router
from verblattice.errors import RecordError, VerblatticeError
from verblattice.kafka import batches
from verblattice.kafka.clients import PATIENCE_SECONDS, Message, Transactor
from verblattice.kafka.deployment import (
    DEAD_LETTERS,
    POSITIONS,
    PROBE_SECONDS,
    Deployment,
)
from verblattice.kafka.group import Member
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake, Tally

logger = logging.getLogger(__name__)

TRANSACTION_BYTES = 2**22
TRANSACTION_REFUSALS = 20_000
RUN_MESSAGES = 500
PACE_SECONDS = 0.1
"""A trickle is gathered for this long, as each transaction costs several round trips."""
ENDS = ("earliest", "latest")
QUOTED_BYTES = 2**16


class Report(Struct):
    """What the routing process tells the daemon."""

    counts: dict[str, dict[str, int]] = {}
    """A tally's fields."""
    lag: int | None = None
    trouble: str | None = None
    fatal: bool = False


class DeadLetter(Struct, omit_defaults=True):
    topic: str
    partition: int
    offset: int
    index: int
    """The record's place in the message's array, or its line in the message's text."""
    reason: str
    detail: str
    record: str | None = None
    record_base64: str | None = None
    truncated: bool = False

    @classmethod
    def of(cls, partition: TopicPartition, offset: int, problem: Problem) -> "DeadLetter":
        letter = cls(*partition, offset, problem.place, problem.reason, problem.detail)
        quoted, letter.truncated = problem.record[:QUOTED_BYTES], len(problem.record) > QUOTED_BYTES
        try:
            letter.record = quoted.decode()
        except UnicodeDecodeError:
            letter.record_base64 = base64.b64encode(quoted).decode()
        return letter


class Routing:
    """One connection's worth. After any error from Kafka, start again with a new one."""

    def __init__(
        self,
        deployment: Deployment,
        member: Member,
        transactor: Transactor,
        report: Callable[[Report], None],
    ) -> None:
        self._deployment, self._member, self._transactor = deployment, member, transactor
        self._report, self._router = report, Router(deployment.manifest.profile, Tally())
        self._assignment: list[TopicPartition] | None = None
        self._committed: dict[TopicPartition, int] = {}
        self._reached: dict[TopicPartition, int] = {}
        self._letters: list[DeadLetter] = []
        self._bytes = 0
        self._last_contact = 0.0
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
        positions = self._member.positions()
        for partition, records in polled.items():
            self._route(partition, records)
        self._reached = {p: at for p, at in positions.items() if at != self._committed.get(p)}
        if self._reached:
            is_trickle = self._bytes < TRANSACTION_BYTES // 16 and not self._member.lag()
            self._commit()
            time.sleep(max(0, started + PACE_SECONDS - time.monotonic()) if is_trickle else 0)
        elif time.monotonic() > self._last_contact + PROBE_SECONDS:
            self._deployment.verify()
            self._tell(Report())

    def _look_up(self, partitions: list[TopicPartition]) -> dict[TopicPartition, int]:
        """Kafka forgets an idle group's offsets after a week, so the books keep them as well."""
        offsets, books = {}, None
        for partition in partitions:
            offset = self._member.client.committed(partition, timeout_ms=PATIENCE_SECONDS * 1000)
            if offset is None:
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
            self._committed[partition] = min(max(offset, first), end)
            self._member.start({partition: self._committed[partition]})
            self._reached[partition] = self._committed[partition]
            self._commit()

    def _route(self, partition: TopicPartition, records: list[Any]) -> None:
        reader = MessageReader(self._name(partition), self._router.profile)
        for offsets, values in self._runs(partition, records):
            if intake := reader.read_if_simple(values):
                self._add(intake, sum(map(len, values)), partition, offsets[-1])
                continue
            for offset, value in zip(offsets, values, strict=True):
                self._add(reader.read(value), len(value) + 1, partition, offset)

    def _runs(
        self, partition: TopicPartition, records: list[Any]
    ) -> Iterator[tuple[Sequence[int], list[bytes]]]:
        """The messages, some hundreds at a time."""
        # A batch comes whole, even if a transaction ended in the middle of it.
        start = self._committed[partition]
        for record in records:
            try:
                offsets, values = batches.unpack(record.value)
            except RecordError as error:
                intake = Intake(problems=[Problem.of(0, error, record.value)])
                self._add(intake, len(record.value), partition, record.offset)
                continue
            for at in range(bisect_left(offsets, start), len(offsets), RUN_MESSAGES):
                yield offsets[at : at + RUN_MESSAGES], values[at : at + RUN_MESSAGES]

    def _add(self, intake: Intake, size: int, partition: TopicPartition, offset: int) -> None:
        self._router.add(intake)
        self._router.tally.count(intake)
        self._letters += [
            DeadLetter.of(partition, offset, p) for p in intake.problems if not p.kept
        ]
        self._bytes += size
        self._reached[partition] = offset + 1
        if self._bytes >= TRANSACTION_BYTES or len(self._letters) >= TRANSACTION_REFUSALS:
            self._commit()

    def _commit(self) -> None:
        deployment, topic = self._deployment, self._deployment.broker.topic
        deployment.verify()
        messages = deployment.ledger_messages(self._router.batches())
        for letter in self._letters:
            messages.append(Message(topic(DEAD_LETTERS), None, None, msgspec.json.encode(letter)))
        for partition, offset in self._reached.items():
            messages.append(deployment.book(POSITIONS, self._key(partition), b"%d" % offset))
        self._transactor.commit(messages, self._reached, self._member.client.group_metadata())
        self._committed |= self._reached
        self._tell(Report(vars(self._router.tally)))
        self._router = Router(deployment.manifest.profile, Tally())
        self._reached, self._letters, self._bytes = {}, [], 0

    def _tell(self, report: Report) -> None:
        report.lag, self._last_contact = self._member.lag(), time.monotonic()
        self._report(report)

    def _name(self, partition: TopicPartition) -> str:
        return partition.topic.removeprefix(self._deployment.broker.prefix)

    def _key(self, partition: TopicPartition) -> bytes:
        topic_id = self._deployment.manifest.topic_ids[self._name(partition)]
        return f"{topic_id} {partition.partition}".encode()
