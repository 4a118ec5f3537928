"""Kernels for readers: finding an element or a vertex, and one step of a walk."""

from verblattice.lattice.compiling import kernel
from verblattice.lattice.elements import clause_end, locate, slot_of
from verblattice.lattice.jump_and_stay import Rules, jump
from verblattice.lattice.tables import (
    COUNT,
    EXAMPLE,
    FIRST_ELEMENT,
    LOWER,
    NONE,
    ROOT,
    STAYS,
    Table,
    Tables,
    has,
    wide,
)
from verblattice.lattice.trie import child, lower_neighbours


@kernel
def find_element(t: Tables, free: int, name: Table) -> int:
    """A filler of the slot whose free element is given or, given NONE, a slot's free element."""
    slot = NONE if free == NONE else slot_of(t, free)
    return wide(t.element_index[locate(t, slot, name, wide(0), len(name))]) - 1


@kernel
def find_vertex(t: Tables, spelling: Table) -> int:
    """NONE unless two clauses or more hold it."""
    vertex = wide(ROOT)
    for element in spelling:
        vertex = child(t, vertex, element)
        if vertex <= ROOT:
            return NONE
    return vertex


@kernel
def next_step(t: Tables, rules: Rules, vertex: int) -> int:
    """A remembered jump may name a former best neighbour, where that changes no list."""
    if has(t, vertex, STAYS):
        return wide(t.vertices[vertex].step)
    lower = t.scratch[LOWER]
    return jump(t, rules, vertex, lower[: lower_neighbours(t, vertex, lower)])


@kernel
def list_clauses(t: Tables, clauses: Table, cells: Table) -> tuple[int, int]:
    """Fill a row of `clauses` for each clause, and of `cells` for each of its elements."""
    at = number = cell = wide(0)
    while at < t.used[0].clauses:
        row = clauses[number]
        row.size, row.count = clause_end(t, at) - at - FIRST_ELEMENT, t.clauses[at + COUNT]
        row.example = t.clauses[at + EXAMPLE]
        at += FIRST_ELEMENT
        for element in t.clauses[at : at + row.size]:
            cells[cell].clause, cells[cell].element = number, element
            cells[cell].slot = slot_of(t, wide(element))
            cell += 1
        at += row.size
        number += 1
    return number, cell
