"""The element index: from a slot, or a filler in a slot, to how often each verb has it.

Each commit of the worker adds a *run* to its shard: rows of an element's digest, a verb and a
change in their count, in the order of the digests. An answer is the sum over the runs. Runs of
like size are merged, so that there are few. It is true for each verb's last ranking.
"""

import struct
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verblattice.records.element_counts import ElementChanges
from verblattice.store.tables import Cursors, delete_under, each_under

PAGE_ROWS = 2**14
MERGED_RUNS = 8
"""So many runs of one size become one of the next."""
MERGED_ROWS = 2**18
"""About how many a merge has in memory."""

Column = NDArray[Any]

# A shard's own key has its list of runs. After a run's key come its names, and then its pages,
# each under its last digest.
_RUN = struct.Struct(">BI")
_WIDTHS = struct.Struct("BB")


class Rows(NamedTuple):
    keys: Column
    verbs: Column
    """Places in the run's names."""
    counts: Column

    def at(self, places: Column | slice) -> "Rows":
        return Rows(self.keys[places], self.verbs[places], self.counts[places])

    @classmethod
    def joined(cls, parts: list["Rows"]) -> "Rows":
        nothing = cls(np.empty(0, np.uint64), np.empty(0, np.int32), np.empty(0, np.int64))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


class Names(Struct, array_like=True):
    verbs: list[str]
    slots: list[str]


class Run(Struct, array_like=True):
    number: int
    rows: int

    def tier(self) -> int:
        return self.rows.bit_length() // (MERGED_RUNS.bit_length() - 1)


def runs(cursors: Cursors, shard: int) -> list[Run]:
    return msgspec.msgpack.decode(cursors.elements.get(bytes((shard,))) or b"\x90", type=list[Run])


def names(cursors: Cursors, shard: int, run: Run) -> Names:
    return msgspec.msgpack.decode(cursors.elements.get(_RUN.pack(shard, run.number)), type=Names)


def slots(cursors: Cursors, shard: int, run: Run) -> list[str]:
    packed = cursors.elements.get(_RUN.pack(shard, run.number))
    return msgspec.msgpack.decode(packed, type=tuple[msgspec.Raw, list[str]])[1]


def add(cursors: Cursors, shard: int, changes: dict[str, ElementChanges]) -> None:
    """Each verb's."""
    sizes = [len(one.keys) for one in changes.values()]
    if not sum(sizes):
        return
    keys, counts, its_slots = zip(*changes.values(), strict=True)
    verbs = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    rows, held = Rows(np.concatenate(keys), verbs, np.concatenate(counts)), runs(cursors, shard)
    its_names = Names(list(changes), sorted(set[str]().union(*its_slots)))
    _add_run(cursors, shard, held, its_names, iter([rows.at(rows.keys.argsort())]))
    while alike := _due_for_merging(held):
        _merge(cursors, shard, held, alike)
    cursors.elements.put(bytes((shard,)), msgspec.msgpack.encode(held))


def look_up(cursors: Cursors, shard: int, run: Run, keys: Column) -> Rows:
    """The rows that have these digests, which are in order."""
    prefix, done, found = _RUN.pack(shard, run.number), 0, []
    while done < len(keys) and cursors.elements.set_range(prefix + int(keys[done]).to_bytes(8)):
        if cursors.elements.key()[: _RUN.size] != prefix:
            break
        page = _read_page(cursors.elements.value())
        wanted = keys[done : keys.searchsorted(page.keys[-1], "right")]
        done += len(wanted)
        firsts = page.keys.searchsorted(wanted)
        if (page.keys[firsts] == wanted).any():
            sizes = page.keys.searchsorted(wanted, "right") - firsts
            offsets = (firsts - sizes.cumsum() + sizes).repeat(sizes)
            found.append(page.at(offsets + np.arange(len(offsets))))
    return Rows.joined(found)


def pages(cursors: Cursors, shard: int, run: Run) -> Iterator[Rows]:
    """They are views, good until the next write."""
    found = each_under(cursors.elements, _RUN.pack(shard, run.number))
    return (_read_page(page) for key, page in found if len(key) > _RUN.size)


def summed(rows: Rows) -> Rows:
    """With one row for each digest and verb, in order, and none whose count is 0."""
    rows = rows.at(rows.keys.argsort())
    ranks = np.cumsum(np.diff(rows.keys, prepend=rows.keys[:1]) != 0) << 32 | rows.verbs
    order = ranks.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(ranks[order], prepend=-1))
    counts = np.add.reduceat(rows.counts[order], firsts) if len(firsts) else rows.counts
    return rows.at(order[firsts])._replace(counts=counts).at(np.flatnonzero(counts))


def _due_for_merging(held: list[Run]) -> list[Run]:
    tiers = (list(alike) for _, alike in groupby(sorted(held, key=Run.tier), Run.tier))
    return next((alike for alike in tiers if len(alike) >= MERGED_RUNS), [])


def _merge(cursors: Cursors, shard: int, held: list[Run], alike: list[Run]) -> None:
    """One range of digests at a time."""
    numbers: dict[str, int] = {}
    all_slots, renumberings = set[str](), []
    for run in alike:
        own = names(cursors, shard, run)
        all_slots.update(own.slots)
        renumberings.append(np.array([numbers.setdefault(v, len(numbers)) for v in own.verbs]))
    steps = sum(run.rows for run in alike) // MERGED_ROWS + 1

    def merged() -> Iterator[Rows]:
        for low, high in pairwise(2**64 * step // steps for step in range(steps + 1)):
            parts = [
                part._replace(verbs=renumbering[part.verbs])
                for run, renumbering in zip(alike, renumberings, strict=True)
                for part in _between(cursors, _RUN.pack(shard, run.number), low, high - 1)
            ]
            yield summed(Rows.joined(parts))

    _add_run(cursors, shard, held, Names(list(numbers), sorted(all_slots)), merged())
    for run in alike:
        held.remove(run)
        delete_under(cursors.elements, _RUN.pack(shard, run.number))


def _between(cursors: Cursors, prefix: bytes, low: int, high: int) -> Iterator[Rows]:
    first, last = np.uint64(low), np.uint64(high)
    for key, packed in (
        cursors.elements if cursors.elements.set_range(prefix + low.to_bytes(8)) else ()
    ):
        if key[: _RUN.size] != prefix or (page := _read_page(packed)).keys[0] > last:
            return
        yield page.at(slice(page.keys.searchsorted(first), page.keys.searchsorted(last, "right")))


def _add_run(
    cursors: Cursors, shard: int, held: list[Run], its_names: Names, parts: Iterator[Rows]
) -> None:
    held.append(run := Run(held[-1].number + 1 if held else 0, 0))
    cursors.elements.put(prefix := _RUN.pack(shard, run.number), msgspec.msgpack.encode(its_names))
    for rows in parts:
        start, run.rows = 0, run.rows + len(rows.keys)
        while start < len(rows.keys):
            # All of one digest's rows are on one page.
            last = rows.keys[min(start + PAGE_ROWS, len(rows.keys)) - 1]
            page = rows.at(slice(start, start := int(rows.keys.searchsorted(last, "right"))))
            cursors.elements.put(prefix + int(last).to_bytes(8), _written_page(page))


def _written_page(page: Rows) -> bytes:
    """Its columns, each as narrow as will do, and then their widths."""
    verbs, counts = (
        column.astype(np.min_scalar_type(-int(np.abs(column).max()) - 1)) for column in page[1:]
    )
    columns = page.keys.tobytes(), verbs.tobytes(), counts.tobytes()
    return b"".join((*columns, _WIDTHS.pack(verbs.itemsize, counts.itemsize)))


def _read_page(packed: memoryview) -> Rows:
    verb_bytes, count_bytes = _WIDTHS.unpack(packed[-_WIDTHS.size :])
    size = (len(packed) - _WIDTHS.size) // (8 + verb_bytes + count_bytes)
    return Rows(
        np.frombuffer(packed, "<u8", size),
        np.frombuffer(packed, f"<i{verb_bytes}", size, 8 * size),
        np.frombuffer(packed, f"<i{count_bytes}", size, (8 + verb_bytes) * size),
    )
