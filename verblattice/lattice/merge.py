"""Which clauses count, as records come and are withdrawn. `records/origins.py` has the rule.

A kernel here stops early when some table lacks room, and can be run again from where it stopped.
"""

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.cubes import HEADROOM, add_cube, remove_cube
from verblattice.lattice.elements import clause_end, read_clause, skip_clause
from verblattice.lattice.tables import (
    ANALYSIS,
    CITATION,
    COUNT,
    FIRST_ELEMENT,
    LEAVING,
    MARK,
    MARK_HIGH,
    NONE,
    PIECE,
    SIZE,
    Table,
    Tables,
    bucket,
    is_crowded,
    wide,
)
from verblattice.records.limits import MAX_CLAUSE_BYTES
from verblattice.records.origins import ALWAYS


@kernel
def merge(
    t: Tables, origins: Table, data: Table, row: int, at: int, cube: Table, journal: Table
) -> tuple[int, int]:
    """Take the clauses from this row of `origins`, and this byte of `data`. Returns the next two.

    Those with a count of 0 are passed over.
    """
    used = t.used[0]
    while row < len(origins):
        if origins[row, COUNT]:
            if not _has_room_for_clause(t, len(data) - at):
                break
            end = read_clause(t, data, at, origins[row])
            if not _contend(t, used.clauses, cube, journal):
                break
            used.clauses = clause_end(t, used.clauses)
            used.live += 1
            at = end
        else:
            at = skip_clause(data, at)
        row += 1
    return row, at


# A withdrawal: these three kernels, in turn.


@kernel
def mark_leaving(t: Tables, pieces: Table) -> None:
    """`pieces` are in order. Their clauses that count go on doing so, for now."""
    clause = wide(0)
    while clause < t.used[0].clauses:
        if t.clauses[clause + COUNT] and _is_among(pieces, t.clauses[clause + PIECE]):
            t.clauses[clause + PIECE] = LEAVING
            t.clauses[clause + COUNT] = max(t.clauses[clause + COUNT], 0)
            t.used[0].live -= 1
            t.used[0].withdrawn += 1
        clause = clause_end(t, clause)


@kernel
def find_heirs(t: Tables, clause: int, cube: Table, journal: Table) -> int:
    """Repeats take the place of clauses that are leaving. Returns NONE when done."""
    while clause < t.used[0].clauses:
        is_waiting = t.clauses[clause + COUNT] < 0 and t.clauses[clause + PIECE] != LEAVING
        if is_waiting and not _contend(t, clause, cube, journal):
            return clause
        clause = clause_end(t, clause)
    return NONE


@kernel
def remove_leaving(t: Tables, cube: Table, journal: Table) -> None:
    clause = wide(0)
    while clause < t.used[0].clauses:
        if t.clauses[clause + PIECE] == LEAVING:
            if t.clauses[clause + COUNT] > 0:
                remove_cube(t, clause, cube, journal)
            t.clauses[clause + COUNT] = 0
        clause = clause_end(t, clause)


@kernel
def index_marks(t: Tables) -> None:
    """Fill an empty index."""
    clause = t.used[0].marks = wide(0)
    while clause < t.used[0].clauses:
        if t.clauses[clause + COUNT] > 0 and _has_mark(t, clause):
            _hold(t, _mark_place(t, clause), clause)
        clause = clause_end(t, clause)


@kernel
def list_twins(t: Tables, starts: Table, pieces: Table) -> int:
    """List, and count, the repeats that wait only because they came later.

    Each has the start of the clause that counts for it, and its own piece.
    """
    clause = size = wide(0)
    while clause < t.used[0].clauses:
        if t.clauses[clause + COUNT] < 0:
            holder = wide(t.mark_index[_mark_place(t, clause)]) - 1
            if not _is_better(t, holder, clause):
                starts[size], pieces[size] = holder, t.clauses[clause + PIECE]
                size += 1
        clause = clause_end(t, clause)
    return size


@inlined
def _contend(t: Tables, clause: int, cube: Table, journal: Table) -> bool:
    """Have a clause count if it is the best of its mark. False for lack of room."""
    place = _mark_place(t, clause) if _has_mark(t, clause) else NONE
    holder = NONE if place == NONE else wide(t.mark_index[place]) - 1
    if holder != NONE and t.clauses[holder + COUNT] <= 0:
        holder = NONE
    if holder != NONE and not _is_better(t, clause, holder):
        if t.clauses[clause + ANALYSIS] != ALWAYS:
            return True
        holder = NONE  # Both count.
    if holder != NONE and _is_same(t, clause, holder):
        # No f changes, so the next ranking has nothing to do.
        t.clauses[clause + COUNT] *= -1
        t.clauses[holder + COUNT] *= -1
    elif not add_cube(t, clause, cube, journal):
        return False
    elif holder != NONE:
        remove_cube(t, holder, cube, journal)
    if place != NONE:
        _hold(t, place, clause)
    return True


@inlined
def _is_better(t: Tables, clause: int, holder: int) -> bool:
    cells = t.clauses
    if cells[holder + PIECE] == LEAVING:
        return True
    if cells[clause + ANALYSIS] != cells[holder + ANALYSIS]:
        return bool(cells[clause + ANALYSIS] < cells[holder + ANALYSIS])
    return bool(cells[clause + CITATION] < cells[holder + CITATION])


@inlined
def _is_same(t: Tables, clause: int, holder: int) -> bool:
    cells = t.clauses
    if (
        cells[clause + SIZE] != cells[holder + SIZE]
        or cells[clause + COUNT] != -cells[holder + COUNT]
    ):
        return False
    offset = wide(FIRST_ELEMENT)
    while (
        clause + offset < clause_end(t, clause) and cells[clause + offset] == cells[holder + offset]
    ):
        offset += 1
    return clause + offset == clause_end(t, clause)


@inlined
def _has_mark(t: Tables, clause: int) -> bool:
    return bool(t.clauses[clause + MARK] or t.clauses[clause + MARK_HIGH])


@inlined
def _mark_place(t: Tables, clause: int) -> int:
    """Where the index has, or would have, the clause's mark."""
    cells, index = t.clauses, t.mark_index
    low, high = cells[clause + MARK], cells[clause + MARK_HIGH]
    place = bucket(wide(high) * 2**32 + low, len(index))
    while index[place] and (
        cells[index[place] - 1 + MARK] != low or cells[index[place] - 1 + MARK_HIGH] != high
    ):
        place = place + 1 if place + 1 < len(index) else 0
    return place


@inlined
def _hold(t: Tables, place: int, clause: int) -> None:
    if not t.mark_index[place]:
        t.used[0].marks += 1
    t.mark_index[place] = clause + 1


@inlined
def _is_among(ordered: Table, wanted: int) -> bool:
    low, high = 0, len(ordered) - 1
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return bool(ordered[low] == wanted)


@inlined
def _has_room_for_clause(t: Tables, unread_bytes: int) -> bool:
    used = t.used[0]
    return (
        used.text + min(unread_bytes, MAX_CLAUSE_BYTES) <= len(t.text)
        and used.elements + HEADROOM <= len(t.elements)
        and used.slots + HEADROOM <= len(t.slots)
        and used.clauses + HEADROOM <= len(t.clauses)
        and not is_crowded(used.elements + HEADROOM, len(t.element_index))
        and not is_crowded(used.marks + HEADROOM, len(t.mark_index))
    )
