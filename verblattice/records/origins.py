"""The one layout of a logged record.

A record is its content, as MessagePack, and an *origin*: a row of fixed width that says where it
comes from, and decides whether it counts.

Records of one verb that have the same *mark* are the same use, met more than once. Of those that
have not been withdrawn, one counts: that with the lowest `analysis`, and then `citation`. Both are
digests of content, so the order of arrival decides nothing.
"""

import struct
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

NO_MARK = 0
"""For a record that is never taken for another."""
ALWAYS = 0
"""The `analysis` of a record that counts even beside others of its mark."""
READY_MADE = 7 << 28
"""The `analysis` of a record that is taken as written. Its mark is its place in its file."""
NO_EXAMPLE = -1
SMALL_DIGEST = 2**31 - 1
"""A mask for the digests that must fit a signed 32-bit cell."""


class Origin(NamedTuple):
    mark: int
    piece: int
    """The number of the piece of a document that holds it."""
    example: int
    count: int  # type: ignore[assignment]
    """Zero in a record that withdraws all earlier records of its piece."""
    analysis: int
    citation: int


# Little-endian. After the mark, each field is a signed 32-bit cell, as the lattice's are.
FIELD_TYPES = "Qiiiii"
ORIGIN = struct.Struct("<" + FIELD_TYPES)

WITHDRAWN_CONTENT = b"\x80"
"""A withdrawal's content: an empty map, so that any reader of content can pass over it."""

_MOST_USES = 7
_ANALYSIS_BITS = 28
_ANALYSES = 2**_ANALYSIS_BITS - 1


def withdrawal_of(piece: int) -> bytes:
    return ORIGIN.pack(NO_MARK, piece, NO_EXAMPLE, 0, ALWAYS, 0)


def words_digest(words: str) -> int:
    """Of a sentence's forms, joined. Spaces are left out, so tokenisers need not agree."""
    return xxh3_64_intdigest(words.replace(" ", "").encode())


def use_mark(sentence: int, verb: str, nth: int) -> int:
    """For the nth use, from 0, of the verb in the sentence that has this digest."""
    return xxh3_64_intdigest(verb.encode(), sentence ^ nth)


def place_mark(place: int, nth: int) -> int:
    """For the nth record, from 0, that a ready-made record at this place gives to one verb."""
    return place and place + (nth << 32)


def place_citation(place: int) -> int:
    """An aligned pair has no example to cite. It names its place, for the paper's method."""
    return place & SMALL_DIGEST


def analysis_of(content: bytes, uses: int = 1) -> int:
    """An analysis that finds more uses of the verb comes first, so two are never mixed."""
    digest: int = xxh3_64_intdigest(content) % _ANALYSES + 1
    return (_MOST_USES - uses) << _ANALYSIS_BITS | digest if uses < _MOST_USES else digest


def small_digest(content: bytes) -> int:
    return xxh3_64_intdigest(content) & SMALL_DIGEST
