"""Counting many constructions in many clauses at once, by groups of documents, with no lattice.

The constructions form a trie, with their elements in the order of their digests. A node is known
by the sum of the digests that lead to it. Each clause follows the paths that it holds.
"""

import numpy as np

from verblattice.lattice.compiling import inlined, kernel
from verblattice.lattice.digests import Digested
from verblattice.lattice.tables import NONE, Table, bucket, columns, wide
from verblattice.records.limits import MAX_CUBE, MAX_SLOTS

DOCUMENT = columns(group="i8", weight="f8")
TALLY = columns(count="f8", documents="f8", squares="f8")
"""`squares` sums, over the documents, the square of each one's count times its weight."""

_NODE = columns(digest="u8", construction="i4", is_parent="i4")
_LATEST = columns(document="i8", count="i8")
"""The last document in which a construction was met, and its count there."""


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
    trie, keys = (
        np.zeros(2 * len(constructions.keys) + 1, _NODE),
        np.empty(2 * MAX_SLOTS, np.uint64),
    )
    _build(constructions.keys, constructions.ends, trie, keys)
    found, latest = (
        np.zeros((len(constructions.ends), groups), TALLY),
        np.full(len(constructions.ends), NONE, _LATEST),
    )
    counted = np.flatnonzero(counts)
    by_document = counted[(clauses.verbs << 32 | owners)[counted].argsort(kind="stable")]
    scratch = keys, np.zeros(MAX_CUBE + 1, np.uint64), latest
    _tally(
        trie,
        (clauses.keys, clauses.ends, counts, owners),
        by_document,
        documents,
        scratch,
        found,
    )
    return found


@kernel
def _build(all_keys: Table, ends: Table, trie: Table, keys: Table) -> None:
    for number in range(len(ends)):
        digest, size = np.uint64(0), _sort_keys(all_keys, ends, number, keys)
        for depth in range(size):
            digest += keys[depth]
            node = trie[_place(trie, digest)]
            if not node.digest:
                node.digest, node.construction = digest, NONE
            if depth < size - 1:
                node.is_parent = True
            else:
                node.construction = number


@kernel
def _tally(
    trie: Table,
    clauses: tuple[Table, Table, Table, Table],
    by_document: Table,
    documents: Table,
    scratch: tuple[Table, Table, Table],
    found: Table,
) -> None:
    (all_keys, ends, counts, owners), (keys, reached, latest) = clauses, scratch
    for clause in by_document:
        owner, count, size = owners[clause], counts[clause], wide(1)  # The root is reached.
        for depth in range(_sort_keys(all_keys, ends, clause, keys)):
            for parent in range(size):
                node = trie[_place(trie, reached[parent] + keys[depth])]
                reached[size] = node.digest
                size += node.is_parent
                if node.digest and node.construction != NONE:
                    cell, own = (
                        found[node.construction, documents[owner].group],
                        latest[node.construction],
                    )
                    if own.document != owner:
                        own.document, own.count = owner, 0
                        cell.documents += 1
                    cell.count += count
                    cell.squares += (2.0 * own.count + count) * count * documents[owner].weight
                    own.count += count


@inlined
def _place(trie: Table, digest: np.uint64) -> int:
    """Where the node is, or would be."""
    place = bucket(digest, len(trie))
    while trie[place].digest and trie[place].digest != digest:
        place = place + 1 if place + 1 < len(trie) else 0
    return place


@inlined
def _sort_keys(all_keys: Table, ends: Table, number: int, keys: Table) -> int:
    """Put one clause's in `keys`, in order, and count them."""
    start = ends[number - 1] if number else 0
    for one in range(start, ends[number]):
        rank = 0
        for other in range(start, ends[number]):
            rank += all_keys[other] < all_keys[one]
        keys[rank] = all_keys[one]
    return wide(ends[number] - start)
