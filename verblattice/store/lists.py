"""Stored lists. Each is a run of changes, rewritten whole once that has grown long."""

import msgspec

from verblattice.records.rows import Row, Rows, fold
from verblattice.store.tables import Cursors, delete_under, each_under
from verblattice.store.verb_state import VerbKey, VerbState

MAX_PARTS = 500

_decode = msgspec.msgpack.Decoder(Rows).decode


def read(cursors: Cursors, key: VerbKey) -> list[Row]:
    return fold(changes(cursors, key))


def changes(cursors: Cursors, key: VerbKey) -> list[Rows]:
    return [_decode(part) for _, part in each_under(cursors.lists, key.numbered())]


def is_due_for_rewrite(state: VerbState, new: Rows) -> bool:
    # The busy verbs gain a part in every round, and should not all be due in the same one.
    most = MAX_PARTS // 2 + state.records // 1_000 % (MAX_PARTS // 2)
    return state.list_parts >= most or state.list_rows + new.count > 3 * state.listed + 100


def append(cursors: Cursors, key: VerbKey, state: VerbState, new: Rows) -> None:
    if new.count:
        cursors.lists.put(key.numbered(state.list_parts), msgspec.msgpack.encode(new))
        state.list_parts += 1
        state.list_rows += new.count


def rewrite(cursors: Cursors, key: VerbKey, state: VerbState, whole: Rows) -> None:
    if state.list_parts:
        delete_under(cursors.lists, key.numbered())
    state.list_parts = state.list_rows = 0
    append(cursors, key, state, whole)
