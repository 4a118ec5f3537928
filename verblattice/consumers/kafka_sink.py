"""Files to the input topics. How far each got is booked in the same transaction."""

import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from verblattice.consumers.files import Converter
from verblattice.consumers.marks import Mark, Marks
from verblattice.consumers.messages import as_messages
from verblattice.formats.base import Format
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Message, Reader, Transactor
from verblattice.kafka.connecting import explained
from verblattice.kafka.deployment import BOOKS, FILES, HOLDER, LEDGER, Deployment
from verblattice.records.intake import Tally
from verblattice.records.profile import Profile

TRANSACTION_SECONDS = 30


class KafkaSink:
    commit_size = 2**22

    def __init__(self, deployment: Deployment, reader: Reader, per_file: ExitStack) -> None:
        self._deployment, self._reader, self._per_file = deployment, reader, per_file
        self._marks = Marks()
        self._messages: list[Message] = []

    @classmethod
    @contextmanager
    def opened(cls, broker: Broker, request: Profile) -> Iterator["KafkaSink"]:
        with (
            explained(broker),
            Deployment.reached(broker) as deployment,
            deployment.reader() as reader,
            ExitStack() as per_file,
        ):
            deployment.open_for_input(request)
            yield cls(deployment, reader, per_file)

    def begin(self, file_format: Format, opening: int | None) -> Marks:
        deployment = self._deployment
        if LEDGER in deployment.manifest.topic_ids:  # Or else the first daemon has yet to decide.
            file_format.admit(deployment.manifest.profile, HOLDER)
        if file_format.subject not in (None, deployment.manifest.profile.subject):
            deployment.open_for_input(Profile(subject=file_format.subject))
        # Named for the file's content: this ends any other attempt to send it, live or dead.
        name = uuid.uuid4().hex if opening is None else f"{opening:x}"
        self._per_file.close()
        opened = Transactor.opened(deployment.broker, f"send.{name}", TRANSACTION_SECONDS)
        self._transactor = self._per_file.enter_context(opened)
        if opening is not None:
            booked = self._reader.to_end([deployment.partition(BOOKS, FILES)])
            self._marks.learn(record.value for record in booked)
        return self._marks

    def converter(self) -> Converter:
        return as_messages

    def add(self, converted: list[tuple[str, bytes]], tally: Tally) -> None:
        topic = self._deployment.broker.topic
        self._messages += [Message(topic(name), None, None, value) for name, value in converted]

    def commit(self, mark: Mark | None) -> None:
        messages, self._messages = self._messages, []
        if mark:
            messages.append(self._deployment.book(FILES, mark.key(), mark.packed()))
        self._transactor.commit(messages)
