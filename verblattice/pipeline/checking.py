"""What the parts of `check` share.

A long transaction makes a live store grow. So what must agree is read in one short transaction,
and then what never changes, such as a chunk or a block, is read in many.
"""

import struct
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgpack
import zstandard

from verblattice.errors import RecordError
from verblattice.records.limits import TooLargeError
from verblattice.store.store import Store

PAGE_BYTES = 2**22
UNREADABLE = (
    *(ValueError, TypeError, LookupError, OverflowError, RecursionError, struct.error),
    *(msgpack.UnpackException, zstandard.ZstdError, TooLargeError, RecordError),
)
"""What damaged data raises in the code that reads it."""


class Fault(NamedTuple):
    table: str
    detail: str


def unreadable(table: str, what: str, read: Callable[..., Any], *given: Any) -> Iterator[Fault]:
    """A fault, if the call raises."""
    try:
        read(*given)
    except UNREADABLE as error:
        yield Fault(table, f"{what} cannot be read ({error})")


def all_shards(store: Store) -> range:
    return range(store.about.profile.words_shard + 1)


def pages(store: Store, table: str, prefix: bytes = b"") -> Iterator[list[tuple[bytes, bytes]]]:
    """A table's rows in order, some at a time. Each page is from a transaction of its own."""
    start = prefix
    while True:
        page, size = [], 0
        with store.reading() as cursors:
            cursor = getattr(cursors, table)
            for key, value in cursor if cursor.set_range(start) else ():
                if size >= PAGE_BYTES or key[: len(prefix)] != prefix:
                    break
                page.append((bytes(key), bytes(value)))
                size += len(value) + 200  # With its objects.
        if not page:
            return
        store.release_pages()
        yield page
        start = page[-1][0] + b"\0"


def rows(store: Store, table: str, prefix: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
    return (row for page in pages(store, table, prefix) for row in page)
