"""Clauses from MessagePack into a lattice's own numbering of slots and fillers."""

from typing import Any

import numpy as np

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.tables import (
    COUNT,
    FIRST_ELEMENT,
    NONE,
    ORIGIN_CELLS,
    SIZE,
    Table,
    Tables,
    bucket,
    wide,
)

# MessagePack's type bytes. The first three hold a size in their low bits.
FIXMAP, FIXARRAY, FIXSTR = 0x80, 0x90, 0xA0
NIL, BIN16, UINT64, STR8, ARRAY32 = 0xC0, 0xC5, 0xCF, 0xD9, 0xDD


@inlined
def string_end(data: Table, at: int) -> int:
    if data[at] < NIL:
        return at + 1 + wide(data[at]) - FIXSTR
    if data[at] == STR8:
        return at + 2 + wide(data[at + 1])
    return at + 3 + wide(data[at + 1]) * 256 + wide(data[at + 2])


@inlined
def slot_of(t: Tables, element: int) -> int:
    return wide(t.elements[element].slot)


@inlined
def freed(t: Tables, element: int) -> int:
    """The same slot with no filler."""
    return wide(t.slots[t.elements[element].slot].element)


@inlined
def is_free(t: Tables, element: int) -> bool:
    return bool(t.slots[t.elements[element].slot].element == element)


@inlined
def clause_end(t: Tables, clause: int) -> int:
    return clause + FIRST_ELEMENT + (-1 - wide(t.clauses[clause + SIZE]))


@inlined
def name_start(t: Tables, element: int) -> int:
    return wide(t.elements[element - 1].end if element else 0)


@inlined
def characters(t: Tables, element: int) -> tuple[int, int]:
    """Where its name starts and ends in `text`, without MessagePack's header."""
    start = name_start(t, element)
    header = 1 if t.text[start] < NIL else 2 if t.text[start] == STR8 else 3
    return start + header, wide(t.elements[element].end)


@inlined
def name_digest(seed: int, data: Table, start: int, end: int) -> int:
    for position in range(start, end):
        seed = seed * 1000003 + data[position]
    return seed


@inlined
def locate(t: Tables, slot: int, data: Table, start: int, end: int) -> int:
    """Where the index has, or would have, this filler of `slot`; with NONE, this slot's name."""
    place = bucket(name_digest(slot, data, start, end), len(t.element_index))
    while t.element_index[place]:
        element = t.element_index[place] - 1
        known = name_start(t, element)
        same = t.elements[element].end - known == end - start
        same &= is_free(t, element) if slot == NONE else slot_of(t, element) == slot
        same &= slot == NONE or not is_free(t, element)
        offset = 0
        while same and offset < end - start:
            same = t.text[known + offset] == data[start + offset]
            offset += 1
        if same:
            break
        place = place + 1 if place + 1 < len(t.element_index) else 0
    return place


@inlined
def _intern(t: Tables, slot: int, data: Table, start: int, end: int) -> int:
    place = locate(t, slot, data, start, end)
    if not t.element_index[place]:
        used = t.used[0]
        for position in range(start, end):
            t.text[used.text] = data[position]
            used.text += 1
        t.elements[used.elements].end = used.text
        if slot == NONE:
            slot = used.slots
            t.slots[slot].element = used.elements
            t.slots[slot].initials = _initials(t, used.elements)
            used.slots += 1
        t.elements[used.elements].slot = slot
        used.elements += 1
        t.element_index[place] = used.elements
    return wide(t.element_index[place] - 1)


@inlined
def _initials(t: Tables, element: int) -> Any:
    start, end = characters(t, element)
    initials = np.uint64(0)
    for at in range(start, start + 8):
        initials = initials << np.uint64(8) | np.uint64(t.text[at] if at < end else 0)
    return initials


@inlined
def read_clause(t: Tables, data: Table, at: int, origin: Table) -> int:
    """Copy a clause to the first unused cells, as one that does not count yet.

    Returns where its slots end in `data`. The caller has made room. Reading the same clause again
    changes nothing.
    """
    clause = t.used[0].clauses
    size = data[at] - FIXMAP
    at += 1
    for cell in range(clause + FIRST_ELEMENT, clause + FIRST_ELEMENT + size):
        start, at = at, string_end(data, at)
        element = _intern(t, NONE, data, start, at)
        if data[at] == NIL:
            at += 1
        else:
            start, at = at, string_end(data, at)
            element = _intern(t, slot_of(t, element), data, start, at)
        t.clauses[cell] = element
    for cell in range(ORIGIN_CELLS):
        t.clauses[clause + cell] = origin[cell]
    t.clauses[clause + COUNT] = -origin[COUNT]
    t.clauses[clause + SIZE] = -1 - size
    return at


@inlined
def skip_clause(data: Table, at: int) -> int:
    names = 2 * (data[at] - FIXMAP)
    at += 1
    for _ in range(names):
        at = at + 1 if data[at] == NIL else string_end(data, at)
    return at


@inlined
def clause_length(t: Tables, clause: int) -> int:
    length = 0
    for cell in range(clause + FIRST_ELEMENT, clause_end(t, clause)):
        length += 1 if is_free(t, wide(t.clauses[cell])) else 2
    return length


@kernel
def index_elements(t: Tables) -> None:
    """Fill an empty index."""
    for element in range(t.used[0].elements):
        slot = NONE if is_free(t, element) else slot_of(t, element)
        end = wide(t.elements[element].end)
        t.element_index[locate(t, slot, t.text, name_start(t, element), end)] = element + 1
