"""A store at a glance."""

from msgspec import Struct

from verblattice.records.batch import Kind
from verblattice.records.profile import Profile
from verblattice.records.thresholds import Thresholds
from verblattice.store import log, shard_leases
from verblattice.store.store import FORMAT_VERSION, Store
from verblattice.store.verb_state import each_state


class ShardStatus(Struct):
    shard: int
    standing: shard_leases.Standing
    position: int
    """In the ledger, if Kafka feeds the store."""
    verbs: int = 0
    clauses: int = 0
    pvccs: int = 0
    vpcs: int = 0
    dirty: int = 0


class Status(Struct):
    format_version: int
    fed_by: str
    profile: Profile
    thresholds: Thresholds
    bytes: int
    shards: list[ShardStatus]
    suspended: list[str]


def status(store: Store) -> Status:
    about, shards, suspended = store.about, [], []
    with store.reading() as cursors:
        for number in range(about.profile.shard_count):
            standing = shard_leases.standing(store, cursors, number)
            shards.append(
                shard := ShardStatus(number, standing, log.get_shard(cursors, number).position)
            )
            for key, state in each_state(cursors, number, Kind.PVCC):
                shard.verbs += 1
                shard.clauses += state.occurrences
                shard.pvccs += state.listed
                shard.dirty += not state.is_current(about.thresholds)
                suspended += [key.verb] * bool(state.suspended_at)
            for _, state in each_state(cursors, number, Kind.VPC):
                shard.vpcs += state.listed
                shard.dirty += not state.is_current(about.thresholds)
    fed_by = "kafka" if about.ledger else "files"
    return Status(
        FORMAT_VERSION, fed_by, about.profile, about.thresholds, store.size(), shards, suspended
    )
