"""A verb's state is all that must be known of its log and list without reading them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from verblattice.records.batch import Kind
from verblattice.records.thresholds import Thresholds
from verblattice.store.tables import Cursors, each_under

NO_CHUNK = -1


class VerbKey(NamedTuple):
    shard: int
    kind: Kind
    verb: str

    def packed(self) -> bytes:
        return bytes((self.shard, self.kind)) + self.verb.encode()

    def numbered(self, *numbers: int) -> bytes:
        """A key for a part of the verb's data. No verb's UTF-8 holds the byte 0xFF."""
        return self.packed() + b"\xff" + b"".join(number.to_bytes(4) for number in numbers)


class Edition(Struct, frozen=True, gc=False):
    """Names a list: any store that holds the verb's log can work it out from this."""

    revision: int = 0
    thresholds: Thresholds = Thresholds()


class VerbState(Struct, array_like=True, gc=False):
    records: int = 0
    """In its log, whether they count or not. This is its revision."""
    occurrences: int = 0
    """How many uses count, as of its last ranking."""
    last_chunk: int = NO_CHUNK
    ranked: Edition | None = None
    """What the stored list is true for."""
    changed: Edition | None = None
    """When it last changed, and so was published."""
    snapshot: Edition | None = None
    listed: int = 0
    list_parts: int = 0
    list_rows: int = 0
    size: int = 0
    suspended_at: int = 0
    """The limit that it has outgrown, if any."""
    tail: int = 0
    """The records added or withdrawn since its snapshot."""
    content_bytes: int = 0
    """Of its log. It tells of long words before they are read."""

    def is_present(self) -> bool:
        """A verb whose records were all withdrawn keeps its state, but is in no answer."""
        return bool(self.occurrences) or not self.ranked or self.ranked.revision < self.records

    def is_current(self, thresholds: Thresholds) -> bool:
        ranked = self.ranked
        return bool(ranked and ranked.revision == self.records and ranked.thresholds == thresholds)


decode_state = msgspec.msgpack.Decoder(VerbState).decode
encode_state = msgspec.msgpack.Encoder().encode


def get_state(cursors: Cursors, key: VerbKey) -> VerbState | None:
    packed = cursors.verbs.get(key.packed())
    return None if packed is None else decode_state(packed)


def put_state(cursors: Cursors, key: VerbKey, state: VerbState) -> None:
    cursors.verbs.put(key.packed(), encode_state(state))


def get_states(cursors: Cursors, keys: Iterable[VerbKey]) -> list[VerbState]:
    """A verb that has none gets a new one."""
    names = [key.packed() for key in keys]
    found = {bytes(name): packed for name, packed in cursors.verbs.getmulti(names)}
    return [decode_state(found[name]) if name in found else VerbState() for name in names]


def put_states(cursors: Cursors, keys: Iterable[VerbKey], states: Iterable[VerbState]) -> None:
    cursors.verbs.putmulti(zip(map(VerbKey.packed, keys), map(encode_state, states), strict=True))


def each_state(
    cursors: Cursors, shard: int, kind: Kind, prefix: str = ""
) -> Iterator[tuple[VerbKey, VerbState]]:
    """In the order of the verbs."""
    start = VerbKey(shard, kind, prefix).packed()
    for key, packed in each_under(cursors.verbs, start):
        yield VerbKey(shard, kind, key[2:].decode()), decode_state(packed)


class _Start(Struct, array_like=True, gc=False):
    records: int
    occurrences: int


def occurrences(cursors: Cursors, shard: int, kind: Kind) -> dict[str, int]:
    """Each verb's. It is quicker than reading whole states."""
    decode = msgspec.msgpack.Decoder(_Start).decode
    found = each_under(cursors.verbs, bytes((shard, kind)))
    return {key[2:].decode(): decode(packed).occurrences for key, packed in found}
