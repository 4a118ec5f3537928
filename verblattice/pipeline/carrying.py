"""A store's documents into a deployment's ledger, exactly once."""

import uuid
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_digest

from verblattice.consumers.format1_files import decode_old_files
from verblattice.consumers.sinks import Progress
from verblattice.consumers.versions import Versions
from verblattice.errors import VerblatticeError
from verblattice.kafka.archive import KafkaArchive
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Message, Transactor
from verblattice.kafka.connecting import explained
from verblattice.kafka.deployment import CARRIED, LEDGER, Deployment
from verblattice.pipeline.replaying import Reach, Replay
from verblattice.pipeline.store_sink import StoreArchive
from verblattice.records.building import Builder, withdrawal_batches
from verblattice.records.document import PIECE_KEY, Withdrawal
from verblattice.records.file_progress import Archive, Book, Note
from verblattice.store import shard_leases
from verblattice.store.store import Store

TRANSACTION_SECONDS = 120
WITHDRAWALS_AT_ONCE = 20_000


class Booking(Struct):
    """What one transaction carried of one shard. It is booked along with those batches."""

    reach: Reach = msgspec.field(default_factory=Reach)
    purges: int = 0
    chunks: int = 0
    """All that format 1's `carry` booked."""


class Carried(NamedTuple):
    records: int
    lacking: list[int]
    """The shards that no store has brought yet."""


class Carrier:
    def __init__(self, store: Store, target: KafkaArchive, transactor: Transactor) -> None:
        self._store, self._target, self._transactor = store, target, transactor
        self._deployment = target.deployment
        # All the stores of one former deployment hold the same records, each up to some point.
        self._origin = store.about.ledger or store.about.identity
        self._books = self._deployment.books(CARRIED)
        self._withdrawn: set[Withdrawal] = set()
        self.records = 0

    def check_files(self) -> None:
        """Raise if any of the store's files has come to the deployment by another way too."""
        ours, theirs = _texts(StoreArchive(self._store)), _texts(self._target)
        foreign = {
            trait
            for key, (_, traits) in theirs.items()
            if self._origin.encode() + key not in self._books
            for trait in traits
        }
        for path, traits in ours.values():
            if not foreign.isdisjoint(traits):
                raise VerblatticeError(
                    f"{path} was also sent to Kafka, and would count twice. "
                    "Remove it from one of the two"
                )

    def carry_notes(self) -> None:
        """So that `send` knows the store's files, and passes over them."""
        source, deployment = StoreArchive(self._store), self._deployment
        builder, messages = Builder(deployment.manifest.profile), list[Message]()
        for note in (Note(book, *pair) for book in Book for pair in source.notes(book).items()):
            ours, digest = self._origin.encode() + note.key, xxh3_64_digest(note.value or b"")
            # A note that was carried before may since have been brought up to date by `send`.
            if note.key in self._target.notes(note.book, note.key) and (
                note.book != Book.FILES or self._books.get(ours) == digest
            ):
                continue
            builder.words.notes.append(note)
            builder.size += len(note.value or b"")
            messages.append(deployment.book(note.book, note.key, note.value))
            if note.book in (Book.FILES, Book.FORMAT_1_FILES):
                messages.append(deployment.book(CARRIED, ours, digest))
            if builder.is_full:
                self._transactor.commit([*deployment.ledger_messages(builder.batches()), *messages])
                builder, messages = Builder(deployment.manifest.profile), []
        if messages:
            self._transactor.commit([*deployment.ledger_messages(builder.batches()), *messages])

    def carry_shard(self, shard: int) -> None:
        deployment = self._deployment
        replay = Replay(self._store, shard, deployment.manifest.profile)
        done = Reach()
        for booking in self._bookings(shard):
            if booking.purges != self._store.about.purges:
                raise VerblatticeError(
                    f"the store {self._store.path} was purged after it was carried here; "
                    "carry it to a new --topic-prefix"
                )
            done.add(replay.reach_of_chunks(booking.chunks) if booking.chunks else booking.reach)
        self._carry_withdrawals(replay.withdrawals)
        for batches, reach, records in replay.steps(done):
            described = {
                p.text.document.id: (p.text.document, p.generation)
                for b in batches
                for p in b.pieces
                if p.text
            }
            messages = [deployment.book_document(*listing) for listing in described.values()]
            self._transactor.commit(
                [*deployment.ledger_messages(batches), *messages, self._booking(shard, reach)]
            )
            self.records += records
        if not self.has_carried(shard):
            self._transactor.commit([self._booking(shard, Reach())])

    def has_carried(self, shard: int) -> bool:
        return any(True for _ in self._bookings(shard))

    def _carry_withdrawals(self, withdrawals: list[Withdrawal]) -> None:
        """They may take back what an earlier `carry` brought. Hearing of one twice does no harm."""
        deployment, new = self._deployment, [w for w in withdrawals if w not in self._withdrawn]
        for start in range(0, len(new), WITHDRAWALS_AT_ONCE):
            some = new[start : start + WITHDRAWALS_AT_ONCE]
            messages = deployment.ledger_messages(
                withdrawal_batches(deployment.manifest.profile, some)
            )
            messages += (
                deployment.book_withdrawal(w, True) for w in some if len(w.key) < PIECE_KEY
            )
            self._transactor.commit(messages)
        self._withdrawn.update(new)

    def _bookings(self, shard: int) -> Iterator[Booking]:
        start = f"{self._origin} {shard} ".encode()
        found = (value for key, value in self._books.items() if (key + b" ").startswith(start))
        return (msgspec.json.decode(value, type=Booking) for value in found)

    def _booking(self, shard: int, reach: Reach) -> Message:
        key = f"{self._origin} {shard} {uuid.uuid4().hex}".encode()
        self._books[key] = msgspec.json.encode(Booking(reach, self._store.about.purges))
        return self._deployment.book(CARRIED, key, self._books[key])


def _texts(archive: Archive) -> dict[bytes, tuple[str, set[object]]]:
    """Each file's path, and what would show another to be the same, by the key of its note."""
    versions, found = Versions(archive), dict[bytes, tuple[str, set[object]]]()
    for file in versions.all():
        if not versions.is_removed(file):
            found[file.key()] = (
                file.path,
                {file.name, (file.verb, file.read) if file.has_places else file.name},
            )
    old_files = archive.notes(Book.FORMAT_1_FILES)
    for key, old in zip(old_files, decode_old_files(old_files.values()), strict=True):
        found[key] = old.path, {(old.verb, point) for point in old.checkpoints}
    return found


def carry(store: Store, broker: Broker, progress: Progress) -> Carried:
    about, shards = store.about, range(store.about.profile.words_shard + 1)
    with explained(broker), Deployment.reached(broker) as deployment:
        deployment.open(about.profile)
        if deployment.manifest.topic_ids[LEDGER] == about.ledger:
            raise VerblatticeError(f"the store {store.path} was built from this very ledger")
        if about.rules.lemmas and not deployment.manifest.rules.lemmas:
            deployment.amend(lambda known: msgspec.structs.replace(known, rules=about.rules))
        deployment.set_thresholds(deployment.manifest.thresholds or about.thresholds)
        with (
            Transactor.opened(broker, "carry", TRANSACTION_SECONDS) as transactor,
            deployment.reader() as reader,
        ):
            carrier = Carrier(store, KafkaArchive(deployment, reader), transactor)
            carrier.check_files()
            for shard in shards:
                with store.reading() as cursors:
                    is_held = shard_leases.standing(store, cursors, shard) != "missing"
                if is_held:
                    carrier.carry_shard(shard)
                progress("Carrying", shard + 1, len(shards))
            carrier.carry_notes()
    return Carried(carrier.records, [shard for shard in shards if not carrier.has_carried(shard)])
