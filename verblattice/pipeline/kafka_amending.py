"""`remove` and `reextract`, through Kafka. The daemons bring the lists up to date."""

import tempfile

import msgspec

from verblattice.consumers import removing
from verblattice.consumers.sinks import Progress
from verblattice.kafka.archive import KafkaArchive
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Transactor
from verblattice.kafka.deployment import LEDGER
from verblattice.kafka.patience import Patience
from verblattice.pipeline import reextracting
from verblattice.pipeline.carrying import TRANSACTION_SECONDS
from verblattice.pipeline.following import store_messages
from verblattice.pipeline.reextracting import Reextraction
from verblattice.records.document import Listing
from verblattice.records.rules import Corrections, Rules
from verblattice.records.selection import Selection
from verblattice.store.store import Store

COMMIT_BYTES = 2**23


def remove(broker: Broker, selection: Selection, dry_run: bool) -> list[Listing]:
    patience = Patience()
    while True:
        with patience, KafkaArchive.opened(broker, None) as archive:
            return removing.remove(archive, selection, dry_run)


def reextract(broker: Broker, lemmas: Corrections | None, progress: Progress) -> Reextraction:
    patience = Patience()
    while True:
        with patience:
            return _reextract(broker, lemmas, progress)


def _reextract(broker: Broker, lemmas: Corrections | None, progress: Progress) -> Reextraction:
    """It reads the ledger's words shard into a temporary store, and writes to the ledger."""
    with KafkaArchive.opened(broker, None) as archive, tempfile.TemporaryDirectory() as folder:
        deployment, former = archive.deployment, archive.deployment.manifest.rules
        if lemmas is not None:
            deployment.amend(lambda known: msgspec.structs.replace(known, rules=Rules(lemmas)))
        manifest = deployment.manifest
        if LEDGER not in manifest.topic_ids:  # No daemon has run yet, so nothing has been read.
            return Reextraction(corrections=manifest.rules.size)
        with (
            # Opening it ends any other attempt, so that no piece is replaced twice.
            Transactor.opened(broker, "reextract", TRANSACTION_SECONDS) as transactor,
            Store(folder, write=True) as store,
            deployment.reader() as reader,
        ):
            store.amend(profile=manifest.profile, rules=manifest.rules)
            words = deployment.partition(LEDGER, manifest.profile.words_shard)
            end, waiting, size = deployment.offsets([words], "latest")[words], [], 0
            for record in reader.to_end([words]):
                waiting.append(record)
                if (size := size + len(record.value or b"")) >= COMMIT_BYTES:
                    store_messages(store, waiting, {})
                    waiting, size = [], 0
                    progress("Reading the ledger", record.offset, end)
            store_messages(store, waiting, {})
            return reextracting.reextract(
                store,
                former,
                lambda batches: transactor.commit(deployment.ledger_messages(batches)),
                progress,
            )
