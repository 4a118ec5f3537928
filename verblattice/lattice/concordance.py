"""A verb's clauses as columns, in which any construction can be counted, however rare."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from operator import itemgetter

import msgspec
import numpy as np

from verblattice.lattice.lattice import Lattice
from verblattice.lattice.lookup import digest_names, find_element
from verblattice.lattice.merge import list_twins
from verblattice.lattice.surveying import (
    CLAUSE,
    count_patterns,
    index_clauses,
    list_clauses,
    read_column,
    survey,
)
from verblattice.lattice.tables import FIRST_ELEMENT, NONE, SIZE, Table
from verblattice.records.limits import MAX_SLOTS
from verblattice.records.notation import SUBJECTS, Slots
from verblattice.records.rows import as_array

PATTERN_SLOTS = 62

_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
_decode_name = msgspec.msgpack.Decoder(str).decode


class Concordance:
    """It is good until its lattice changes. *Holders* are the numbers of some clauses, in order."""

    def __init__(self, lattice: Lattice) -> None:
        self._tables = t = lattice.tables
        elements = int(t.used[0]["elements"])
        clauses, self._sums = np.empty(lattice.live, CLAUSE), np.zeros(elements, np.int64)
        frequencies, sizes = np.zeros(elements, np.int64), np.zeros(elements, np.int32)
        self.clauses = clauses[: list_clauses(t, clauses, frequencies, sizes)]
        self._waiting = lattice.live - len(self.clauses)
        self.counts = self.clauses["count"].astype(np.int64)
        self.total, self.everything = int(self.counts.sum()), np.arange(len(self.clauses))
        self._slot_of = np.ascontiguousarray(t.elements["slot"][:elements])
        self._free = t.slots["element"][: t.used[0]["slots"]].astype(np.int64)
        self._touched = np.empty(elements + 1, np.int64)
        self._names: dict[int, str] = {}
        self._elements: dict[tuple[str, str | None], int] = {}
        met = np.flatnonzero(frequencies)
        self.whole = Survey(self, met, frequencies[met])
        """Of all its clauses."""
        self.bits = {slot: 1 << n for n, (slot, _) in enumerate(self.whole.slots(PATTERN_SLOTS))}
        """For the commonest slots."""
        self.patterns = np.empty(len(self.clauses), np.int64)
        """The `bits` of each clause's slots."""
        bits = np.zeros(len(self._free), np.int64)
        bits[self._slot_of[[self.element(slot) for slot in self.bits]]] = list(self.bits.values())
        self._sizes, self._ends = sizes, sizes.cumsum() - sizes
        self._postings = np.empty(sizes.sum(), np.int32)
        index_clauses(t, self.clauses, bits, self.patterns, self._ends, self._postings)
        frequencies[self._free] = self.whole.slot_counts
        self._frequencies = frequencies

    def element(self, slot: str, filler: str | None = None) -> int:
        if (slot, filler) not in self._elements:
            self._elements[slot, filler] = self._find(slot, filler)
        return self._elements[slot, filler]

    def _find(self, slot: str, filler: str | None) -> int:
        found = find_element(self._tables, NONE, _packed(slot))
        if found == NONE or filler is None:
            return found
        return find_element(self._tables, found, _packed(filler))

    def name(self, element: int) -> str:
        if element not in self._names:
            ends = self._tables.elements["end"]
            start = ends[element - 1] if element else 0
            self._names[element] = _decode_name(self._tables.text[start : ends[element]].data)
        return self._names[element]

    def slots_of(self, elements: Iterable[int]) -> Slots:
        pairs = ((int(self._free[self._slot_of[element]]), element) for element in elements)
        return {self.name(free): None if own == free else self.name(own) for free, own in pairs}

    def holders(self, slots: Mapping[str, str | None], among: Table | None = None) -> Table:
        """Those that hold the construction. A filler may be several, with slashes between them."""
        wanted_bits = sum(self.bits.get(slot, 0) for slot in slots)
        for slot in sorted(slots, key=lambda slot: (not slots[slot], self.frequency_of(slot))):
            if filler := slots[slot]:
                elements = self._elements_named(slot, filler)
                if among is None:
                    among = np.sort(np.concatenate([self._holders_of(e) for e in set(elements)]))
                else:
                    column = self.column(slot, among)
                    among = among[(column[:, None] == elements[elements != NONE]).any(1)]
            elif slot not in self.bits:
                among = self.everything if among is None else among
                among = among[self.column(slot, among) != NONE]
        if among is None:
            return np.flatnonzero(self.patterns & wanted_bits == wanted_bits)
        return among.compress(self.patterns[among] & wanted_bits == wanted_bits)

    def lacking(self, slots: Collection[str], holders: Table) -> Table:
        """Those that have none of the slots."""
        for slot in slots - self.bits.keys():
            holders = holders[self.column(slot, holders) == NONE]
        bits = sum(self.bits.get(slot, 0) for slot in slots)
        return holders.compress(self.patterns[holders] & bits == 0) if bits else holders

    def frequency(self, holders: Table) -> int:
        is_one_each = self.total == len(self.clauses)
        return len(holders) if is_one_each else int(self.counts.take(holders).sum())

    def frequency_of(self, slot: str, filler: str | None = None) -> int:
        element = self.element(slot, filler)
        return 0 if element == NONE else int(self._frequencies[element])

    def subject(self) -> Slots:
        """The free one, if every clause has it. People leave it out, as the paper's tables do."""
        return {slot: None for slot in SUBJECTS if self.frequency_of(slot) == self.total > 0}

    def column(self, slot: str, holders: Table) -> Table:
        """Each one's element in this slot, or NONE."""
        column = np.empty(len(holders), np.int64)
        read_column(self._tables, self.clauses, holders, self.element(slot), column)
        return column

    def slots(self, holders: Table) -> dict[str, int]:
        """Those with `bits` that the holders have, each with its frequency, the highest first."""
        count_patterns(self.patterns, self.counts, holders, sums := np.zeros((8, 256), np.int64))
        counts = zip(self.bits, (sums @ _BITS).ravel().tolist(), strict=False)
        return dict(sorted(filter(itemgetter(1), counts), key=lambda pair: (-pair[1], pair[0])))

    def survey(self, holders: Table) -> "Survey":
        size = survey(self._tables, self.clauses, holders, self._sums, self._touched)
        elements = self._touched[:size].copy()
        counts, self._sums[elements] = self._sums[elements], 0
        return Survey(self, elements, counts)

    def additions(self, slots: Slots, holders: Table, limit: int) -> Iterator[tuple[Slots, int]]:
        """The most frequent constructions that are one element longer, each with its frequency."""
        found = self.survey(holders)
        for slot, frequency in found.slots(limit + len(slots)):
            if slot not in slots:
                yield slots | {slot: None}, frequency
        for slot in (slot for slot, filler in slots.items() if filler is None):
            for filler, frequency in found.fillers(slot, limit):
                yield slots | {slot: filler}, frequency

    def clause(self, number: int) -> Slots:
        start = int(self.clauses["start"][number])
        cells = self._tables.clauses[start + SIZE : start + FIRST_ELEMENT + MAX_SLOTS].tolist()
        return self.slots_of(cells[1 : -cells[0]])

    def twins(self) -> tuple[Table, Table]:
        """The numbers of the clauses that other pieces hold just the same, and those pieces."""
        starts, pieces = np.empty((2, self._waiting), np.int32)
        size = list_twins(self._tables, starts, pieces) if self._waiting else 0
        return self.clauses["start"].searchsorted(starts[:size]) if size else starts[:0], pieces[
            :size
        ]

    def alphabetical_ranks(self, elements: Table) -> Table:
        """A free slot, and then NONE, come last."""
        ranks = np.where(elements == NONE, len(self._slot_of) + 1, self._alphabetical[elements])
        return ranks.astype(np.int64)

    def most(self, elements: Table, counts: Table, limit: int) -> list[tuple[int, int]]:
        """A tie at the cut is settled by digests of the names, as there may be very many."""
        if len(counts) > limit:
            high = np.flatnonzero(counts >= np.partition(counts, -limit)[-limit])
            digest_names(self._tables, elements[high], digests := np.empty_like(high))
            best = high[np.lexsort((digests, -counts[high]))[:limit]]
            elements, counts = elements[best], counts[best]
        pairs = zip(elements.tolist(), counts.tolist(), strict=True)
        return sorted(pairs, key=lambda pair: (-pair[1], self.name(pair[0])))

    def _elements_named(self, slot: str, filler: str) -> Table:
        is_one = "/" not in filler or self.element(slot, filler) != NONE
        return np.array(
            [self.element(slot, f) for f in ([filler] if is_one else filler.split("/"))]
        )

    def _holders_of(self, element: int) -> Table:
        end = 0 if element == NONE else self._ends[element]
        return self._postings[end - self._sizes[element] if end else 0 : end].astype(np.int64)

    @cached_property
    def _alphabetical(self) -> Table:
        size, used = len(self._slot_of), self._tables.text[: self._tables.used[0]["text"]]
        names = msgspec.msgpack.decode(as_array(size, used.tobytes()), type=list[str])
        ranks = np.empty(size, np.int64)
        ranks[sorted(range(size), key=names.__getitem__)] = np.arange(size)
        ranks[self._free] = size
        return ranks


class Survey:
    """The elements of some clauses, with their counts."""

    def __init__(self, clauses: Concordance, elements: Table, counts: Table) -> None:
        self._clauses, slots, free = clauses, clauses._slot_of[elements], clauses._free
        self.slot_counts = np.bincount(slots, counts, len(free)).astype(np.int64)
        is_filler = free[slots] != elements
        self._elements, self._counts = elements[is_filler], counts[is_filler]
        self._slots = slots[is_filler]

    def slots(self, limit: int) -> list[tuple[str, int]]:
        """The most frequent, each with its frequency."""
        met = np.flatnonzero(self.slot_counts)
        return self._named(self._clauses._free[met], self.slot_counts[met], limit)

    def fillers(self, slot: str, limit: int, least: float = 1) -> list[tuple[str, int]]:
        if (free := self._clauses.element(slot)) == NONE:
            return []
        own = np.flatnonzero(
            (self._slots == self._clauses._slot_of[free]) & (self._counts >= least)
        )
        return self._named(self._elements[own], self._counts[own], limit)

    def counts_of(self, slot: str, fillers: list[str]) -> list[int]:
        elements = [self._clauses.element(slot, filler) for filler in fillers]
        own = np.flatnonzero(np.isin(self._elements, elements))
        counts = dict(zip(self._elements[own].tolist(), self._counts[own].tolist(), strict=True))
        return [counts.get(element, 0) for element in elements]

    def filled(self, limit: int, least: int) -> list[tuple[str, str, int]]:
        """The most frequent fillers of any slot: the slot, the filler and the frequency."""
        high = np.flatnonzero(self._counts >= least)
        found = self._clauses.most(self._elements[high], self._counts[high], limit)
        named = ((*self._clauses.slots_of([element]).popitem(), count) for element, count in found)
        return sorted((slot, filler or "", count) for slot, filler, count in named)

    def _named(self, elements: Table, counts: Table, limit: int) -> list[tuple[str, int]]:
        found = self._clauses.most(elements, counts, limit)
        return [(self._clauses.name(element), count) for element, count in found]


def _packed(name: str) -> Table:
    return np.frombuffer(msgspec.msgpack.encode(name), np.uint8)
