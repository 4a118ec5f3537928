"""Following the published lists."""

import time
from collections.abc import Collection, Iterator
from typing import Any
from unicodedata import normalize

import msgspec

from verblattice.kafka import connecting
from verblattice.kafka.broker import Broker
from verblattice.kafka.deployment import Deployment
from verblattice.records.batch import Kind
from verblattice.records.published import RECORD_TYPES, VerbList


def subscribe(
    broker: Broker, verbs: Collection[str], follow: bool
) -> Iterator[tuple[Kind, VerbList[Any]]]:
    """The current lists of these verbs, or of all; then, if `follow`, each change as it comes."""
    wanted = {normalize("NFC", verb).encode(errors="replace") for verb in verbs}
    kinds = {broker.topic(f"{kind.label}.lists"): kind for kind in RECORD_TYPES}

    def decoded(records: Iterator[Any]) -> Iterator[tuple[Kind, VerbList[Any]]]:
        latest = {(r.topic, r.key): r.value for r in records if not wanted or r.key in wanted}
        for (topic, _), value in sorted(latest.items()):
            message_type = VerbList[RECORD_TYPES[kinds[topic]]]  # type: ignore[valid-type]
            yield kinds[topic], msgspec.json.decode(value, type=message_type)

    with (
        connecting.explained(broker),
        Deployment.reached(broker) as deployment,
        deployment.reader(wait_ms=200) as reader,
    ):
        while not (shards := deployment.published_shards()):
            if not follow:
                return
            time.sleep(0.5)
        partitions = [
            deployment.partition(f"{kind.label}.lists", shard)
            for kind in RECORD_TYPES
            for shard in range(shards)
        ]
        # An empty list only tells those who hold an earlier one that nothing is left.
        yield from (pair for pair in decoded(reader.committed(partitions)) if pair[1].total)
        while follow:
            yield from decoded(reader.more())
