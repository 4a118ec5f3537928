"""Vertices back into MessagePack, without a Python object for each."""

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.elements import (
    ARRAY32,
    BIN16,
    FIXARRAY,
    FIXMAP,
    NIL,
    UINT64,
    freed,
    is_free,
    name_start,
)
from verblattice.lattice.tables import LISTED, SPELLING, Table, Tables, has, wide
from verblattice.lattice.trie import elements_by_name
from verblattice.records.limits import MAX_CLAUSE_BYTES

ARRAY_HEADER = 5


@kernel
def write_rows(t: Tables, vertices: Table, out: Table) -> tuple[int, int]:
    """Write `[key, f]` for as many vertices as fit; return their number and their bytes.

    The key is the construction's own MessagePack. One that is not listed has f = 0.
    """
    written = at = 0
    while written < len(vertices) and at + MAX_CLAUSE_BYTES < len(out):
        vertex = wide(vertices[written])
        elements = t.scratch[SPELLING][: elements_by_name(t, vertex, t.scratch[SPELLING])]
        out[at], out[at + 1] = FIXARRAY + 2, BIN16
        key_start = at + 4
        out[key_start] = FIXMAP + len(elements)
        end = key_start + 1
        for element in elements:
            end = _write_name(t, freed(t, element), out, end)
            if is_free(t, element):
                out[end] = NIL
                end += 1
            else:
                end = _write_name(t, element, out, end)
        _write_number(end - key_start, out[at + 2 : key_start])
        out[end] = UINT64
        at = end + 9
        frequency = t.vertices[vertex].frequency if has(t, vertex, LISTED) else 0
        _write_number(frequency, out[end + 1 : at])
        written += 1
    return written, at


@kernel
def read_rows(data: Table, starts: Table, stops: Table, is_listed: Table) -> None:
    """Where the key of each row that `write_rows` wrote starts and stops, and whether f > 0."""
    at = wide(0)
    for row in range(len(starts)):
        starts[row] = at + 4
        stops[row] = at + 4 + wide(data[at + 2]) * 256 + wide(data[at + 3])
        at, is_listed[row] = stops[row] + 9, False
        for place in range(stops[row] + 1, at):
            is_listed[row] |= data[place] != 0


@kernel
def write_slot_names(t: Tables, first: int, out: Table) -> int:
    """Write them as an array, from this slot on, and return its size in bytes."""
    out[0], at = ARRAY32, wide(ARRAY_HEADER)
    _write_number(t.used[0].slots - first, out[1:at])
    for slot in t.slots[first : t.used[0].slots]:
        at = _write_name(t, wide(slot.element), out, at)
    return at


@inlined
def _write_name(t: Tables, element: int, out: Table, at: int) -> int:
    for position in range(name_start(t, element), t.elements[element].end):
        out[at] = t.text[position]
        at += 1
    return at


@inlined
def _write_number(number: int, out: Table) -> None:
    for position in range(len(out) - 1, -1, -1):
        out[position] = number % 256
        number //= 256
