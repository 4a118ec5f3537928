"""A deployment's memory of its files and documents, in the bookkeeping topic."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import msgspec

from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Message, Reader, Transactor
from verblattice.kafka.connecting import explained
from verblattice.kafka.deployment import BOOKS, CATALOGUE, WITHDRAWALS, Deployment
from verblattice.records.document import SOURCE_KEY, Listing, Withdrawal, enclosing_keys
from verblattice.records.file_progress import Book, Note
from verblattice.records.messages import DOCUMENTS, DocumentRecord, Part
from verblattice.records.profile import Profile

TRANSACTION_SECONDS = 30
WITHDRAWALS_A_MESSAGE = 5_000
BRIEF_RETRY_MS = 3
"""Each file has a producer of its own, which waits this long several times as it starts."""

_decode_withdrawal = msgspec.msgpack.Decoder(tuple[Withdrawal, int | None]).decode


class KafkaArchive:
    """It reads a partition when first asked about it, and reads on after each `expire`."""

    def __init__(self, deployment: Deployment, reader: Reader) -> None:
        self.deployment, self._reader = deployment, reader
        self._books: dict[int, dict[bytes, dict[bytes, bytes]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        """By partition, and then by the start of the key."""
        self._current: set[int] = set()

    @classmethod
    @contextmanager
    def opened(cls, broker: Broker, request: Profile | None) -> Iterator["KafkaArchive"]:
        """Without a request, the deployment must be there already."""
        with explained(broker), Deployment.reached(broker) as deployment:
            if request is None:
                deployment.expect_books()
            deployment.open_for_input(request or Profile())
            with deployment.reader() as reader:
                yield cls(deployment, reader)

    @property
    def losses(self) -> int:
        return self.deployment.manifest.losses

    def expire(self) -> None:
        self._current.clear()

    def notes(self, book: Book, prefix: bytes = b"") -> Mapping[bytes, bytes]:
        return self._under(book, prefix)

    def withdrawals(self, source: bytes) -> list[Withdrawal]:
        booked = map(_decode_withdrawal, self._under(WITHDRAWALS, source).values())
        return [withdrawal for withdrawal, losses in booked if losses in (None, self.losses)]

    def listings(self) -> list[Listing]:
        """They have no counts."""
        floors: dict[bytes, int] = defaultdict(int)
        for withdrawal in self.withdrawals(b""):
            floors[withdrawal.key] = max(floors[withdrawal.key], withdrawal.generation)
        booked = (msgspec.msgpack.decode(v, type=Listing) for v in self._under(CATALOGUE).values())
        return [
            one
            for one in booked
            if all(floors[key] <= one.generation for key in enclosing_keys(one.document.key()))
        ]

    def amend(self, notes: list[Note], withdrawals: list[Withdrawal]) -> None:
        with self.transactor(uuid.uuid4().hex) as transactor:
            transactor.commit(self.messages(notes, withdrawals))
        self.expire()

    @contextmanager
    def transactor(self, name: str) -> Iterator[Transactor]:
        with Transactor.opened(
            self.deployment.broker,
            f"send.{name}",
            TRANSACTION_SECONDS,
            retry_backoff_ms=BRIEF_RETRY_MS,
        ) as opened:
            yield opened

    def messages(self, notes: list[Note], withdrawals: list[Withdrawal]) -> Iterator[Message]:
        """Each is booked, for the next command, and sent on its way to the stores."""
        for start in range(0, len(withdrawals), WITHDRAWALS_A_MESSAGE):
            yield self.part(Part(withdrawals=withdrawals[start : start + WITHDRAWALS_A_MESSAGE]))
        for withdrawal in withdrawals:
            yield self.deployment.book_withdrawal(withdrawal, is_routed=False)
        for note in notes:
            yield self.deployment.book(note.book, note.key, note.value)
            # One partition keeps the versions of a note in order.
            yield self.part(Part(notes=[note]))._replace(partition=0)

    def part(self, part: Part, **contents: msgspec.Raw) -> Message:
        """Its key is its own, so a topic that someone has made compacted loses none."""
        value = msgspec.msgpack.encode(DocumentRecord(verblattice=part, **contents))  # type: ignore[arg-type]
        return Message(
            self.deployment.broker.topic(DOCUMENTS), None, uuid.uuid4().hex.encode(), value
        )

    def _under(self, partition: int, prefix: bytes = b"") -> dict[bytes, bytes]:
        book = self._books[partition]
        if partition not in self._current:
            for record in self._reader.to_end([self.deployment.partition(BOOKS, partition)]):
                if record.value is None:
                    book[record.key[:SOURCE_KEY]].pop(record.key, None)
                else:
                    book[record.key[:SOURCE_KEY]][record.key] = record.value
            self._current.add(partition)
        groups = [book[prefix[:SOURCE_KEY]]] if prefix else book.values()
        return dict(
            sorted(pair for group in groups for pair in group.items() if pair[0].startswith(prefix))
        )
