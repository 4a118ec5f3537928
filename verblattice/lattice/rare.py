"""Many rare verbs in one call. Each one's lattice is built anew, in the same tables.

For a few clauses that is quicker than having a lattice of its own, and it holds no memory.
"""

import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.cubes import HEADROOM
from verblattice.lattice.digests import sum_journal
from verblattice.lattice.jump_and_stay import Rules
from verblattice.lattice.lattice import Lattice, rules_of
from verblattice.lattice.merge import merge
from verblattice.lattice.ranking import collect_changes, decide_jumps, decide_stays
from verblattice.lattice.spelling import ARRAY_HEADER, write_rows, write_slot_names
from verblattice.lattice.tables import (
    COUNT,
    JOURNAL,
    LISTED,
    NONE,
    ORIGIN_CELLS,
    ROOT,
    VACANT,
    Table,
    Tables,
    columns,
    has,
    wide,
)
from verblattice.records.element_counts import ElementChanges
from verblattice.records.limits import MAX_CLAUSE_BYTES, MAX_SLOTS
from verblattice.records.rows import Rows
from verblattice.records.runs import Run
from verblattice.records.thresholds import Thresholds

ROOM = 4_000
"""The tables are those of a lattice for so many clauses. A rare verb may have wide ones."""
EDGES_A_CLAUSE = 40

_GIVEN = columns(known="i8", records="i8", size="i8")
# The last four say where its part of each output ends.
_FOUND = columns(
    **dict.fromkeys(("is_done", "listed", "size", "occurrences", "gain", "changed"), "i8"),
    **dict.fromkeys(("changes", "rows", "elements", "names"), "i8"),
)
_decode_names = msgspec.msgpack.Decoder(list[str]).decode


class Ranked(Struct, gc=False):
    """What is left of a lattice that is not kept."""

    listed: int
    size: int
    occurrences: int
    gain: int
    changes: Rows
    whole: Rows
    element_changes: ElementChanges

    def rows(self, top: int | None = None) -> Rows:
        return self.whole


class _Room(NamedTuple):
    cube: Table
    journal: Table
    sums: Table


class _Outputs(NamedTuple):
    rows: Table
    keys: Table
    counts: Table
    names: Table


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.tables = Lattice.empty(ROOM).tables
        cube, sums = np.empty(len(self.tables.vertices), np.int64), len(self.tables.elements)
        self.room = _Room(cube, np.empty(ROOM, JOURNAL), np.zeros(sums, np.int64))


_workspace = _Workspace()


def ranked(
    logs: Sequence[Run], known: Sequence[int], thresholds: Thresholds
) -> Iterator[Ranked | None]:
    """Of whole logs, with the changes since so many of their records.

    None for one that needs more room, or in which a record stops counting.
    """
    whole, found = Run.joined(logs), np.zeros(len(logs) + 1, _FOUND)
    origins = np.frombuffer(whole.origins, np.int32).reshape(-1, ORIGIN_CELLS).copy()
    sizes = ((start, log.size, len(log.contents)) for start, log in zip(known, logs, strict=True))
    given, data = np.fromiter(sizes, _GIVEN), np.frombuffer(whole.contents, np.uint8)
    out = _Outputs(
        np.empty(4 * len(data) + 3 * MAX_CLAUSE_BYTES, np.uint8),
        np.empty(len(data), np.uint64),
        np.empty(len(data), np.int64),
        np.empty(len(data) + ARRAY_HEADER * len(logs), np.uint8),
    )
    tables, room = _workspace.tables, _workspace.room
    _rank_each(tables, room, rules_of(thresholds), given, origins, data, out, found)
    rows, names, starts = out.rows.data, out.names.data, (0, 0, 0)
    for is_done, listed, size, total, gain, changed, middle, *ends in found[1:].tolist():
        if not is_done:
            yield None
            continue
        changes = Rows(changed, bytes(rows[starts[0] : middle]))
        everything = (
            changes if gain == listed == changed else Rows(listed, bytes(rows[middle : ends[0]]))
        )
        own, slots = slice(starts[1], ends[1]), _decode_names(names[starts[2] : ends[2]])
        elements, starts = ElementChanges(out.keys[own], out.counts[own], slots), ends
        yield Ranked(listed, size, total, gain, changes, everything, elements)


@kernel
def _rank_each(
    tables: Tables,
    room: _Room,
    rules: Rules,
    given: Table,
    origins: Table,
    data: Table,
    out: _Outputs,
    found: Table,
) -> None:
    """The first row of `found` is zeros, and each verb has one after it."""
    first = start = last = wide(0)
    for number, verb in enumerate(given):
        own, its_data = origins[first : first + verb.records], data[start : start + verb.size]
        first, start = first + verb.records, start + verb.size
        t = _emptied(tables, verb.records)
        used, result, journal = t.used[0], found[number + 1], room.journal
        # First what readers have, and then the rest.
        row = at = slots = wide(0)
        result.is_done = 2 * verb.records < len(journal) and not _has_withdrawals(own)
        for stop in (verb.known, verb.records):
            if result.is_done:
                journal[0].clause, slots, result.gain = 0, used.slots, -used.listed
                row, at = merge(t, own[:stop], its_data, row, at, room.cube, journal)
                result.is_done = row == stop and not used.has_fallen
            if result.is_done:
                decide_stays(t, rules)
                result.is_done = decide_jumps(t, rules, wide(0)) == NONE
                result.changed = collect_changes(t)
        if result.is_done and _write(t, room, slots, out, found[last], result):
            last = number + 1
        else:
            result.is_done = False


@inlined
def _write(t: Tables, room: _Room, slots: int, out: _Outputs, before: Any, result: Any) -> bool:
    """False for lack of room."""
    used = t.used[0]
    result.listed, result.size, result.occurrences = used.listed, used.vertices, used.occurrences
    result.gain += used.listed
    written, size = write_rows(t, t.queue[: result.changed], out.rows[before.rows :])
    result.changes = result.rows = before.rows + size
    if written < result.changed:
        return False
    if not result.gain == result.listed == result.changed:
        written, size = write_rows(t, t.queue[: _queue_listed(t)], out.rows[result.rows :])
        result.rows += size
        if written < result.listed:
            return False
    keys, counts = out.keys[before.elements :], out.counts[before.elements :]
    result.elements = before.elements + sum_journal(t, room.journal, room.sums, keys, counts)
    result.names = before.names + write_slot_names(t, slots, out.names[before.names :])
    return True


@inlined
def _queue_listed(t: Tables) -> int:
    size = 0
    for vertex in range(t.used[0].vertices):
        if has(t, vertex, LISTED):
            t.queue[size] = vertex
            size += 1
    return size


@inlined
def _has_withdrawals(origins: Table) -> bool:
    row = 0
    while row < len(origins) and origins[row, COUNT]:
        row += 1
    return row < len(origins)


@inlined
def _emptied(t: Tables, clauses: int) -> Tables:
    """With hash tables that are no larger than need be, since they must be cleared."""
    element_index = t.element_index[: 2 * MAX_SLOTS * clauses + 2 * HEADROOM]
    mark_index = t.mark_index[: 2 * (clauses + HEADROOM)]
    edges = t.edges[: EDGES_A_CLAUSE * (clauses + HEADROOM)]
    element_index[:] = 0
    mark_index[:] = 0
    for edge in edges:
        edge.child = VACANT
    used, root = t.used[0], t.vertices[ROOT]
    used.text = used.elements = used.slots = used.clauses = used.edges = used.watches = 0
    used.queue = used.marks = used.listed = used.occurrences = used.live = used.has_fallen = 0
    used.vertices = 1
    root.frequency = root.inflow = root.flags = 0
    root.step = root.first_watch = NONE
    return Tables(
        t.used, t.text, t.elements, element_index, t.slots, t.clauses, mark_index, t.vertices,
        edges, t.watches, t.queue, t.scratch,
    )  # fmt: skip
