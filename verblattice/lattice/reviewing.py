"""What a ranking must review after some f has fallen, or under new thresholds.

Nothing watches for a fall, since falls are rare and watches take memory. So one pass over the
vertices finds those just above the fallen ones, and queues the few whose step may have changed.
"""

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.elements import clause_end, is_free, slot_of
from verblattice.lattice.jump_and_stay import Rules, f, is_start, is_stay
from verblattice.lattice.tables import (
    BELOW_TOP,
    CHANGED,
    COUNT,
    FALLEN,
    FIRST_ELEMENT,
    LISTED,
    NONE,
    QUEUED,
    ROOT,
    SPELLING,
    STAYS,
    Table,
    Tables,
    enqueue,
    has,
    put,
    wide,
)
from verblattice.lattice.trie import child, lower_neighbour, spell_out


@kernel
def forget_steps(t: Tables) -> None:
    """Queue every vertex, as if it were new."""
    used = t.used[0]
    for vertex in range(used.vertices):
        row = t.vertices[vertex]
        row.flags = row.flags & (BELOW_TOP | CHANGED | LISTED) | QUEUED
        row.step = row.first_watch = NONE
        row.inflow = 0
        t.queue[vertex] = vertex
    used.queue, used.watches = used.vertices, 0


@kernel
def find_tops(t: Tables, is_involved: Table, exact: Table) -> None:
    """A vertex that has fallen is at the top if each clause that still holds it is exactly it.

    Both arrays are zeros: one for each element, and one for each vertex.
    """
    used = t.used[0]
    for vertex in range(ROOT + 1, used.vertices):
        if has(t, vertex, FALLEN):
            is_involved[t.vertices[vertex].element] = True
    clause = wide(0)
    while clause < used.clauses:
        if t.clauses[clause + COUNT] > 0 and _is_made_of(t, clause, is_involved):
            vertex = _own_vertex(t, clause)
            if vertex != NONE:
                exact[vertex] += t.clauses[clause + COUNT]
        clause = clause_end(t, clause)
    for vertex in range(used.vertices):
        if has(t, vertex, FALLEN):
            put(t, vertex, BELOW_TOP, t.vertices[vertex].frequency > exact[vertex])


@kernel
def queue_neighbours(t: Tables, rules: Rules, is_involved: Table) -> None:
    """After `find_tops`, which has marked the elements of the vertices that fell."""
    spelling = t.scratch[SPELLING]
    for number in range(t.used[0].vertices):
        upper = wide(number)
        if has(t, upper, FALLEN):
            enqueue(t, upper)
            continue
        size, strangers, stranger = spell_out(t, upper), 0, 0
        for place in range(size):
            if not is_involved[spelling[place]]:
                strangers, stranger = strangers + 1, place
        # A fallen vertex has no stranger, so it lies below this one only by losing that.
        for dropped in (
            range(size) if not strangers else range(stranger, stranger + (strangers == 1))
        ):
            lower = lower_neighbour(t, size, dropped)
            if has(t, lower, FALLEN) and _is_affected(t, rules, upper, lower):
                enqueue(t, upper)
                break
    for queued in t.queue[: t.used[0].queue]:
        t.vertices[queued].flags &= ~FALLEN
    t.used[0].has_fallen = False


@inlined
def _is_affected(t: Tables, rules: Rules, upper: int, lower: int) -> bool:
    """Whether the lower one's fall may have changed its stay, or the upper one's jump."""
    row = t.vertices[upper]
    if is_stay(t, rules, lower, upper):
        return True
    if row.flags & STAYS:
        return False
    if row.fillers and not t.vertices[lower].fillers:
        # The bare neighbour bars a jump while it is the best. Its rivals all hold the filler.
        return bool(row.step == NONE and f(t, _first_element(t, upper)) >= f(t, lower))
    if row.step == NONE:
        return False
    is_safe = f(t, lower) / f(t, upper) > rules.jump and is_start(t, rules, lower)
    return bool(row.fillers == 1 or not is_safe)


@inlined
def _first_element(t: Tables, vertex: int) -> int:
    """The vertex that has nothing but that."""
    while t.vertices[vertex].parent != ROOT:
        vertex = wide(t.vertices[vertex].parent)
    return vertex


@inlined
def _is_made_of(t: Tables, clause: int, is_involved: Table) -> bool:
    cell, end = clause + FIRST_ELEMENT, clause_end(t, clause)
    while cell < end and is_involved[t.clauses[cell]]:
        cell += 1
    return cell == end


@inlined
def _own_vertex(t: Tables, clause: int) -> int:
    """The top of the clause's cube, if that vertex has fallen. Otherwise NONE."""
    spelling, size = t.scratch[SPELLING], 0
    for element in t.clauses[clause + FIRST_ELEMENT : clause_end(t, clause)]:
        place = size
        while place and _rank(t, spelling[place - 1]) > _rank(t, wide(element)):
            spelling[place] = spelling[place - 1]
            place -= 1
        spelling[place] = element
        size += 1
    vertex = wide(ROOT)
    for element in spelling[:size]:
        vertex = child(t, vertex, element)
        if vertex <= ROOT or not has(t, vertex, FALLEN):
            return NONE
    return vertex


@inlined
def _rank(t: Tables, element: int) -> int:
    """A vertex is spelt with its filled slots first."""
    return slot_of(t, element) + (wide(t.used[0].slots) if is_free(t, element) else 0)
