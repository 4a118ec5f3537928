"""One verb's corpus lattice: the owner of the tables on which the kernels work."""

import json
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from verblattice.lattice import tables
from verblattice.lattice.elements import index_elements
from verblattice.lattice.jump_and_stay import Rules, collect_changes, decide_jumps, decide_stays
from verblattice.lattice.merge import HEADROOM, merge
from verblattice.lattice.spelling import write_rows
from verblattice.lattice.tables import FULL_LOAD, LISTED, NONE, QUEUED, ROOT, Table, Tables
from verblattice.lattice.trie import copy_edges
from verblattice.records.limits import MAX_CLAUSE_BYTES, MAX_CUBE, TooLargeError
from verblattice.records.rows import Rows
from verblattice.records.thresholds import Thresholds

GROWTH, SLACK, TRIMMED_LOAD = 1.25, 1.04, 0.77
SPARE = 3 * HEADROOM
MAX_ROWS = 2**30 - 1
# The tables that are stored, each with its type and the rows that a clause seldom exceeds.
STORED: dict[str, tuple[np.dtype[Any], float]] = {
    "used": (tables.USED, 0),
    "text": (np.dtype("u1"), 24),
    "elements": (tables.ELEMENT, 3.5),
    "element_index": (np.dtype("<i4"), 2),
    "slots": (tables.SLOT, 0),
    "clauses": (np.dtype("<i4"), 8),
    "vertices": (tables.VERTEX, 4),
    "edges": (tables.EDGE, 9),
    "watches": (tables.WATCH, 1.2),
}
HASH_TABLES = {"element_index": "elements", "edges": "edges"}
"""Each with the count of its entries."""
_NO_QUEUE = np.empty(0, np.int32)


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.cube = np.empty(MAX_CUBE, np.int64)
        self.out = np.empty(2**20, np.uint8)


_workspace = _Workspace()


class Lattice:
    """Not for two threads at once; two lattices can be worked on in parallel."""

    LEFT_OUT: tuple[str, ...] = ()

    def __init__(self, arrays: Sequence[Table], thresholds: Thresholds | None) -> None:
        scratch = np.empty(tables.SCRATCH_SHAPE, np.int64)
        self.tables = Tables._make((*arrays, _NO_QUEUE, scratch))
        self._used = self.tables.used[0]
        self._thresholds = thresholds

    @classmethod
    def empty(cls, expected_clauses: int = 0) -> "Lattice":
        # Rows that are never touched take no memory, but a hash table's all are. Per clause, those
        # of a large verb are fewer.
        hashed = expected_clauses * (1.5 if expected_clauses < 2_000 else 1)
        arrays = [np.zeros(1, tables.USED)]
        for name, (kind, rows) in islice(STORED.items(), 1, None):
            if name in HASH_TABLES:
                arrays.append(np.zeros(int(rows * hashed) + SPARE, kind))
            else:
                spare = MAX_CLAUSE_BYTES if name == "text" else SPARE
                arrays.append(np.empty(int(rows * expected_clauses) + spare, kind))
        lattice = cls(arrays, None)
        lattice.tables.vertices[ROOT] = (0, NONE, NONE, NONE, 0, NONE, 0, 0, 0)
        lattice._used["vertices"] = 1
        return lattice

    @classmethod
    def load(cls, part: Callable[[int], list[memoryview]], thresholds: Thresholds) -> "Lattice":
        """The inverse of `dump`, given the pieces of each part by its number. It copies them."""
        arrays = []
        for number, (name, (kind, _)) in enumerate(STORED.items()):
            pieces = [] if name in cls.LEFT_OUT else part(number)
            size = sum(map(len, pieces))
            rows = size // kind.itemsize
            fixed = name == "used" or name in HASH_TABLES
            array = np.empty(rows if fixed else int(rows * SLACK) + HEADROOM, kind)
            if pieces:
                views = [np.frombuffer(piece, np.uint8) for piece in pieces]
                np.concatenate(views, out=array.view(np.uint8)[:size])
            arrays.append(array)
        lattice = cls(arrays, thresholds)
        for name in cls.LEFT_OUT:
            lattice._used[name] = 0
        return lattice

    def dump(self) -> list[memoryview]:
        """Views of the tables, good until the next change. Only a ranked lattice is whole."""
        return [self._rows_in_use(name).view(np.uint8).data for name in STORED]

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in self.tables[: len(STORED)])

    def trim(self) -> None:
        """Give back the room that merging did not need, before a long stay in memory."""
        for name in islice(STORED, 1, None):
            if entries := HASH_TABLES.get(name):
                rows = int((self._used[entries] + HEADROOM) / TRIMMED_LOAD)
                tolerance = GROWTH * TRIMMED_LOAD / FULL_LOAD  # Or it would undo each growth.
            else:
                rows, tolerance = int(self._used[name] * SLACK) + HEADROOM, SLACK
            if len(getattr(self.tables, name)) > rows * tolerance + HEADROOM:
                self._resize(name, rows)
        self.tables = self.tables._replace(queue=_NO_QUEUE)

    @property
    def size(self) -> int:
        """The vertices that two clauses or more share, and the root."""
        return int(self._used["vertices"])

    @property
    def listed(self) -> int:
        return int(self._used["listed"])

    def merge(self, clauses: bytes, max_size: int = MAX_ROWS) -> None:
        """⊕ a run of logged clauses. After a `TooLargeError` the lattice is of no use."""
        data = np.frombuffer(clauses, np.uint8)
        self._fit_queue()
        at = merge(self.tables, data, 0, self._cube())
        while at < len(data) and self.size <= max_size:
            self._make_room(len(data) - at)
            at = merge(self.tables, data, at, self._cube())
        if self.size > max_size:
            raise TooLargeError

    def rank(self, thresholds: Thresholds) -> Rows:
        """Run jump-and-stay where it is due, and return what changed in the list."""
        if self._thresholds is not None and self._thresholds != thresholds:
            self._forget_steps()
        self._thresholds = thresholds
        if self._used["ordered_slots"] < self._used["slots"]:
            self._order_slots()
        rules = rules_of(thresholds)
        decide_stays(self.tables, rules)
        position = 0
        while (position := decide_jumps(self.tables, rules, position)) != NONE:
            self._grow("watches", len(self.tables.watches) + HEADROOM)
        return self._rows(self.tables.queue[: collect_changes(self.tables)])

    def rows(self, top: int | None = None) -> Rows:
        """The whole list as of the last ranking, or enough of it to hold its `top`."""
        vertices = self._rows_in_use("vertices")
        listed = np.flatnonzero(vertices["flags"] & LISTED != 0)
        if top and len(listed) > top:
            frequencies = vertices["frequency"][listed]
            listed = listed[frequencies >= np.partition(frequencies, -top)[-top]]
        return self._rows(listed.astype(np.int32))

    def _cube(self) -> Table:
        return _workspace.cube

    def _rows(self, vertices: Table) -> Rows:
        pieces, done = [], 0
        while done < len(vertices):
            written, size = write_rows(self.tables, vertices[done:], _workspace.out)
            pieces.append(_workspace.out[:size].tobytes())
            done += written
        return Rows(done, b"".join(pieces))

    def _rows_in_use(self, name: str) -> Table:
        table: Table = getattr(self.tables, name)
        return table if name == "used" or name in HASH_TABLES else table[: self._used[name]]

    def _fit_queue(self) -> None:
        if len(old := self.tables.queue) < len(self.tables.vertices):
            queue = np.empty(len(self.tables.vertices), np.int32)
            queue[: self._used["queue"]] = old[: self._used["queue"]]
            self.tables = self.tables._replace(queue=queue)

    def _forget_steps(self) -> None:
        self._fit_queue()
        vertices = self._rows_in_use("vertices")
        vertices["flags"] &= tables.BELOW_TOP | tables.GROWN | LISTED
        vertices["flags"] |= QUEUED
        vertices["step"] = vertices["first_watch"] = NONE
        vertices["inflow"] = self._used["watches"] = 0
        self.tables.queue[: len(vertices)] = np.arange(len(vertices))
        self._used["queue"] = len(vertices)

    def _order_slots(self) -> None:
        slots, text = self._rows_in_use("slots"), self.tables.text.data
        end = self.tables.elements["end"].item
        names = [
            _slot_name(bytes(text[end(element - 1) if element else 0 : end(element)]))
            for element in slots["element"].tolist()
        ]
        spellings = zip(*names, strict=True)
        for column, spelt in zip(("plain_rank", "json_rank"), spellings, strict=True):
            slots[column].put(
                sorted(range(len(spelt)), key=spelt.__getitem__), np.arange(len(spelt))
            )
        self._used["ordered_slots"] = len(names)

    def _make_room(self, unread_bytes: int) -> None:
        """Edges may point to a half-merged clause. It had room, so `clauses` is not moved then."""
        used = self._used
        self._grow("text", used["text"] + min(unread_bytes, MAX_CLAUSE_BYTES))
        for name in ("elements", "slots", "clauses", "vertices"):
            self._grow(name, used[name] + HEADROOM)
        for name, entries in HASH_TABLES.items():
            self._grow(name, int((used[entries] + HEADROOM) / FULL_LOAD) + 1)
        self._fit_queue()

    def _grow(self, name: str, needed: int) -> None:
        if needed > len(getattr(self.tables, name)):
            self._resize(name, int(needed * GROWTH))

    def _resize(self, name: str, rows: int) -> None:
        if rows > MAX_ROWS:
            raise TooLargeError
        old = getattr(self.tables, name)
        grown = {name: (np.zeros if name in HASH_TABLES else np.empty)(rows, old.dtype)}
        if name not in HASH_TABLES:
            kept = self._rows_in_use(name).view(np.uint8)
            grown[name].view(np.uint8)[: len(kept)] = kept
        self.tables = self.tables._replace(**grown)
        if name == "edges":
            copy_edges(old, self.tables)
        elif name == "element_index":
            index_elements(self.tables)


class Clauses(Lattice):
    """A lattice's clauses without its vertices: a fifth of the size, and quick to extend."""

    LEFT_OUT = ("vertices", "edges", "watches")

    def _cube(self) -> Table:
        return _workspace.cube[:0]


@lru_cache(maxsize=8)
def rules_of(thresholds: Thresholds) -> Rules:
    stay, jump, min_frequency, max_length = msgspec.structs.astuple(thresholds)
    return Rules(float(stay), float(jump), min_frequency, max_length)


@lru_cache(maxsize=4096)
def _slot_name(packed: bytes) -> tuple[str, str]:
    name = msgspec.msgpack.decode(packed, type=str)
    return name, json.dumps(name)
