"""A verb's clauses as columns, in which any construction can be counted, however rare."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import msgspec
import numpy as np

from verblattice.lattice.lattice import Lattice
from verblattice.lattice.lookup import digest_names, find_element, list_clauses
from verblattice.lattice.tables import FIRST_ELEMENT, NONE, Table, columns
from verblattice.records.limits import MAX_SLOTS
from verblattice.records.notation import Slots

_CLAUSE = columns(size="i4", count="i4", example="i4", citation="i4")
_CELL = columns(clause="i4", element="i4", slot="i4")
FEW = 20_000


class Concordance:
    def __init__(self, lattice: Lattice) -> None:
        self._tables = t = lattice.tables
        room = int(t.used[0]["clauses"])
        clauses, cells = np.empty(room // FIRST_ELEMENT, _CLAUSE), np.empty(room, _CELL)
        number, size = list_clauses(t, clauses, cells)
        self.clauses, self._cells = clauses[:number], cells[:size]
        self._counts = self.clauses["count"].astype(float)
        self.total = int(self._counts.sum())
        self._columns: dict[str, Table] = {}

    def element(self, slot: str, filler: str | None = None) -> int:
        found = find_element(self._tables, NONE, _packed(slot))
        if found == NONE or filler is None:
            return found
        return find_element(self._tables, found, _packed(filler))

    def name(self, element: int) -> str:
        ends = self._tables.elements["end"]
        packed = self._tables.text[ends[element - 1] if element else 0 : ends[element]]
        return msgspec.msgpack.decode(packed.tobytes(), type=str)

    def slots_of(self, elements: list[int]) -> Slots:
        t, slots = self._tables, Slots()
        for element in elements:
            free = int(t.slots[t.elements[element]["slot"]]["element"])
            slots[self.name(free)] = None if element == free else self.name(element)
        return slots

    def holders(self, slots: Mapping[str, str | None], among: Table | None = None) -> Table:
        """The numbers of the clauses that hold the construction."""
        for slot in sorted(slots, key=lambda slot: self.frequency_of(slot, slots[slot])):
            filler = slots[slot]
            if filler is None and self.frequency_of(slot) == self.total:
                continue
            column = self._column(slot) if among is None else self._column(slot).take(among)
            wanted = NONE if filler is None else self.element(slot, filler)
            holds = column != NONE if filler is None else (column == wanted) & (wanted != NONE)
            among = np.flatnonzero(holds) if among is None else among[holds]
        return np.arange(len(self.clauses)) if among is None else among

    def frequency(self, holders: Table) -> int:
        return int(self._counts.take(holders).sum())

    def frequency_of(self, slot: str, filler: str | None = None) -> int:
        element = self.element(slot, filler)
        return 0 if element == NONE else int(self._element_frequencies[element])

    def slots(self, limit: int) -> list[tuple[str, int]]:
        """The most frequent, each with its frequency."""
        free = self._tables.slots["element"][: self._tables.used[0]["slots"]]
        return self._most(free, self._element_frequencies[free], limit)

    def fillers(self, holders: Table, slot: str, limit: int) -> list[tuple[str, int]]:
        """The most frequent among clauses that all have the slot."""
        elements, weights = self._column(slot).take(holders), self._counts.take(holders)
        if len(elements) < FEW:
            distinct, places = np.unique(elements, return_inverse=True)
            counts = np.bincount(places, weights)
        else:
            counts = np.bincount(elements, weights)
            distinct = np.flatnonzero(counts > 0)
            counts = counts[distinct]
        is_filler = distinct != self.element(slot)
        return self._most(distinct[is_filler], counts[is_filler], limit)

    def plainest_examples(self, holders: Table, limit: int) -> list[int]:
        """A clause with few other slots shows a construction best. Then the citations decide."""
        orders = self._example_orders.take(holders)
        if len(holders) > limit:
            holders = holders[orders <= np.partition(orders, limit)[limit]]
        best = holders[self._example_orders.take(holders).argsort(kind="stable")[:limit]]
        return [example for example in self.clauses["example"][best].tolist() if example >= 0]

    def additions(self, slots: Slots, holders: Table, limit: int) -> Iterator[tuple[Slots, int]]:
        """The most frequent constructions that are one element longer, each with its frequency."""
        for slot, _ in self.slots(limit * 8):
            added = {slot: None}
            if slot not in slots and (frequency := self.frequency(self.holders(added, holders))):
                yield slots | added, frequency
        for slot in (slot for slot, filler in slots.items() if filler is None):
            for filler, frequency in self.fillers(holders, slot, limit):
                yield slots | {slot: filler}, frequency

    def _most(self, elements: Table, counts: Table, limit: int) -> list[tuple[str, int]]:
        """A tie at the cut is settled by digests of the names, as there may be very many."""
        floor = np.partition(counts, -limit)[-limit] if len(counts) > limit else 0
        high = np.flatnonzero(counts >= max(floor, 1))
        digest_names(self._tables, elements[high].astype(np.int64), digests := np.empty_like(high))
        best = high[np.lexsort((digests, -counts[high]))[:limit]]
        elements, counts = elements[best], counts[best]
        named = zip(map(self.name, elements.tolist()), map(int, counts.tolist()), strict=True)
        return sorted(named, key=lambda pair: (-pair[1], pair[0]))

    def _column(self, slot: str) -> Table:
        """Each clause's element in this slot, or NONE."""
        if slot not in self._columns:
            self._columns[slot] = column = np.full(len(self.clauses), NONE, np.int32)
            if (free := self.element(slot)) != NONE:
                cells = np.flatnonzero(self._cell_slots == self._tables.elements[free]["slot"])
                column[self._cells["clause"][cells]] = self._cells["element"][cells]
        return self._columns[slot]

    @cached_property
    def _example_orders(self) -> Table:
        sizes = np.where(self.clauses["example"] < 0, MAX_SLOTS + 1, self.clauses["size"])
        orders: Table = sizes.astype(np.int64) << 31 | self.clauses["citation"]
        return orders

    @cached_property
    def _cell_slots(self) -> Table:
        return np.ascontiguousarray(self._cells["slot"])

    @cached_property
    def _element_frequencies(self) -> Table:
        """A free slot's counts the filled ones too."""
        used, weights = self._tables.used[0], self._counts.repeat(self.clauses["size"])
        frequencies = np.bincount(self._cells["element"], weights, used["elements"])
        free = self._tables.slots["element"][: used["slots"]]
        frequencies[free] = np.bincount(self._cell_slots, weights, used["slots"])
        return frequencies


def _packed(name: str) -> Table:
    return np.frombuffer(msgspec.msgpack.encode(name), np.uint8)
