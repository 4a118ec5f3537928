"""The store's tables, and ranges of their keys. docs/architecture.md says what each holds."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

NUMBERED = struct.Struct(">BQ")
"""A key of a shard and a number."""


class Cursors(NamedTuple):
    """One for each table. What they return is a view, good until the next write or the end."""

    meta: Any
    shards: Any
    verbs: Any
    log: Any
    examples: Any
    snapshots: Any
    lists: Any
    elements: Any
    forms: Any
    pieces: Any
    owners: Any
    withdrawals: Any
    documents: Any
    notes: Any
    sentences: Any
    toggles: Any
    postings: Any
    candidates: Any


def each_under(cursor: Any, prefix: bytes) -> Iterator[tuple[bytes, memoryview]]:
    if cursor.set_range(prefix):
        for view, value in cursor:
            key = bytes(view)
            if not key.startswith(prefix):
                break
            yield key, value


def delete_under(cursor: Any, prefix: bytes) -> None:
    cursor.set_range(prefix)
    while cursor.key()[: len(prefix)] == prefix:
        cursor.delete()


def delete(cursor: Any, key: bytes) -> None:
    if cursor.set_key(key):
        cursor.delete()
