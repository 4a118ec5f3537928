"""Jump and stay (Sass 2019), kept up to date as f changes.

From every frequent, short vertex a walk starts. It *stays*, one element up, if that keeps nearly
all of its clauses; or else it *jumps*, one element down, if that multiplies them. Where it can do
neither it has found a pVCC, unless that is the top of the lattice.

Each vertex remembers its step, and how many walked vertices step to it. So a ranking need only
review the vertices whose step may have changed: those that grew, and those that *watch* them.
After a withdrawal, `reviewing.py` adds those that fell, and those above them that are affected.
"""

from typing import NamedTuple

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.tables import (
    BELOW_TOP,
    CHANGED,
    LISTED,
    LOWER,
    NONE,
    QUEUED,
    START,
    STAYS,
    UNDECIDED,
    WATCHES_BARE,
    WATCHES_REST,
    Table,
    Tables,
    enqueue,
    has,
    put,
    wide,
)
from verblattice.lattice.trie import lower_neighbours, sorts_later


class Rules(NamedTuple):
    """`Thresholds`, in a form that kernels take."""

    stay: float
    jump: float
    min_frequency: int
    max_length: int


# The paper's rules.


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


@inlined
def is_pvcc(t: Tables, vertex: int) -> bool:
    return t.vertices[vertex].step == NONE and is_walked(t, vertex) and has(t, vertex, BELOW_TOP)


@inlined
def is_walked(t: Tables, vertex: int) -> bool:
    return has(t, vertex, START) or t.vertices[vertex].inflow > 0


# A ranking: these three kernels, in turn.


@kernel
def decide_stays(t: Tables, rules: Rules) -> None:
    """Take back the steps under review, and find the stays among them."""
    changed = t.queue[: t.used[0].queue]
    for vertex in changed:
        watch = t.vertices[vertex].first_watch
        while watch != NONE:
            enqueue(t, wide(t.watches[watch].watcher))
            watch = t.watches[watch].next
    for queued in t.queue[: t.used[0].queue]:
        vertex, row = wide(queued), t.vertices[queued]
        if is_walked(t, vertex):
            _flow(t, wide(row.step), wide(-1))
        row.flags |= UNDECIDED
        put(t, vertex, START, is_start(t, rules, vertex))
        # The best stay is now the former one, or a neighbour that is in the queue.
        if not (row.flags & STAYS and is_stay(t, rules, vertex, wide(row.step))):
            row.flags &= ~STAYS
            row.step = NONE
    lower = t.scratch[LOWER]
    for queued in changed:
        upper = wide(queued)
        for vertex in lower[: lower_neighbours(t, upper, lower)]:
            row = t.vertices[vertex]
            if is_stay(t, rules, vertex, upper) and beats(t, upper, wide(row.step)):
                row.step = upper
                row.flags |= STAYS


@kernel
def decide_jumps(t: Tables, rules: Rules, position: int) -> int:
    """Settle the remaining steps from this queue position on, and let the walks flow again.

    Returns NONE when done, or where it stopped for lack of room in `watches`.
    """
    while position < t.used[0].queue:
        vertex = wide(t.queue[position])
        row = t.vertices[vertex]
        if row.flags & UNDECIDED:
            if not row.flags & STAYS:
                if t.used[0].watches + row.length > len(t.watches):
                    return position
                lower = t.scratch[LOWER][: lower_neighbours(t, vertex, t.scratch[LOWER])]
                row.step = jump(t, rules, vertex, lower)
                _watch(t, rules, vertex, lower)
            row.flags &= ~UNDECIDED
            if is_walked(t, vertex):
                _flow(t, wide(row.step), wide(1))
        position += 1
    return NONE


@kernel
def collect_changes(t: Tables) -> int:
    """Empty the queue, leaving at its front the vertices whose entry in the list has changed."""
    used = t.used[0]
    changed = 0
    for queued in t.queue[: used.queue]:
        vertex = wide(queued)
        listed, was_listed = is_pvcc(t, vertex), has(t, vertex, LISTED)
        if listed != was_listed or (listed and has(t, vertex, CHANGED)):
            t.queue[changed] = vertex
            changed += 1
            used.listed += int(listed) - int(was_listed)
        put(t, vertex, LISTED, listed)
        t.vertices[vertex].flags &= ~(QUEUED | CHANGED)
    used.queue = 0
    return changed


@inlined
def _flow(t: Tables, vertex: int, change: int) -> None:
    """One walked vertex more, or fewer, steps to this one. Pass on what follows from that."""
    while vertex != NONE:
        was_walked = is_walked(t, vertex)
        t.vertices[vertex].inflow += change
        if is_walked(t, vertex) == was_walked:
            break
        enqueue(t, vertex)
        vertex = NONE if has(t, vertex, UNDECIDED) else t.vertices[vertex].step


@inlined
def _watch(t: Tables, rules: Rules, vertex: int, lower: Table) -> None:
    """Ask for a review when a lower neighbour grows, if that could change the list.

    A vertex that stops may come to jump, though never to the neighbour that is bare of fillers.
    One that jumps may be stopped by that neighbour. Which start it jumps to makes no difference.
    So the frequent vertices, which every update touches, have few watchers.
    """
    row = t.vertices[vertex]
    jumps = row.step != NONE
    wanted = WATCHES_BARE if jumps else WATCHES_REST
    if jumps and not is_start(t, rules, wide(row.step)):
        wanted = WATCHES_BARE | WATCHES_REST
    for neighbour in lower:
        is_bare = row.fillers and not t.vertices[neighbour].fillers
        if (WATCHES_BARE if is_bare else WATCHES_REST) & wanted & ~row.flags:
            watch = t.used[0].watches
            t.watches[watch].watcher = vertex
            t.watches[watch].next = t.vertices[neighbour].first_watch
            t.vertices[neighbour].first_watch = watch
            t.used[0].watches += 1
    row.flags |= wanted
