"""Following the published lists, or their entries."""

import logging
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from unicodedata import normalize

import msgspec
from kafka import TopicPartition

from verblattice.errors import VerblatticeError
from verblattice.kafka import connecting
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Reader
from verblattice.kafka.deployment import Deployment
from verblattice.kafka.patience import Patience
from verblattice.records.batch import Kind
from verblattice.records.published import RECORD_TYPES, Construction, Pvcc, VerbList, Vpc

logger = logging.getLogger(__name__)

Place = tuple[Kind, str]
"""One verb's list."""

_decode_key = msgspec.json.Decoder(tuple[str, Any]).decode


class _Outputs:
    """The output topics, as far as they concern these verbs, or all."""

    def __init__(
        self, deployment: Deployment, verbs: Collection[str], follow: bool, kinds: Collection[str]
    ) -> None:
        self.deployment, self._wanted = deployment, {normalize("NFC", verb) for verb in verbs}
        self._wanted |= {" ".join(verb.lower().split()) for verb in self._wanted}
        self._shards = deployment.published_shards()
        if follow and not self._shards:
            logger.warning("Waiting for a daemon to start under %r.", deployment.broker.prefix)
        while follow and not self._shards:
            time.sleep(0.5)
            self._shards = deployment.published_shards()
        self._kinds = {
            deployment.broker.topic(f"{kind.label}.{part}"): kind
            for kind in Kind
            for part in ("lists", "entries")
            # An earlier release's daemons made no topics for translations.
            if kind.label in (kinds or [kind.label])
            and f"{kind.label}.{part}" in deployment.manifest.topic_ids
        }

    def read(self, reader: Reader, part: str) -> Iterator[Any]:
        """From where the reader left off, to the present."""
        topics = (topic for topic in self._kinds if topic.endswith(part))
        partitions = [TopicPartition(topic, n) for topic in topics for n in range(self._shards)]
        return reader.committed(partitions) if partitions else iter(())

    def lists(self, records: Iterable[Any]) -> Iterator[tuple[Kind, VerbList[Any]]]:
        latest = {(r.topic, r.key.decode()): r.value for r in records}
        for (topic, verb), value in sorted(latest.items()):
            if not self._wanted or verb in self._wanted:
                kind = self._kinds[topic]
                message_type = VerbList[RECORD_TYPES[kind]]  # type: ignore[valid-type]
                yield kind, msgspec.json.decode(value, type=message_type)

    def entries(self, reader: Reader) -> dict[Place, dict[bytes, bytes | None]]:
        latest: dict[Place, dict[bytes, bytes | None]] = defaultdict(dict)
        for record in self.read(reader, "entries"):
            verb, _ = _decode_key(record.key)
            if not self._wanted or verb in self._wanted:
                latest[self._kinds[record.topic], verb][record.key] = record.value
        return latest


@contextmanager
def _outputs(
    broker: Broker, verbs: Collection[str], follow: bool, kinds: Collection[str]
) -> Iterator[_Outputs]:
    if unknown := set(kinds) - {kind.label for kind in Kind}:
        raise VerblatticeError(f"a kind is pvcc, vpc or translation, and not {min(unknown)!r}")
    with connecting.explained(broker), Deployment.reached(broker) as deployment:
        yield _Outputs(deployment, verbs, follow, kinds)


def subscribe(
    broker: Broker, verbs: Collection[str], follow: bool, kinds: Collection[str]
) -> Iterator[tuple[Kind, VerbList[Any]]]:
    """The current lists of these verbs, or of all; then, if `follow`, each change as it comes."""
    patience, is_first = Patience(), True
    while True:
        with patience, _outputs(broker, verbs, follow, kinds) as outputs:
            with outputs.deployment.reader(200) as reader:
                current = outputs.lists(outputs.read(reader, "lists"))
                # An empty list only tells those who hold an earlier one that nothing is left.
                yield from (pair for pair in current if pair[1].total or not is_first)
                is_first = False
                while follow:
                    yield from outputs.lists(reader.more())
            return


def subscribe_to_entries(
    broker: Broker, verbs: Collection[str], follow: bool, kinds: Collection[str]
) -> Iterator[tuple[Kind, Construction]]:
    """Every construction, and then each change. One that is removed has the frequency 0."""
    held, patience = defaultdict[Place, set[bytes]](set), Patience()
    while True:
        with patience, _outputs(broker, verbs, follow, kinds) as outputs:
            yield from _entry_changes(outputs, held, follow)
            return


def _entry_changes(
    outputs: _Outputs, held: dict[Place, set[bytes]], follow: bool
) -> Iterator[tuple[Kind, Construction]]:
    """A tombstone that expired unread leaves us with more entries than the verb's list has in all.

    Then the entries are read again from the start, to find which are gone.
    """
    with outputs.deployment.reader(200) as lists, outputs.deployment.reader() as entries:
        news, totals = outputs.read(lists, "lists"), dict[Place, int]()
        while True:
            totals |= {(kind, one.verb): one.total for kind, one in outputs.lists(news)}
            for place, changes in sorted(outputs.entries(entries).items() if totals else ()):
                yield from _applied(place, changes, held[place])
            if not follow:
                return
            # A verb whose list has changed meanwhile is compared in the next round.
            later = outputs.lists(outputs.read(lists, "lists")) if totals else ()
            moved = {(kind, one.verb): one.total for kind, one in later}
            if gaps := [p for p in totals.keys() - moved.keys() if len(held[p]) > totals[p]]:
                with outputs.deployment.reader() as anew:
                    current = outputs.entries(anew)
                for place in gaps:
                    gone = (key for key in held[place] if not current[place].get(key))
                    yield from _applied(place, dict.fromkeys(gone), held[place])
            news, totals = iter(()) if moved else lists.more(), moved


def _applied(
    place: Place, changes: dict[bytes, bytes | None], held: set[bytes]
) -> Iterator[tuple[Kind, Construction]]:
    kind, verb = place
    for key, value in changes.items():
        if value is not None:
            held.add(key)
            yield kind, msgspec.json.decode(value, type=RECORD_TYPES[kind])
        elif key in held:
            held.remove(key)
            _, rest = _decode_key(key)
            yield kind, Pvcc(verb, rest, 0) if kind == Kind.PVCC else Vpc(verb, rest, 0, [])
