"""A store at a glance."""

from msgspec import Struct

from verblattice.lattice.thresholds import Thresholds
from verblattice.records.batch import Kind
from verblattice.records.profile import Profile
from verblattice.store import log, tenure
from verblattice.store.heads import each_head
from verblattice.store.store import FORMAT_VERSION, Store


class ShardStatus(Struct):
    shard: int
    standing: tenure.Standing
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
            standing = tenure.standing(store, cursors, number)
            shards.append(
                shard := ShardStatus(number, standing, log.get_shard(cursors, number).position)
            )
            for key, head in each_head(cursors, number, Kind.PVCC):
                shard.verbs += 1
                shard.clauses += head.occurrences
                shard.pvccs += head.listed
                shard.dirty += not head.is_current(about.thresholds)
                suspended += [key.verb] * bool(head.suspended_at)
            for _, head in each_head(cursors, number, Kind.VPC):
                shard.vpcs += head.listed
                shard.dirty += not head.is_current(about.thresholds)
    fed_by = "kafka" if about.ledger else "files"
    return Status(
        FORMAT_VERSION, fed_by, about.profile, about.thresholds, store.size(), shards, suspended
    )
