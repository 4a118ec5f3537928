"""One shard's partitions of the output topics."""

from collections.abc import Iterator
from statistics import mode

import msgspec
from kafka import TopicPartition

from verblattice.kafka.clients import Reader
from verblattice.kafka.deployment import Deployment
from verblattice.kafka.packing import NO_HEADERS, Packed, one_header, packed
from verblattice.pipeline.outcome import Update
from verblattice.records.batch import Kind
from verblattice.records.published import RECORD_TYPES
from verblattice.records.thresholds import Thresholds
from verblattice.store.verb_state import Edition, VerbKey

EDITION_HEADER = "verblattice-edition"

_encode = msgspec.json.Encoder().encode
_decode_edition = msgspec.json.Decoder(Edition).decode


def messages(deployment: Deployment, shard: int, updates: list[Update]) -> Iterator[Packed]:
    """A list and its entries go in one transaction, so the list's edition vouches for both."""
    for kind in Kind:
        own, topic = [one for one in updates if one.key.kind == kind], deployment.broker.topic
        yield from packed(topic(f"{kind.label}.entries"), shard, _entries(kind, own))
        yield from packed(topic(f"{kind.label}.lists"), shard, map(_list, own))


def _entries(kind: Kind, updates: list[Update]) -> Iterator[tuple[bytes, bytes | None, bytes]]:
    record_of = RECORD_TYPES[kind].of
    for update in updates:
        verb = update.key.verb
        for row in update.changes:
            record = record_of(verb, row)
            yield _encode(record.identity()), _encode(record) if row.frequency else None, NO_HEADERS


def _list(update: Update) -> tuple[bytes, bytes, bytes]:
    header = one_header(EDITION_HEADER, _encode(update.edition))
    return update.key.verb.encode(), _encode(update.message), header


def read_back(
    deployment: Deployment, reader: Reader, shards: list[int]
) -> dict[int, dict[VerbKey, Edition]]:
    """What subscribers hold, for those of the shards that have verbs."""
    shards = [shard for shard in shards if shard < deployment.manifest.profile.shard_count]
    kinds = {deployment.broker.topic(f"{kind.label}.lists"): kind for kind in Kind}
    partitions = [TopicPartition(topic, shard) for topic in kinds for shard in shards]
    published: dict[int, dict[VerbKey, Edition]] = {shard: {} for shard in shards}
    for record in reader.to_end(partitions) if shards else ():
        if header := dict(record.headers).get(EDITION_HEADER):
            key = VerbKey(record.partition, kinds[record.topic], record.key.decode())
            published[key.shard][key] = _decode_edition(header)
    return published


def published_thresholds(deployment: Deployment) -> Thresholds | None:
    """A deployment of format 1 recorded them nowhere but with its lists."""
    with deployment.reader() as reader:
        shards = read_back(deployment, reader, list(range(deployment.manifest.profile.shard_count)))
    editions = (edition for shard in shards.values() for edition in shard.values())
    return mode([edition.thresholds for edition in editions] or [None])
