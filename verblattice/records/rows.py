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
_ARRAY32 = b"\xdd"


class Rows(Struct, array_like=True, gc=False):
    """Rows left packed, as most are stored without ever being looked at."""

    count: int
    packed: bytes

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Rows":
        packed = [msgspec.msgpack.encode(row) for row in rows]
        return cls(len(packed), b"".join(packed))

    def unpack(self) -> list[Row]:
        return _decode(_ARRAY32 + self.count.to_bytes(4) + self.packed)


def fold(changes: Iterable[Rows]) -> list[Row]:
    """The list that these changes leave."""
    latest = {row.key: row for rows in changes for row in rows.unpack()}
    return [row for row in latest.values() if row.frequency]
