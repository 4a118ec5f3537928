"""The list of pVCCs, kept up to date as f changes.

Each vertex remembers its `step`, and its `inflow`: how many walked vertices step to it. A ranking
reviews only the vertices that grew, and those that *watch* them. After a withdrawal,
`reviewing.py` adds those that fell, and those above them that are affected.

Between rankings these hold.

1. START is set just where `is_start` is true. A vertex is *walked* if it has START or any inflow.
2. Every walked vertex has passed one unit of inflow to its step. No other vertex has.
3. A stay is the paper's, and has STAYS. A vertex has no step just where the paper has none. A
   remembered jump may lead to a former best neighbour, but only if that is a start, and so is
   walked anyway.
4. A vertex that does not stay watches each lower neighbour whose growth could break 3. Growth
   above a vertex is growth of the vertex too, so stays need no watches.
5. LISTED is set just where a vertex is walked, has no step, and has BELOW_TOP.
6. The queue is empty, and no vertex has QUEUED, CHANGED, FALLEN or UNDECIDED.

Take three clauses of *take*: OBJ:part + in:game, OBJ:part + in:race, and OBJ:part + in:talk.
Every vertex from the root up to OBJ:part + in has f = 3, is below the top, and is a start. Each
stays, so inflow gathers at OBJ:part + in. Above that lie only pointers, at f = 1, so it cannot
stay; nothing below it is more frequent, so it cannot jump. It is LISTED, and it watches its two
lower neighbours, OBJ + in and OBJ:part. If one grows, it may come to jump there.
"""

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.jump_and_stay import Rules, beats, is_start, is_stay, jump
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
from verblattice.lattice.trie import lower_neighbours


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
