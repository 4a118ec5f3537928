"""Stored lists. Each is a run of changes, rewritten whole once that has grown long."""

import msgspec

from verblattice.records.rows import Row, Rows, fold
from verblattice.store.heads import Head, VerbKey, delete_under, each_under
from verblattice.store.store import Cursors

MAX_PARTS = 500

_decode = msgspec.msgpack.Decoder(Rows).decode


def read(cursors: Cursors, key: VerbKey) -> list[Row]:
    return fold(_decode(part) for _, part in each_under(cursors.lists, key.numbered()))


def is_due_for_rewrite(head: Head, changes: Rows) -> bool:
    return head.list_parts >= MAX_PARTS or head.list_rows + changes.count > 3 * head.listed + 100


def append(cursors: Cursors, key: VerbKey, head: Head, changes: Rows) -> None:
    if changes.count:
        cursors.lists.put(key.numbered(head.list_parts), msgspec.msgpack.encode(changes))
        head.list_parts += 1
        head.list_rows += changes.count


def rewrite(cursors: Cursors, key: VerbKey, head: Head, whole: Rows) -> None:
    if head.list_parts:
        delete_under(cursors.lists, key.numbered())
    head.list_parts = head.list_rows = 0
    append(cursors, key, head, whole)
