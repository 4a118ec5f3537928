"""One verb's corpus lattice: the owner of the tables on which the kernels work."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, Self

import msgspec
import numpy as np

from verblattice.lattice import tables
from verblattice.lattice.cubes import HEADROOM
from verblattice.lattice.digests import sum_journal
from verblattice.lattice.elements import index_elements
from verblattice.lattice.jump_and_stay import Rules
from verblattice.lattice.merge import find_heirs, index_marks, mark_leaving, merge, remove_leaving
from verblattice.lattice.ranking import collect_changes, decide_jumps, decide_stays
from verblattice.lattice.reviewing import find_tops, forget_steps, queue_neighbours
from verblattice.lattice.spelling import ARRAY_HEADER, write_rows, write_slot_names
from verblattice.lattice.tables import FULL_LOAD, LISTED, NONE, ROOT, Table, Tables
from verblattice.lattice.trie import copy_edges
from verblattice.records.element_counts import ElementChanges
from verblattice.records.limits import MAX_CLAUSE_BYTES, MAX_CUBE, MAX_SLOTS, TooLargeError
from verblattice.records.parts import Part, Parts
from verblattice.records.rows import Rows
from verblattice.records.runs import Run, are_live, withdrawn_pieces
from verblattice.records.thresholds import Thresholds

GROWTH, SLACK, TRIMMED_LOAD = 1.25, 1.04, 0.77
SPARE = 3 * HEADROOM
MAX_ROWS = 2**30 - 1
KEPT_QUEUE = 2**10
LEAST_SAMPLED, SAMPLE_PARTS = 2_000, 8
"""Verbs differ tenfold in the room that a clause takes, so a long run's first part is measured."""
# The tables that are stored, each with its type and the rows that a clause seldom exceeds.
STORED: dict[str, tuple[np.dtype[Any], float]] = {
    "used": (tables.USED, 0),
    "text": (np.dtype("u1"), 24),
    "elements": (tables.ELEMENT, 3.5),
    "element_index": (np.dtype("<i4"), 2.5),
    "slots": (tables.SLOT, 0),
    "clauses": (np.dtype("<i4"), 13),
    "mark_index": (np.dtype("<i4"), 1.3),
    "vertices": (tables.VERTEX, 6),
    "edges": (tables.EDGE, 13),
    "watches": (tables.WATCH, 1.5),
}
HASH_TABLES = {"element_index": "elements", "mark_index": "marks", "edges": "edges"}
"""Each with the count of its entries."""
_FIRST_SIZES = [
    (kind, rows, MAX_CLAUSE_BYTES if name == "text" else SPARE, name in HASH_TABLES)
    for name, (kind, rows) in islice(STORED.items(), 1, None)
]
_VERTICES = list(STORED).index("vertices")
_NO_QUEUE, _NO_JOURNAL = np.empty(0, np.int32), np.empty(0, tables.JOURNAL)
_decode_names = msgspec.msgpack.Decoder(list[str]).decode


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.cube = np.empty(MAX_CUBE, np.int64)
        self.out = np.empty(2**20, np.uint8)
        self.sums = np.zeros(0, np.int64)


_workspace = _Workspace()


class Lattice:
    """Not for two threads at once; two lattices can be worked on in parallel."""

    LEFT_OUT: tuple[str, ...] = ()

    def __init__(
        self, arrays: Sequence[Table], thresholds: Thresholds | None, queue: Table = _NO_QUEUE
    ) -> None:
        scratch = np.empty(tables.SCRATCH_SHAPE, np.int64)
        self.tables = Tables._make((*arrays, queue, scratch))
        self._used = self.tables.used[0]
        self._thresholds = thresholds
        self._is_trim = False

    @classmethod
    def empty(cls, expected_clauses: int = 0) -> Self:
        # Rows that are never touched take no memory, but a hash table's all are.
        hashed = expected_clauses // (1 if expected_clauses < LEAST_SAMPLED else SAMPLE_PARTS)
        arrays = [np.zeros(1, tables.USED)]
        for kind, rows, spare, is_hashed in _FIRST_SIZES:
            if is_hashed:
                arrays.append(np.zeros(int(rows * hashed) + spare, kind))
            else:
                arrays.append(np.empty(int(rows * expected_clauses) + spare, kind))
        lattice = cls(arrays, None, np.empty(len(arrays[_VERTICES]), np.int32))
        lattice.tables.vertices[ROOT] = (0, NONE, NONE, NONE, 0, NONE, 0, 0, 0)
        lattice._used["vertices"] = 1
        return lattice

    @classmethod
    def load(cls, part: Parts, thresholds: Thresholds) -> Self:
        """The inverse of `dump`."""
        arrays = []
        for number, (name, (kind, _)) in enumerate(STORED.items()):
            stored = Part([]) if name in cls.LEFT_OUT else part(number)
            rows = stored.size // kind.itemsize
            if name != "used" and name not in HASH_TABLES:
                rows = int(rows * SLACK) + HEADROOM
            arrays.append(stored.placed(rows * kind.itemsize).view(kind))
        lattice = cls(arrays, thresholds)
        lattice._is_trim = True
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
        for name in () if self._is_trim else islice(STORED, 1, None):
            if entries := HASH_TABLES.get(name):
                rows = int((self._used[entries] + HEADROOM) / TRIMMED_LOAD)
                tolerance = GROWTH * TRIMMED_LOAD / FULL_LOAD  # Or it would undo each growth.
            else:
                rows, tolerance = int(self._used[name] * SLACK) + HEADROOM, SLACK
            if len(getattr(self.tables, name)) > rows * tolerance + HEADROOM:
                self._resize(name, rows)
        self._is_trim = True
        if self.tables.queue.nbytes > KEPT_QUEUE:
            self.tables = self.tables._replace(queue=_NO_QUEUE)

    @property
    def size(self) -> int:
        """The vertices that two clauses or more share, or once did, and the root."""
        return int(self._used["vertices"])

    @property
    def listed(self) -> int:
        return int(self._used["listed"])

    @property
    def occurrences(self) -> int:
        return int(self._used["occurrences"])

    @property
    def withdrawn(self) -> int:
        """The records that take room, though they were withdrawn."""
        return int(self._used["withdrawn"])

    @property
    def live(self) -> int:
        return int(self._used["live"])

    def merge(self, run: Run, max_size: int = MAX_ROWS, journal: Table = _NO_JOURNAL) -> None:
        """⊕ a run's clauses, and ⊖ those that it withdraws.

        After a `TooLargeError` the lattice is of no use.
        """
        origins = np.frombuffer(run.origins, np.int32).reshape(-1, tables.ORIGIN_CELLS).copy()
        if np.count_nonzero(origins[:, tables.COUNT]) == len(origins):
            self._add(origins, run.contents, max_size, journal)
            return
        # What comes and goes within the run never enters. So a verb that outgrew its limit
        # recovers when the cause is removed.
        origins[~are_live(run.rows()), tables.COUNT] = 0
        had_clauses = self.live
        # New clauses go first, so that one that is only replaced by itself changes no f.
        self._add(origins, run.contents, max_size, journal)
        if had_clauses:
            self._withdraw(withdrawn_pieces(run.rows()), journal)

    def merge_for_index(self, run: Run, max_size: int = MAX_ROWS) -> ElementChanges:
        """As `merge`, and it tells how that has changed the frequency of each element."""
        # A clause that comes to count may put another out. Rows that stay untouched cost nothing.
        journal = np.empty(1 + 4 * run.size + 2 * self.live, tables.JOURNAL)
        journal[0], slots = (0, 0), int(self._used["slots"])
        self.merge(run, max_size, journal)
        elements = int(self._used["elements"])
        if elements > len(_workspace.sums):
            _workspace.sums = np.zeros(int(elements * GROWTH), np.int64)
        most = min(elements, 2 * MAX_SLOTS * int(journal[0]["clause"]))
        keys, counts = np.empty(most, np.uint64), np.empty(most, np.int64)
        size = sum_journal(self.tables, journal, _workspace.sums, keys, counts)
        names = self._slot_names(slots) if self._used["slots"] > slots else []
        return ElementChanges(keys[:size], counts[:size], names)

    def rank(self, thresholds: Thresholds) -> Rows:
        """Run jump-and-stay where it is due, and return what changed in the list."""
        rules = rules_of(thresholds)
        if self._used["has_fallen"]:
            is_involved = np.zeros(self._used["elements"], np.bool_)
            find_tops(self.tables, is_involved, np.zeros(self.size, np.int64))
            queue_neighbours(self.tables, rules, is_involved)
        if self._thresholds not in (None, thresholds):
            self._fit_queue()
            forget_steps(self.tables)
        self._thresholds = thresholds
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

    def _add(self, origins: Table, contents: bytes, max_size: int, journal: Table) -> None:
        data, row, at = np.frombuffer(contents, np.uint8), 0, 0
        is_sampled = len(origins) >= max(LEAST_SAMPLED, SAMPLE_PARTS * self.live)
        sample = origins[: len(origins) // SAMPLE_PARTS]
        for some in (sample, origins) if is_sampled else (origins,):
            if 0 < self.live < 2 * (len(some) - row):
                self._reserve(int(np.count_nonzero(some[row:, tables.COUNT])))
            self._fit_queue()
            row, at = merge(self.tables, some, data, row, at, self._cube(), journal)
            while row < len(some) and self.size <= max_size:
                self._make_room(len(data) - at)
                row, at = merge(self.tables, some, data, row, at, self._cube(), journal)
            if self.size > max_size:
                raise TooLargeError

    def _withdraw(self, pieces: Table, journal: Table) -> None:
        mark_leaving(self.tables, pieces)
        clause = 0
        while (clause := find_heirs(self.tables, clause, self._cube(), journal)) != NONE:
            self._make_room(0)
        remove_leaving(self.tables, self._cube(), journal)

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

    def _slot_names(self, first: int) -> list[str]:
        most = min(self._used["text"], (self._used["slots"] - first) * MAX_CLAUSE_BYTES)
        room = np.empty(most + ARRAY_HEADER, np.uint8)
        return _decode_names(room[: write_slot_names(self.tables, first, room)].data)

    def _reserve(self, clauses: int) -> None:
        """One large step is cheaper than many. The new clauses are taken to be like the others."""
        share = 1 + clauses / self.live
        for name, (_, most) in islice(STORED.items(), 1, None):
            rows = self._used[HASH_TABLES.get(name, name)]
            rows /= TRIMMED_LOAD if name in HASH_TABLES else 1
            needed = int(min(rows * share, rows + most * clauses, MAX_ROWS))
            if needed > len(getattr(self.tables, name)):
                self._resize(name, needed)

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
        self.tables, self._is_trim = self.tables._replace(**grown), False
        if name == "edges":
            copy_edges(old, self.tables)
        elif name == "element_index":
            index_elements(self.tables)
        elif name == "mark_index":
            index_marks(self.tables)


class Clauses(Lattice):
    """A lattice's clauses without its vertices: a fifth of the size, and quick to extend."""

    LEFT_OUT = ("vertices", "edges", "watches")

    def _cube(self) -> Table:
        return _workspace.cube[:0]


@lru_cache(maxsize=8)
def rules_of(thresholds: Thresholds) -> Rules:
    stay, jump, min_frequency, max_length = msgspec.structs.astuple(thresholds)
    return Rules(float(stay), float(jump), min_frequency, max_length)
