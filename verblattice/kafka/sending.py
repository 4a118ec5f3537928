"""Files to the input topics. How far each got is booked in the same transaction."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import msgspec
import numpy as np
from numpy.typing import NDArray

from verblattice.formats.base import Format
from verblattice.kafka.archive import KafkaArchive
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Message
from verblattice.kafka.deployment import HOLDER, LEDGER, Manifest
from verblattice.records.document import Withdrawal
from verblattice.records.file_progress import Note
from verblattice.records.intake import Intake, Tally
from verblattice.records.messages import Outgoing, Part, as_outgoing
from verblattice.records.profile import Profile


class KafkaSink:
    """A `Sink` for `send`."""

    commit_size, is_exclusive = 2**22, False

    def __init__(self, archive: KafkaArchive, per_file: ExitStack) -> None:
        self.archive, self._deployment, self._per_file = archive, archive.deployment, per_file
        self._messages: list[Message] = []
        self._booked: dict[str, Message] = {}

    @classmethod
    @contextmanager
    def opened(cls, broker: Broker, request: Profile) -> Iterator["KafkaSink"]:
        with KafkaArchive.opened(broker, request) as archive, ExitStack() as per_file:
            yield cls(archive, per_file)

    @property
    def profile(self) -> Profile:
        return self._deployment.manifest.profile

    def begin(self, file_format: Format, opening: int | None) -> None:
        deployment = self._deployment
        if _admitting(file_format, deployment.manifest) != deployment.manifest:
            deployment.amend(partial(_admitting, file_format))
        if file_format.subject not in (None, self.profile.subject):
            deployment.open_for_input(Profile(subject=file_format.subject))
        # Named for the file's content: this ends any other attempt to send it, live or dead.
        name = uuid.uuid4().hex if opening is None else f"{opening:x}"
        self._per_file.close()
        self._transactor = self._per_file.enter_context(self.archive.transactor(name))
        self.archive.expire()

    def converter(self) -> Callable[[Iterable[Intake], Tally], list[Outgoing]]:
        return as_outgoing

    def add(
        self, converted: list[Outgoing], places: NDArray[np.uint64] | None, tally: Tally
    ) -> None:
        for some in converted:
            if some.topic == "candidates" or not some.document:
                topic = self._deployment.broker.topic(some.topic)
                self._messages.append(Message(topic, None, None, some.records))
                continue
            part = Part(some.document, some.generation)
            if places is not None:
                part.places = places[np.array(some.places, int) - 1].astype("<u8").tobytes()
            self._messages.append(
                self.archive.part(part, **{some.topic: msgspec.Raw(some.records)})
            )
            self._booked[some.document.id] = self._deployment.book_document(
                some.document, some.generation
            )

    def commit(self, notes: list[Note], withdrawals: list[Withdrawal]) -> Counter[str]:
        messages = [
            *self._messages,
            *self._booked.values(),
            *self.archive.messages(notes, withdrawals),
        ]
        self._messages, self._booked = [], {}
        self._transactor.commit(messages)
        self.archive.expire()
        return Counter()

    def pause(self) -> None:
        """The daemons do the rest."""


def _admitting(file_format: Format, known: Manifest) -> Manifest:
    """Until a daemon has run, the language is still open."""
    if LEDGER in known.topic_ids:
        file_format.admit(known.profile, HOLDER)
    elif file_format.needs_language and not known.profile.language:
        return msgspec.structs.replace(known, needs_language=True)
    return known
