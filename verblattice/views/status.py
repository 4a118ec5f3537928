"""A store at a glance."""

from msgspec import Struct

from verblattice.records.batch import Kind
from verblattice.records.document import FORMAT_1
from verblattice.records.profile import Profile
from verblattice.records.refusals import Refusals
from verblattice.records.thresholds import Thresholds
from verblattice.store import documents, notes, shard_leases
from verblattice.store.environment import FORMAT_VERSION
from verblattice.store.shards import get_totals
from verblattice.store.store import Store
from verblattice.store.verb_state import each_state

SHOWN_REFUSALS = 100


class ShardStatus(Struct):
    shard: int
    standing: shard_leases.Standing
    position: int
    """In the ledger, if Kafka feeds the store."""
    verbs: int = 0
    clauses: int = 0
    pvccs: int = 0
    vpcs: int = 0
    translations: int = 0
    dirty: int = 0


class Status(Struct):
    format_version: int
    fed_by: str
    profile: Profile
    thresholds: Thresholds
    bytes: int
    shards: list[ShardStatus]
    suspended: list[str]
    documents: int
    outdated: int
    """The documents that were read by other rules, or other corrections, than the store has now."""
    corrections: int
    has_format_1: bool
    refused_files: int
    refused_records: int
    refusals: list[Refusals]
    """Of the files, and the days of topics, that had any: the latest first."""


def status(store: Store) -> Status:
    about, shards, suspended = store.about, [], []
    with store.reading() as cursors:
        for number in range(about.profile.shard_count):
            standing = shard_leases.standing(store, cursors, number)
            shards.append(
                shard := ShardStatus(number, standing, get_totals(cursors, number).position)
            )
            for key, state in each_state(cursors, number, Kind.PVCC):
                shard.verbs += state.is_present()
                shard.clauses += state.occurrences
                shard.pvccs += state.listed
                shard.dirty += not state.is_current(about.thresholds)
                if state.suspended_at:
                    suspended.append(key.verb)
            for _, state in each_state(cursors, number, Kind.VPC):
                shard.vpcs += state.listed
                shard.dirty += not state.is_current(about.thresholds)
            for _, state in each_state(cursors, number, Kind.TRANSLATION):
                shard.translations += state.listed
                shard.dirty += not state.is_current(about.thresholds)
        listings, refusals = documents.listings(cursors), notes.refusals(cursors)
    return Status(
        FORMAT_VERSION,
        "kafka" if about.ledger else "files",
        about.profile,
        about.thresholds,
        store.size(),
        shards,
        suspended,
        documents=len(listings),
        outdated=sum(bool(one.readings.keys() - {about.rules.digest}) for one in listings),
        corrections=about.rules.size,
        has_format_1=any(one.document.id == FORMAT_1 for one in listings),
        refused_files=sum(one.whole is not None for one in refusals),
        refused_records=sum(one.records for one in refusals),
        refusals=sorted(refusals, key=lambda one: -one.time)[:SHOWN_REFUSALS],
    )
