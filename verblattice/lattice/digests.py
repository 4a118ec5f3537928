"""Elements by their digests, which are the same in every verb's lattice."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.elements import (
    FIXMAP,
    NIL,
    clause_end,
    freed,
    name_start,
    string_end,
)
from verblattice.lattice.slicing import joined_slices
from verblattice.lattice.spelling import read_rows
from verblattice.lattice.tables import FIRST_ELEMENT, Table, Tables, bucket, columns, wide
from verblattice.records.notation import Slots
from verblattice.records.rows import Rows, as_array

# FNV-1a's, with SplitMix64's last steps.
_START, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_SPREAD, _SHIFT = np.uint64(0xBF58476D1CE4E5B9), np.uint64(31)


@inlined
def _digest(seed: Any, data: Table, start: int, end: int) -> Any:
    for position in range(start, end):
        seed = (seed ^ np.uint64(data[position])) * _PRIME
    seed = (seed ^ seed >> _SHIFT) * _SPREAD
    return seed ^ seed >> _SHIFT


_decode = msgspec.msgpack.Decoder(list[Slots]).decode
_SEEN = columns(digest="u8", count="i8")
_CLAUSE = columns(end="i8", stop="i8", whole="u8", frame="u8")


class Digested:
    """Packed clauses, or constructions, in a row. `verbs` has the number of each one's verb.

    Verb 0's digests are the usual ones, and each other verb's are unlike all others.
    `with_freed` lists each filled slot once more, as if it were free.
    """

    def __init__(self, packed: bytes, verbs: Table, with_freed: bool = False) -> None:
        self.packed, self.verbs = packed, verbs
        # An element takes two bytes at least.
        keys, rows = np.empty(len(packed), np.uint64), np.empty(len(verbs), _CLAUSE)
        size = _digest_clauses(np.frombuffer(packed, np.uint8), verbs, with_freed, keys, rows)
        self.keys, self.ends = keys[:size], np.ascontiguousarray(rows["end"])
        """The elements' digests, and where each clause's end."""
        self.wholes, self.frames = np.ascontiguousarray(rows["whole"]), rows["frame"]
        """A digest of each clause, and one of what it would be with no fillers."""
        self._stops = rows["stop"]

    @classmethod
    def of(cls, constructions: Sequence[Slots], verbs: Table | None = None) -> "Digested":
        packed = b"".join(map(msgspec.msgpack.encode, constructions))
        return cls(packed, np.zeros(len(constructions), np.int64) if verbs is None else verbs)

    @classmethod
    def listed(cls, lists: Sequence[Sequence[Rows]]) -> "Digested":
        """What each verb's run of changes leaves in its list."""
        packed = b"".join(rows.packed for changes in lists for rows in changes)
        verbs = np.arange(len(lists)).repeat([sum(rows.count for rows in own) for own in lists])
        (starts, stops), is_listed = np.empty((2, len(verbs)), np.int64), np.empty(len(verbs), bool)
        read_rows(np.frombuffer(packed, np.uint8), starts, stops, is_listed)
        every = cls(joined_slices(packed, starts, stops), verbs)
        latest = len(verbs) - 1 - frequent(every.wholes[::-1], np.ones_like(verbs), 1)
        return every.only(latest[is_listed[latest]][::-1])

    @classmethod
    def distinct(cls, parts: Sequence["Digested"]) -> "Digested":
        every = cls(b"".join(p.packed for p in parts), np.concatenate([p.verbs for p in parts]))
        return every.only(frequent(every.wholes, np.ones_like(every.verbs), 1))

    def only(self, numbers: Table) -> "Digested":
        starts = np.where(numbers > 0, self._stops[numbers - 1], 0)
        return Digested(
            joined_slices(self.packed, starts, self._stops[numbers]), self.verbs[numbers]
        )

    def unpack(self) -> list[Slots]:
        return _decode(as_array(len(self.verbs), self.packed))


def frequent(digests: Table, counts: Table, least: int) -> Table:
    """For each digest whose counts add up to `least`, the place at which they do."""
    places, seen = np.empty(len(digests), np.int64), np.zeros(3 * len(digests) // 2 + 1, _SEEN)
    return places[: _frequent(np.ascontiguousarray(digests), counts, least, seen, places)]


@kernel
def _frequent(digests: Table, counts: Table, least: int, seen: Table, places: Table) -> int:
    size = wide(0)
    for number, digest in enumerate(digests):
        place = bucket(digest, len(seen))
        while seen[place].count and seen[place].digest != digest:
            place = place + 1 if place + 1 < len(seen) else 0
        places[size] = number
        size += seen[place].count < least <= seen[place].count + counts[number]
        seen[place].digest = digest
        seen[place].count += counts[number]
    return size


@kernel
def _digest_clauses(data: Table, verbs: Table, with_freed: bool, keys: Table, rows: Table) -> int:
    at = size = wide(0)
    for clause, row in enumerate(rows):
        slots, seed = data[at] - FIXMAP, _START + (np.uint64(verbs[clause]) << _SHIFT)
        at, whole, frame = at + 1, seed, seed
        for _ in range(slots):
            start, at = at, string_end(data, at)
            keys[size] = free = _digest(seed, data, start, at)
            if data[at] == NIL:
                at += 1
            else:
                size += with_freed
                start, at = at, string_end(data, at)
                keys[size] = _digest(free, data, start, at)
            whole, frame, size = whole + keys[size], frame + free, size + 1
        row.end, row.stop, row.whole, row.frame = size, at, whole, frame
    return size


@kernel
def sum_journal(t: Tables, journal: Table, sums: Table, keys: Table, counts: Table) -> int:
    """List, and count, the elements whose frequency the journal's clauses have changed.

    `sums` has a zero for each element, and is left so. A slot's free element counts its fillers.
    """
    entries = journal[1 : 1 + journal[0].clause]
    for entry in entries:
        at = wide(entry.clause)
        for element in t.clauses[at + FIRST_ELEMENT : clause_end(t, at)]:
            sums[element] += entry.count
            free = freed(t, wide(element))
            if free != element:
                sums[free] += entry.count
    size = wide(0)
    for entry in entries:
        at = wide(entry.clause)
        for element in t.clauses[at + FIRST_ELEMENT : clause_end(t, at)]:
            size = _take_sum(t, wide(element), sums, keys, counts, size)
            size = _take_sum(t, freed(t, wide(element)), sums, keys, counts, size)
    return size


@inlined
def _take_sum(t: Tables, element: int, sums: Table, keys: Table, counts: Table, size: int) -> int:
    if not sums[element]:
        return size
    keys[size], counts[size], sums[element] = _of_element(t, element), sums[element], 0
    return size + 1


@inlined
def _of_element(t: Tables, element: int) -> Any:
    free = freed(t, element)
    key = _digest(_START, t.text, name_start(t, free), wide(t.elements[free].end))
    if element != free:
        key = _digest(key, t.text, name_start(t, element), wide(t.elements[element].end))
    return key
