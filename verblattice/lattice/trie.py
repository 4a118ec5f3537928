"""Finding one's way among the vertices."""

from typing import Any

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.elements import freed, is_free, slot_of
from verblattice.lattice.naming import is_named_later, is_spelt_later
from verblattice.lattice.tables import (
    NONE,
    PREFIXES,
    RIVAL,
    ROOT,
    SPELLING,
    VACANT,
    Table,
    Tables,
    bucket,
    wide,
)


@inlined
def pointer(cell: int, is_freed: bool) -> int:
    """To the element in a clause's cell, or to that element's slot left free."""
    return -1 - (2 * cell + is_freed)


@inlined
def cell_of(a_pointer: int) -> int:
    return (-1 - a_pointer) >> 1


@inlined
def element_of(t: Tables, a_child: int) -> int:
    if a_child > ROOT:
        return wide(t.vertices[a_child].element)
    element = wide(t.clauses[cell_of(a_child)])
    is_freed = (-1 - a_child) & 1
    return freed(t, element) if is_freed else element


@inlined
def _home(t: Tables, parent: int, element: int) -> int:
    return bucket(parent * 0x2545F491 + element, len(t.edges))


@inlined
def edge_place(t: Tables, parent: int, element: int) -> int:
    """Of the edge from `parent` by `element`, or of the vacant row that it would take."""
    edges, place = t.edges, _home(t, parent, element)
    while edges[place].child != VACANT and (
        edges[place].parent != parent or element_of(t, wide(edges[place].child)) != element
    ):
        place = place + 1 if place + 1 < len(edges) else 0
    return place


@inlined
def edge_for(t: Tables, parent: int, element: int) -> Any:
    return t.edges[edge_place(t, parent, element)]


@inlined
def delete_edge(t: Tables, gap: int) -> None:
    """Later edges move back into the gap, since a search ends at the first vacant row."""
    edges, place = t.edges, (gap + 1) % len(t.edges)
    while edges[place].child != VACANT:
        home = _home(t, wide(edges[place].parent), element_of(t, wide(edges[place].child)))
        if (place - home) % len(edges) >= (place - gap) % len(edges):
            edges[gap].parent, edges[gap].child = edges[place].parent, edges[place].child
            gap = place
        place = (place + 1) % len(edges)
    edges[gap].child = VACANT
    t.used[0].edges -= 1


@inlined
def child(t: Tables, parent: int, element: int) -> int:
    return wide(edge_for(t, parent, element).child)


@kernel
def copy_edges(source: Table, t: Tables) -> None:
    for old in source:
        if old.child != VACANT:
            new = edge_for(t, wide(old.parent), element_of(t, wide(old.child)))
            new.parent, new.child = old.parent, old.child


@inlined
def slot_count(t: Tables, vertex: int) -> int:
    return wide(t.vertices[vertex].length) - wide(t.vertices[vertex].fillers)


@inlined
def lower_neighbours(t: Tables, vertex: int, lower: Table) -> int:
    """List in `lower`, and count, the vertices that lack one of its fillers or free slots."""
    size = spell_out(t, vertex)
    for dropped in range(size):
        lower[dropped] = lower_neighbour(t, size, dropped)
    return size


@inlined
def spell_out(t: Tables, vertex: int) -> int:
    """Put its elements, and the vertex before each, in the scratch rows. Returns how many."""
    size = slot_count(t, vertex)
    for index in range(size - 1, -1, -1):
        t.scratch[SPELLING, index] = t.vertices[vertex].element
        vertex = t.scratch[PREFIXES, index] = t.vertices[vertex].parent
    return size


@inlined
def lower_neighbour(t: Tables, size: int, dropped: int) -> int:
    """Of the vertex that was last spelt out, the one that lacks the element in this place."""
    spelling, found = t.scratch[SPELLING], wide(t.scratch[PREFIXES, dropped])
    # A slot that loses its filler moves to its place among the free slots.
    moving = NONE if is_free(t, spelling[dropped]) else freed(t, spelling[dropped])
    for element in spelling[dropped + 1 : size]:
        if moving != NONE and element > moving and is_free(t, element):
            found, moving = child(t, found, moving), NONE
        found = child(t, found, element)
    return found if moving == NONE else child(t, found, moving)


@inlined
def elements_by_name(t: Tables, vertex: int, room: Table) -> int:
    """List in `room`, and count, the vertex's elements in the order of their slots' names."""
    size = 0
    while vertex != ROOT:
        element = wide(t.vertices[vertex].element)
        place = size
        while place and is_named_later(t, room[place - 1], element):
            room[place] = room[place - 1]
            place -= 1
        room[place] = element
        size += 1
        vertex = t.vertices[vertex].parent
    return size


@inlined
def sorts_later(t: Tables, vertex: int, rival: int) -> bool:
    """Whether the vertex's JSON spelling sorts after that of a neighbour of the same vertex.

    Fillers need no comparing: two that compete for one slot are too rare to be a stay.
    """
    ours, theirs = t.scratch[SPELLING], t.scratch[RIVAL]
    our_size, their_size = elements_by_name(t, vertex, ours), elements_by_name(t, rival, theirs)
    for index in range(min(our_size, their_size)):
        our, their = ours[index], theirs[index]
        if slot_of(t, our) != slot_of(t, their):
            return is_spelt_later(t, our, their)
        if our != their:
            return is_free(t, our)  # `null` sorts after a quote,
    return our_size < their_size  # and `]` after a comma.
