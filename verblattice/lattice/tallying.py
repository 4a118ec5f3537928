"""Counting many constructions in many clauses at once, by groups of documents, with no lattice.

The constructions form a trie, with their rarest elements first, so that most paths end early. A
node is known by the sum of the digests on its path. Each clause follows the paths that it holds.
"""

from typing import NamedTuple

import numpy as np

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.digests import Digested
from verblattice.lattice.tables import NONE, ROOT, Table, bucket, columns, wide
from verblattice.records.limits import MAX_CUBE, MAX_SLOTS

DOCUMENT = columns(group="i8", weight="f8")
TALLY = columns(count="f8", documents="f8", squares="f8")
"""`squares` sums, over the documents, the square of each one's count times its weight."""

_NODE = columns(digest="u8", construction="i4", children="u4")
"""`children` has the `_bit` of each child's element, which spares most searches that would fail."""
_LATEST = columns(document="i8", count="i8")
"""The last document in which a construction was met, and its count there."""


class _Sorter(NamedTuple):
    uses: Table
    """By the low bits of an element's digest: about how many constructions have it."""
    keys: Table
    their_uses: Table
    """These two are room for one clause's."""


def tally(
    constructions: Digested,
    clauses: Digested,
    counts: Table,
    owners: Table,
    documents: Table,
    groups: int,
) -> Table:
    """A row of `TALLY` for each construction, with a cell for each group.

    `counts` and `owners` have each clause's count and place in `documents`. The constructions must
    be distinct, and one with no elements is never found.
    """
    trie = np.zeros(2 * len(constructions.keys) + 1, _NODE)
    cells = 1 << (2 * len(constructions.keys)).bit_length()
    uses = np.bincount(constructions.keys.view(np.int64) & (cells - 1), minlength=cells)
    room = np.empty(2 * MAX_SLOTS, np.uint64), np.empty(2 * MAX_SLOTS, np.uint8)
    sorter = _Sorter(uses.clip(max=255).astype(np.uint8), *room)
    _build(constructions.keys, constructions.ends, trie, sorter)
    found = np.zeros((len(constructions.ends), groups), TALLY)
    latest = np.full(len(constructions.ends), NONE, _LATEST)
    counted = np.flatnonzero(counts)
    by_document = counted[(clauses.verbs << 32 | owners)[counted].argsort(kind="stable")]
    reached = np.zeros(MAX_CUBE + 1, _NODE)
    reached["children"][ROOT] = np.iinfo(np.uint32).max
    _tally(
        trie,
        (clauses.keys, clauses.ends, counts, owners),
        by_document,
        documents,
        (sorter, reached, latest),
        found,
    )
    return found


@kernel
def _build(all_keys: Table, ends: Table, trie: Table, sorter: _Sorter) -> None:
    for number in range(len(ends)):
        digest, size = np.uint64(0), _sort_keys(all_keys, ends, number, sorter)
        for depth in range(size):
            digest += sorter.keys[depth]
            node = trie[_place(trie, digest)]
            if not node.digest:
                node.digest, node.construction = digest, NONE
            if depth < size - 1:
                node.children |= _bit(sorter.keys[depth + 1])
            else:
                node.construction = number


@kernel
def _tally(
    trie: Table,
    clauses: tuple[Table, Table, Table, Table],
    by_document: Table,
    documents: Table,
    scratch: tuple[_Sorter, Table, Table],
    found: Table,
) -> None:
    (all_keys, ends, counts, owners), (sorter, reached, latest) = clauses, scratch
    for clause in by_document:
        owner, count, size = owners[clause], counts[clause], wide(1)  # The root is reached.
        for depth in range(_sort_keys(all_keys, ends, clause, sorter)):
            key = sorter.keys[depth]
            for parent in reached[:size]:
                if not parent.children & _bit(key):
                    continue
                node = trie[_place(trie, parent.digest + key)]
                reached[size].digest, reached[size].children = node.digest, node.children
                size += node.children != 0
                if node.digest and node.construction != NONE:
                    cell = found[node.construction, documents[owner].group]
                    own = latest[node.construction]
                    if own.document != owner:
                        own.document, own.count = owner, 0
                        cell.documents += 1
                    cell.count += count
                    cell.squares += (2.0 * own.count + count) * count * documents[owner].weight
                    own.count += count


@inlined
def _bit(key: np.uint64) -> np.uint64:
    return np.uint64(1) << (key >> np.uint64(59))


@inlined
def _place(trie: Table, digest: np.uint64) -> int:
    """Where the node is, or would be."""
    place = bucket(digest, len(trie))
    while trie[place].digest and trie[place].digest != digest:
        place = place + 1 if place + 1 < len(trie) else 0
    return place


@inlined
def _sort_keys(all_keys: Table, ends: Table, number: int, sorter: _Sorter) -> int:
    """Put one clause's in the sorter, and count them. Those of no construction are left out."""
    keys, their_uses, size = sorter.keys, sorter.their_uses, wide(0)
    start = ends[number - 1] if number else 0
    for key in all_keys[start : ends[number]]:
        uses = sorter.uses[wide(key) & (len(sorter.uses) - 1)]
        if uses:
            place = size
            while place and (their_uses[place - 1], keys[place - 1]) > (uses, key):
                keys[place], their_uses[place] = keys[place - 1], their_uses[place - 1]
                place -= 1
            keys[place], their_uses[place] = key, uses
            size += 1
    return size
