"""Stored lists. Each is a run of changes, rewritten whole once that has grown long."""

import msgspec

from verblattice.records.rows import Row, Rows, fold
from verblattice.store.tables import Cursors, delete_under, each_under
from verblattice.store.verb_state import VerbKey, VerbState

MAX_PARTS = 500

_decode = msgspec.msgpack.Decoder(Rows).decode


def read(cursors: Cursors, key: VerbKey) -> list[Row]:
    return fold(_decode(part) for _, part in each_under(cursors.lists, key.numbered()))


def is_due_for_rewrite(state: VerbState, changes: Rows) -> bool:
    return state.list_parts >= MAX_PARTS or state.list_rows + changes.count > 3 * state.listed + 100


def append(cursors: Cursors, key: VerbKey, state: VerbState, changes: Rows) -> None:
    if changes.count:
        cursors.lists.put(key.numbered(state.list_parts), msgspec.msgpack.encode(changes))
        state.list_parts += 1
        state.list_rows += changes.count


def rewrite(cursors: Cursors, key: VerbKey, state: VerbState, whole: Rows) -> None:
    if state.list_parts:
        delete_under(cursors.lists, key.numbered())
    state.list_parts = state.list_rows = 0
    append(cursors, key, state, whole)
