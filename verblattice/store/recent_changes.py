"""The latest changes to any list, for readers who watch the store."""

import msgspec

from verblattice.records.changes import Change
from verblattice.store.tables import Cursors

KEPT = 40


def latest(cursors: Cursors) -> list[Change]:
    return msgspec.msgpack.decode(cursors.meta.get(b"news") or b"\x90", type=list[Change])


def add(cursors: Cursors, changes: list[Change]) -> None:
    if changes:
        cursors.meta.put(b"news", msgspec.msgpack.encode((changes + latest(cursors))[:KEPT]))
