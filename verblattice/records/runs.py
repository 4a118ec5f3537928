"""Runs of logged records, with their origins as columns."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import msgpack
import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verblattice.records.origins import (
    ALWAYS,
    FIELD_TYPES,
    NO_MARK,
    ORIGIN,
    READY_MADE,
    SMALL_DIGEST,
    Origin,
)
from verblattice.records.rows import as_array

_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode

Origins = NDArray[Any]
ORIGINS = np.dtype(
    [(name, "<" + kind) for name, kind in zip(Origin._fields, FIELD_TYPES, strict=True)]
)


def read_origins(packed: bytes | bytearray | memoryview) -> Origins:
    return np.frombuffer(packed, ORIGINS)


class Run(Struct, frozen=True, gc=False):
    """Some records in the order of their log."""

    origins: bytes = b""
    contents: bytes = b""

    @classmethod
    def joined(cls, runs: Iterable["Run"]) -> "Run":
        parts = list(runs)
        return cls(
            b"".join([run.origins for run in parts]), b"".join([run.contents for run in parts])
        )

    @property
    def size(self) -> int:
        return len(self.origins) // ORIGIN.size

    def rows(self) -> Origins:
        return read_origins(self.origins)

    def has_withdrawals(self) -> bool:
        return bool(np.count_nonzero(self.rows()["count"]) < self.size)

    def each_content(self) -> Iterator[bytes]:
        reader, start = msgpack.Unpacker(io.BytesIO(self.contents), max_buffer_size=0), 0
        for _ in range(self.size):
            reader.skip()
            yield bytes(self.contents[start : (start := reader.tell())])

    def all_contents(self) -> list[msgspec.Raw]:
        """Quicker than `each_content`, and it raises unless they fill the run exactly."""
        return _split(as_array(self.size, self.contents))

    def cut(self, start: int, stop: int) -> "Run":
        origins = self.origins[start * ORIGIN.size : stop * ORIGIN.size]
        return Run(origins, b"".join(islice(self.each_content(), start, stop)))

    def within(self, wanted: NDArray[np.bool_]) -> "Run":
        """A whole log, as if all but the pieces with these numbers had been withdrawn."""
        rows = self.rows().copy()
        rows["count"][~wanted[rows["piece"]]] = 0
        return Run(rows.tobytes(), self.contents)

    def only(self, wanted: NDArray[np.bool_]) -> "Run":
        contents = (c for c, kept in zip(self.each_content(), wanted.tolist(), strict=True) if kept)
        return Run(self.rows()[wanted].tobytes(), b"".join(contents))


NO_RECORDS = Run()


def withdrawn_pieces(rows: Origins) -> NDArray[np.int32]:
    """In order."""
    return np.unique(rows["piece"][rows["count"] == 0])


def are_live(rows: Origins) -> NDArray[np.bool_]:
    """Which records these rows do not withdraw. A piece that is withdrawn never comes back."""
    return ~np.isin(rows["piece"], withdrawn_pieces(rows))


def are_counted(rows: Origins) -> NDArray[np.bool_]:
    """Which records of a whole log count. The lattice keeps the same answer up to date."""
    counted = are_live(rows)
    marked = np.flatnonzero(counted & (rows["mark"] != NO_MARK))
    ordered = np.sort(rows["mark"][marked])
    if not (repeated := ordered[1:][ordered[1:] == ordered[:-1]]).size:
        return counted
    marked = marked[np.isin(rows["mark"][marked], repeated)]
    order = marked[np.lexsort([rows[name][marked] for name in ("citation", "analysis", "mark")])]
    marks = rows["mark"][order]
    beaten = order[1:][marks[1:] == marks[:-1]]
    counted[beaten] = rows["analysis"][beaten] == ALWAYS
    return counted


def with_places(origins: bytes, places: NDArray[np.uint64], of_pairs: bool) -> bytes:
    """Origins that were made with the places 1, 2, 3 and so on, given their real ones."""
    rows = read_origins(origins).copy()
    is_ready_made = rows["analysis"] == READY_MADE
    provisional = rows["mark"][is_ready_made] % 2**32
    rows["mark"][is_ready_made] += places[provisional - 1] - provisional
    if of_pairs:
        rows["citation"] = places[rows["citation"] - 1] & SMALL_DIGEST
    return rows.tobytes()
