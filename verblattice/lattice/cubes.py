"""⊕ and ⊖: one clause's double cube, laid over the lattice or lifted off it.

`cube` is room for the cube's vertices. If it is empty the lattice has no vertices, and only the
clauses are kept.
"""

from typing import Any

from verblattice.lattice.compiling import inlined
from verblattice.lattice.elements import clause_end, clause_length, is_free, slot_of
from verblattice.lattice.tables import (
    BELOW_TOP,
    CANDIDATES,
    CHANGED,
    COUNT,
    FALLEN,
    FIRST_ELEMENT,
    INHERITED,
    NONE,
    ROOT,
    SIZE,
    VACANT,
    Table,
    Tables,
    enqueue,
    is_crowded,
    wide,
)
from verblattice.lattice.trie import (
    cell_of,
    delete_edge,
    edge_for,
    edge_place,
    element_of,
    pointer,
)
from verblattice.records.limits import MAX_SLOTS

# The most rows that one step of the merge adds to any table but `text`.
HEADROOM = 2 * MAX_SLOTS + 2


@inlined
def add_cube(t: Tables, clause: int, cube: Table, journal: Table) -> bool:
    """⊕ a clause that did not count. False for lack of room; it can then be tried again."""
    count = -wide(t.clauses[clause + COUNT])
    size = _open_cube(t, clause, count, cube) if len(cube) else 0
    if size == NONE:
        return False
    length = clause_length(t, clause)
    for vertex in cube[:size]:
        row = t.vertices[vertex]
        row.frequency += count
        row.flags |= CHANGED | BELOW_TOP if row.length < length else CHANGED
        enqueue(t, vertex)
    t.clauses[clause + COUNT] = count
    t.used[0].occurrences += count
    _note(journal, clause, count)
    return True


@inlined
def remove_cube(t: Tables, clause: int, cube: Table, journal: Table) -> None:
    """⊖ a clause that counted. A pointer in its cube can only stand for this clause, so it goes."""
    count, candidates = wide(t.clauses[clause + COUNT]), t.scratch[CANDIDATES]
    t.clauses[clause + COUNT] = -count
    t.used[0].occurrences -= count
    _note(journal, clause, -count)
    if not len(cube):
        return
    t.used[0].has_fallen = True
    cube[0] = ROOT
    size, visited = 1, 0
    while visited < size:
        vertex = cube[visited]
        visited += 1
        t.vertices[vertex].frequency -= count
        t.vertices[vertex].flags |= CHANGED | FALLEN
        for own in candidates[: _extensions(t, vertex, clause, candidates)]:
            place = edge_place(t, vertex, element_of(t, own))
            if t.edges[place].child > ROOT:
                cube[size] = t.edges[place].child
                size += 1
            else:
                delete_edge(t, place)


@inlined
def _note(journal: Table, clause: int, count: int) -> None:
    if len(journal):
        journal[0].clause += 1
        entry = journal[journal[0].clause]
        entry.clause, entry.count = clause, count


@inlined
def _open_cube(t: Tables, clause: int, count: int, cube: Table) -> int:
    """List in `cube` the clause's vertices that are shared, making them real where need be.

    Returns how many there are, or NONE for lack of room. No f changes, so it can be repeated.
    """
    candidates = t.scratch[CANDIDATES]
    cube[0] = ROOT
    size, visited = 1, 0
    while visited < size:
        vertex = cube[visited]
        visited += 1
        for own in candidates[: _extensions(t, vertex, clause, candidates)]:
            element = element_of(t, own)
            edge = edge_for(t, vertex, element)
            if edge.child <= VACANT:
                if not _has_room_for_vertex(t):
                    return NONE
                if edge.child == VACANT:
                    _point(t, edge, vertex, own)
                held = wide(edge.child)
                if held == own and count == 1:
                    continue
                edge.child = _new_vertex(t, vertex, element)
                if held != own:
                    _inherit(t, wide(edge.child), _clause_around(t, cell_of(held)))
            cube[size] = edge.child
            size += 1
    return size


@inlined
def _extensions(t: Tables, vertex: int, clause: int, room: Table) -> int:
    """List in `room`, and count, pointers to the clause's elements that may follow the vertex."""
    row = t.vertices[vertex]
    last_slot = NONE if vertex == ROOT else slot_of(t, wide(row.element))
    all_filled = row.length == 2 * row.fillers
    size = 0
    for cell in range(clause + FIRST_ELEMENT, clause_end(t, clause)):
        element = wide(t.clauses[cell])
        slot = slot_of(t, element)
        if all_filled and slot > last_slot and not is_free(t, element):
            room[size] = pointer(cell, False)
            size += 1
        if (all_filled or slot > last_slot) and not _spells(t, vertex, element):
            room[size] = pointer(cell, True)
            size += 1
    return size


@inlined
def _spells(t: Tables, vertex: int, element: int) -> bool:
    while vertex != ROOT and t.vertices[vertex].element != element:
        vertex = t.vertices[vertex].parent
    return vertex != ROOT


@inlined
def _new_vertex(t: Tables, parent: int, element: int) -> int:
    vertex = wide(t.used[0].vertices)
    t.used[0].vertices += 1
    fillers = 0 if is_free(t, element) else 1
    row = t.vertices[vertex]
    row.parent, row.element = parent, element
    row.length = t.vertices[parent].length + 1 + fillers
    row.fillers = t.vertices[parent].fillers + fillers
    row.frequency = row.inflow = row.flags = 0
    row.step = row.first_watch = NONE
    return vertex


@inlined
def _inherit(t: Tables, vertex: int, holder: int) -> None:
    """Give a new vertex what was implied by the one clause that held it."""
    row = t.vertices[vertex]
    row.frequency = 1
    if row.length < clause_length(t, holder):
        row.flags |= BELOW_TOP
    inherited = t.scratch[INHERITED]
    for held in inherited[: _extensions(t, vertex, holder, inherited)]:
        _point(t, edge_for(t, vertex, element_of(t, held)), vertex, held)


@inlined
def _point(t: Tables, edge: Any, parent: int, a_pointer: int) -> None:
    edge.parent, edge.child = parent, a_pointer
    t.used[0].edges += 1


@inlined
def _clause_around(t: Tables, cell: int) -> int:
    while t.clauses[cell] >= 0:
        cell -= 1
    return cell - SIZE


@inlined
def _has_room_for_vertex(t: Tables) -> bool:
    used = t.used[0]
    return used.vertices < len(t.vertices) and not is_crowded(used.edges + HEADROOM, len(t.edges))
