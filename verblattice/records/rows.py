"""The compact form in which lists, and changes to them, are passed around and stored."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct


class Row(Struct, array_like=True, gc=False):
    """One construction of a verb. Each kind of list gives `key` and `detail` their meaning."""

    key: bytes
    frequency: int
    """Zero says that it has left the list."""
    detail: bytes = b""


_decode = msgspec.msgpack.Decoder(list[Row]).decode


def as_array(size: int, items: bytes) -> bytes:
    """So many items of MessagePack, which lie in a row, as one array."""
    return b"\xdd" + size.to_bytes(4) + items


class Rows(Struct, array_like=True, gc=False):
    """Rows left packed, as most are stored without ever being looked at."""

    count: int
    packed: bytes

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Rows":
        packed = [msgspec.msgpack.encode(row) for row in rows]
        return cls(len(packed), b"".join(packed))

    def unpack(self) -> list[Row]:
        return _decode(as_array(self.count, self.packed))


def fold(changes: Iterable[Rows]) -> list[Row]:
    """The list that these changes leave."""
    first, *later = [rows.unpack() for rows in changes] or [[]]
    # The first holds nearly all rows, and no removals.
    latest = {row.key: row for rows in later for row in rows}
    kept = [row for row in first if row.key not in latest] if latest else first
    return kept + [row for row in latest.values() if row.frequency]
