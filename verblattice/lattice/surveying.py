"""Kernels that list a verb's clauses, and count what some of them hold."""

import numpy as np

from verblattice.lattice.compiling import kernel
from verblattice.lattice.elements import clause_end, freed, slot_of
from verblattice.lattice.tables import (
    CITATION,
    COUNT,
    EXAMPLE,
    FIRST_ELEMENT,
    NONE,
    PIECE,
    Table,
    Tables,
    columns,
    wide,
)

CLAUSE = columns(start="i4", count="i4", example="i4", citation="i4", piece="i4")
"""`start` is its place in the lattice's `clauses`."""


@kernel
def list_clauses(t: Tables, clauses: Table, frequencies: Table, holders: Table) -> int:
    """List, and count, those that count. For each element, add up their counts and their number."""
    at = number = wide(0)
    while at < t.used[0].clauses:
        count = t.clauses[at + COUNT]
        if count > 0:
            row = clauses[number]
            row.start, row.count, row.piece = at, count, t.clauses[at + PIECE]
            row.example, row.citation = t.clauses[at + EXAMPLE], t.clauses[at + CITATION]
            for element in t.clauses[at + FIRST_ELEMENT : clause_end(t, at)]:
                frequencies[element] += count
                holders[element] += 1
            number += 1
        at = clause_end(t, at)
    return number


@kernel
def index_clauses(
    t: Tables, clauses: Table, bits: Table, patterns: Table, places: Table, postings: Table
) -> None:
    """Give each clause the `bits` of its slots, and put its number among each element's postings.

    `places` says where each element's start, and is left saying where they end.
    """
    for number, row in enumerate(clauses):
        pattern = np.int64(0)
        at = wide(row.start)
        for element in t.clauses[at + FIRST_ELEMENT : clause_end(t, at)]:
            pattern |= bits[slot_of(t, wide(element))]
            postings[places[element]] = number
            places[element] += 1
        patterns[number] = pattern


@kernel
def read_column(t: Tables, clauses: Table, holders: Table, free: int, column: Table) -> None:
    """Each holder's element in the slot whose free element is given, or NONE."""
    for place, number in enumerate(holders):
        column[place] = NONE
        at = wide(clauses[number].start)
        for element in t.clauses[at + FIRST_ELEMENT : clause_end(t, at)]:
            if freed(t, wide(element)) == free:
                column[place] = element


@kernel
def survey(t: Tables, clauses: Table, holders: Table, sums: Table, touched: Table) -> int:
    """Add up each element's count in `sums`, which start at 0. List, and count, those met."""
    size = wide(0)
    for number in holders:
        at = wide(clauses[number].start)
        for element in t.clauses[at + FIRST_ELEMENT : clause_end(t, at)]:
            touched[size] = element
            size += sums[element] == 0
            sums[element] += clauses[number].count
    return size


@kernel
def count_patterns(patterns: Table, counts: Table, holders: Table, sums: Table) -> None:
    """Add up the holders' counts in `sums`, by each byte of their patterns, and its value."""
    for number in holders:
        pattern, byte = patterns[number], 0
        while pattern:
            sums[byte, pattern & 255] += counts[number]
            pattern, byte = pattern >> 8, byte + 1
