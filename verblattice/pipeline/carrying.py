"""A store's logs into a deployment's ledger, exactly once."""

import msgspec
import xxhash
from msgspec import Struct

from verblattice.consumers.files import Progress
from verblattice.consumers.marks import Mark
from verblattice.consumers.route import Router
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Transactor
from verblattice.kafka.connecting import explained
from verblattice.kafka.deployment import CARRIED, FILES, LEDGER, Deployment
from verblattice.records.batch import COUNT_FIELD, Kind
from verblattice.records.intake import Tally
from verblattice.store import files, log
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey

TRANSACTION_SECONDS = 120

_encode = msgspec.msgpack.Encoder().encode


class Carried(Struct, frozen=True):
    """How much of one shard's log is in the ledger. It is booked along with those batches."""

    chunks: int = 0
    """In the words shard, sentences."""
    last_digest: int = 0


class Carrier:
    def __init__(self, store: Store, deployment: Deployment, transactor: Transactor) -> None:
        self._store, self._deployment, self._transactor = store, deployment, transactor
        # All the stores of one former deployment hold the same records.
        self._origin = store.about.ledger or store.about.identity
        self._books = deployment.books(CARRIED)
        self.records = 0

    def carry_marks(self) -> None:
        """So that `send` knows the store's files, and passes over them."""
        with self._store.reading() as cursors:
            ours = [
                msgspec.msgpack.decode(packed, type=Mark) for packed in files.all_marks(cursors)
            ]
        booked = self._deployment.books(FILES).values()
        theirs = [msgspec.msgpack.decode(packed, type=Mark) for packed in booked]
        sent = {(mark.verb, point) for mark in theirs for point in mark.checkpoints}
        book, messages = self._deployment.book, []
        for mark in ours:
            key = self._origin.encode() + mark.key()
            known = (
                msgspec.msgpack.decode(self._books[key], type=Mark) if key in self._books else None
            )
            new = set(mark.checkpoints) - set(known.checkpoints if known else ())
            if any((mark.verb, point) in sent for point in new):
                raise VerblatticeError(f"{mark.path} was also sent to Kafka, and would count twice")
            if new:
                messages += [
                    book(FILES, mark.key(), mark.packed()),
                    book(CARRIED, key, mark.packed()),
                ]
        if messages:
            self._transactor.commit(messages)

    def carry_shard(self, shard: int) -> bool:
        """False if another copy of the shard, with other commits, was carried before."""
        key = f"{self._origin} {shard}".encode()
        done = msgspec.json.decode(self._books.get(key, b"{}"), type=Carried)
        has_words = shard == self._store.about.profile.words_shard
        with self._store.reading() as cursors:
            owners = log.chunk_owners(cursors, shard)
            total = log.get_shard(cursors, shard).examples if has_words else len(owners)

        def reached(chunks: int) -> Carried:
            with self._store.reading() as cursors:
                last = (log.packed_example if has_words else log.chunk)(cursors, shard, chunks - 1)
            return Carried(chunks, xxhash.xxh3_64_intdigest(last))

        if (number := done.chunks) and (number > total or reached(number) != done):
            return False
        while number < total:
            # A transaction ends with a chunk, though a large chunk takes several messages.
            router, is_full = Router(self._deployment.manifest.profile, Tally()), False
            while number < total and not is_full:
                is_full = (
                    self._add_words(router, shard, number)
                    if has_words
                    else self._add_chunk(router, owners[number], number)
                )
                number += 1
            booking = self._deployment.book(CARRIED, key, msgspec.json.encode(reached(number)))
            self._transactor.commit([*self._deployment.ledger_messages(router.batches()), booking])
        return True

    def _add_words(self, router: Router, shard: int, number: int) -> bool:
        with self._store.reading() as cursors:
            router.add_words(log.packed_example(cursors, shard, number))
        return router.seal_if_full()

    def _add_chunk(self, router: Router, owner: VerbKey, number: int) -> bool:
        was_full = False
        with self._store.reading() as cursors:
            for base, record in log.records(log.chunk(cursors, owner.shard, number)):
                if owner.kind == Kind.PVCC and record[-1] is not None:
                    example = log.packed_example(cursors, owner.shard, base + record[-1])
                    record[-1] = router.add_example(owner.shard, example)
                router.add_record(owner.kind, owner.verb, _encode(record), record[COUNT_FIELD])
                was_full |= router.seal_if_full()
                self.records += 1
        return was_full


def carry(store: Store, broker: Broker, progress: Progress) -> tuple[int, list[int]]:
    """Returns the number of records carried, and the shards that came from another copy."""
    with explained(broker), Deployment.reached(broker) as deployment:
        deployment.open(store.about.profile)
        if deployment.manifest.topic_ids[LEDGER] == store.about.ledger:
            raise VerblatticeError(f"the store {store.path} was built from this very ledger")
        with Transactor.opened(broker, "carry", TRANSACTION_SECONDS) as transactor:
            carrier, shards = (
                Carrier(store, deployment, transactor),
                store.about.profile.shard_count,
            )
            carrier.carry_marks()
            passed_over = []
            for shard in range(shards + 1):
                if not carrier.carry_shard(shard):
                    passed_over.append(shard)
                progress("Carrying", shard, shards)
    return carrier.records, passed_over
