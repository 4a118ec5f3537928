"""Jump and stay (Sass 2019): the rules of one step.

From every frequent, short vertex a walk starts. It *stays*, one element up, if that keeps nearly
all of its clauses; or else it *jumps*, one element down, if that multiplies them. Where it can do
neither it has found a pVCC, unless that is the top of the lattice.
"""

from typing import NamedTuple

from verblattice.lattice.compiling import inlined
from verblattice.lattice.tables import (
    BELOW_TOP,
    NONE,
    Table,
    Tables,
    has,
    wide,
)
from verblattice.lattice.trie import sorts_later


class Rules(NamedTuple):
    """`Thresholds`, in a form that kernels take."""

    stay: float
    jump: float
    min_frequency: int
    max_length: int


@inlined
def f(t: Tables, vertex: int) -> int:
    return wide(t.vertices[vertex].frequency)


@inlined
def is_start(t: Tables, rules: Rules, vertex: int) -> bool:
    return (
        f(t, vertex) >= rules.min_frequency
        and t.vertices[vertex].length <= rules.max_length
        and has(t, vertex, BELOW_TOP)
    )


@inlined
def is_stay(t: Tables, rules: Rules, vertex: int, upper: int) -> bool:
    return f(t, vertex) / f(t, upper) < rules.stay


@inlined
def beats(t: Tables, vertex: int, rival: int) -> bool:
    """Of two neighbours a walk takes the more frequent, and in a tie the one that sorts last."""
    if rival == NONE or f(t, vertex) != f(t, rival):
        return rival == NONE or f(t, vertex) > f(t, rival)
    return vertex != rival and sorts_later(t, vertex, rival)


@inlined
def jump(t: Tables, rules: Rules, vertex: int, lower: Table) -> int:
    """Only the best lower neighbour is tried. If it lacks the last filler, there is no jump."""
    best = NONE
    for neighbour in lower:
        if f(t, neighbour) / f(t, vertex) > rules.jump and beats(t, neighbour, best):
            best = neighbour
    if best != NONE and t.vertices[vertex].fillers and not t.vertices[best].fillers:
        return NONE
    return best
