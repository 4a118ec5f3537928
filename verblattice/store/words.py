"""The words shard: an index from each lemma to its sentences, and which of those count.

Counts of words and of pairs both come from the index, which is far smaller than a table of pairs.
Every sentence is put in it. One that starts or stops counting is *toggled*: its number is added to
a list. Both only ever grow at the end, so they can also answer as of any earlier moment.
"""

import struct
from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verblattice.records.limits import MAX_VERB
from verblattice.records.origins import ALWAYS, NO_MARK, ORIGIN, READY_MADE
from verblattice.records.postings import POSTING_STEP
from verblattice.store.pieces import Held
from verblattice.store.shards import Totals
from verblattice.store.tables import Cursors, each_under

FULL_BYTES = 1_500
_OPEN = b"\xff" * 8
"""Ends the key of a lemma's last run of postings, which is rewritten until it is full."""
_HOLDER = struct.Struct(">QIQ")
"""A key of the `sentences` table: a mark, an analysis and a number. A mark's first one counts."""


class Moment(NamedTuple):
    """A point in the history of the words shard."""

    sentences: int
    toggles: int

    @classmethod
    def of(cls, totals: Totals) -> "Moment":
        return cls(totals.examples, totals.toggles)


class Indexer:
    """For one write transaction. Call `finish` before it ends."""

    def __init__(self, cursors: Cursors, totals: Totals) -> None:
        self._cursors, self._totals = cursors, totals
        self._postings: dict[str, bytearray] = defaultdict(bytearray)
        self._toggled = array("q")

    def index(self, postings: dict[str, bytes], first: int) -> None:
        """A batch's. `first` is the number that its first sentence gets."""
        renumbered = np.frombuffer(b"".join(postings.values()), np.int64) + first * POSTING_STEP
        packed, start = renumbered.tobytes(), 0
        for lemma, its in postings.items():
            self._postings[lemma] += packed[start : (start := start + len(its))]

    def hold(self, held: Held) -> int:
        """Returns how many of the piece's sentences were known already."""
        known = 0
        for number, (mark, _, _, _, analysis, _) in _numbered(held):
            if mark == NO_MARK or analysis == READY_MADE:
                continue
            if first := self._first_holder(mark):
                known += 1
                loser_analysis, loser = max(first, (analysis, number))
                if loser_analysis != ALWAYS:
                    self._toggle(loser)
            self._cursors.sentences.put(_HOLDER.pack(mark, analysis, number), b"")
        return known

    def release(self, held: Held) -> None:
        for number, (mark, _, _, _, analysis, _) in _numbered(held):
            if mark == NO_MARK or analysis == READY_MADE:
                self._toggle(number)
                continue
            was_first = self._first_holder(mark) == (analysis, number)
            self._cursors.sentences.set_key(_HOLDER.pack(mark, analysis, number))
            self._cursors.sentences.delete()
            if was_first or analysis == ALWAYS:
                self._toggle(number)
            if was_first and (heir := self._first_holder(mark)) and heir[0] != ALWAYS:
                self._toggle(heir[1])

    def finish(self) -> None:
        if self._toggled:
            self._cursors.toggles.put(self._totals.toggles.to_bytes(8), self._toggled.tobytes())
        get, put = self._cursors.postings.get, self._cursors.postings.put
        for lemma in sorted(lemma for lemma in self._postings if 0 < len(lemma) <= MAX_VERB):
            prefix = _prefix(lemma)
            run = bytes(get(prefix + _OPEN) or b"") + self._postings[lemma]
            if len(run) >= FULL_BYTES:
                put(prefix + run[-8:][::-1], run)  # Its last posting, with the high byte first.
                run = b""
            put(prefix + _OPEN, run)

    def _first_holder(self, mark: int) -> tuple[int, int] | None:
        """Its analysis and its number."""
        if not self._cursors.sentences.set_range(mark.to_bytes(8)):
            return None
        found, analysis, number = _HOLDER.unpack(self._cursors.sentences.key())
        return (analysis, number) if found == mark else None

    def _toggle(self, number: int) -> None:
        self._toggled.append(number)
        self._totals.toggles += 1


def holding(cursors: Cursors, lemma: str) -> bytes:
    """Its postings, as 64-bit integers."""
    runs = each_under(cursors.postings, _prefix(lemma[: MAX_VERB + 1]))
    return b"".join(run for _, run in runs)


def toggles(cursors: Cursors) -> bytes:
    """Sentences' numbers, as 64-bit integers. One that is there an odd number of times is out."""
    return b"".join(run for _, run in each_under(cursors.toggles, b""))


def _numbered(held: Held) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Its sentences' origins."""
    return enumerate(ORIGIN.iter_unpack(held.origins), held.first)


def _prefix(lemma: str) -> bytes:
    return lemma.encode() + b"\xff"
