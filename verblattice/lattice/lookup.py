"""Kernels for readers: finding an element or a vertex, and one step of a walk."""

from verblattice.lattice.compiling import kernel
from verblattice.lattice.elements import locate, name_digest, name_start, slot_of
from verblattice.lattice.jump_and_stay import Rules, jump
from verblattice.lattice.tables import (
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
    return vertex if t.vertices[vertex].frequency >= 2 else NONE


@kernel
def next_step(t: Tables, rules: Rules, vertex: int) -> int:
    """A remembered jump may name a former best neighbour, where that changes no list."""
    if has(t, vertex, STAYS):
        return wide(t.vertices[vertex].step)
    lower = t.scratch[LOWER]
    return jump(t, rules, vertex, lower[: lower_neighbours(t, vertex, lower)])


@kernel
def digest_names(t: Tables, elements: Table, digests: Table) -> None:
    """An order among elements that owes nothing to when they came."""
    for place, element in enumerate(elements):
        digests[place] = name_digest(
            wide(0), t.text, name_start(t, element), wide(t.elements[element].end)
        )
