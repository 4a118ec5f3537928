"""Long runs of records that one file shares with another.

Equal clause records are real repeats, so one alone proves nothing, but a long run of them does.
Each record of a file has a *place*, a number of its own. In such a run it takes the place of the
record that it repeats, and so counts once, for as long as either file is in the corpus.

As in rsync, stored files are indexed at every `WINDOW`th record, and a new one is looked up at all.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

from verblattice.records.file_progress import Archive, Book, FileProgress, Note, Prints

Digests = NDArray[np.uint32]
Places = NDArray[np.uint64]

WINDOW, LONG_RUN = 16, 32
SHORT_RUN = 3
"""So many records in a row put two files back in step, after a line was mended or dropped."""
NEARLY_ALL = 0.8
"""A file too small for a long run is known by this share of its records, from its first on."""
MOST_ALIKE = 64
"""Of the files that start with the same record, only so many of the latest are tried."""


class Stored(NamedTuple):
    file: FileProgress
    digests: Digests
    places: Places


class Source(NamedTuple):
    name: str
    path: str


class Stretch(NamedTuple):
    """Records that are equal, one for one."""

    at: int
    stored_at: int
    length: int


def read_prints(archive: Archive, file: FileProgress) -> Stored:
    notes = archive.notes(Book.PRINTS, file.prints_key()).values()
    parts = [msgspec.msgpack.decode(note, type=Prints) for note in notes]
    digests = np.frombuffer(b"".join(part.digests for part in parts), "<u4")
    runs = [np.arange(first, first + n, dtype=np.uint64) for p in parts for first, n in p.places]
    return Stored(file, digests, np.concatenate([np.empty(0, np.uint64), *runs]))


def prints_note(file: FileProgress, digests: Digests, places: Places | None) -> Note:
    """For the records that come after those that the file has so far."""
    runs: Iterable[tuple[int, int]] = ()
    if places is not None:
        starts = np.flatnonzero(np.diff(places, prepend=places[:1]) != 1)
        lengths = np.diff(starts, append=len(places))
        runs = zip(places[starts].tolist(), lengths.tolist(), strict=True)
    packed = msgspec.msgpack.encode(Prints(digests.astype("<u4").tobytes(), list(runs)))
    return Note(Book.PRINTS, file.prints_key() + file.records.to_bytes(8), packed)


def share_kept(old: Digests, new: Digests, is_ready_made: bool) -> float:
    """How much of one file another holds. Clause records recur by chance, so those go in runs."""
    width = 1
    while is_ready_made and width < WINDOW and 2 * width <= len(old):
        if len(np.unique(_windows(old, width))) >= 0.95 * (len(old) - width + 1):
            break
        width *= 2
    wanted = np.unique(_windows(old, width))
    return float(np.isin(wanted, _windows(new, width)).mean()) if len(wanted) else 1


class Index:
    """Of the files that a corpus holds. It takes 1.5 bytes a record."""

    def __init__(self, archive: Archive) -> None:
        self.stored = lru_cache(maxsize=8)(self._stored)
        self._archive = archive
        self._files: list[FileProgress] = []
        self._numbers: dict[str, int] = {}
        self._by_first: dict[int, list[int]] = defaultdict(list)
        self._windows = np.empty(0, np.uint64)
        self._owners = self._positions = np.empty(0, np.int64)

    def learn(self, files: Iterable[FileProgress]) -> None:
        """Each takes the place of any earlier file of its name."""
        windows, owners, positions = [self._windows], [self._owners], [self._positions]
        for file in files:
            number = self._numbers[file.name] = len(self._files)
            self._files.append(file)
            digests = self.stored(number).digests
            if len(digests):
                self._by_first[int(digests[0])].append(number)
            rows = digests[: len(digests) // WINDOW * WINDOW].reshape(-1, WINDOW)
            # A sorted file may have many of one clause in a row, and so may an unrelated one.
            varied = np.flatnonzero((rows[:, 1:] != rows[:, :-1]).sum(axis=1) >= WINDOW // 2)
            windows.append(_windows(rows[varied].ravel(), WINDOW)[::WINDOW])
            owners.append(np.full(len(varied), number))
            positions.append(varied * WINDOW)
        all_windows, all_owners = np.concatenate(windows), np.concatenate(owners)
        kept = np.flatnonzero(np.isin(all_owners, list(self._numbers.values())))
        kept = kept[all_windows[kept].argsort(kind="stable")]
        self._windows, self._owners = all_windows[kept], all_owners[kept]
        self._positions = np.concatenate(positions)[kept]

    def starting_with(self, digest: int, own: FileProgress) -> Iterator[Stored]:
        for number in self._by_first.get(digest, [])[: -MOST_ALIKE - 1 : -1]:
            if self._numbers[self._files[number].name] == number and number != self._own(own):
                yield self.stored(number)

    def hits(self, digests: Digests, own: FileProgress) -> NDArray[np.int64]:
        """Rows of: a window's position here, the number of a file that has it, and where."""
        if not len(self._windows):
            return np.empty((0, 3), np.int64)
        windows = _windows(digests, WINDOW)
        found = self._windows.searchsorted(windows).clip(max=len(self._windows) - 1)
        found = (found + (self._owners[found] == self._own(own))).clip(max=len(self._windows) - 1)
        (at,) = np.nonzero(
            (self._windows[found] == windows) & (self._owners[found] != self._own(own))
        )
        return np.column_stack((at, self._owners[found[at]], self._positions[found[at]]))

    def _own(self, file: FileProgress) -> int:
        """A growing file is in the index, but what it repeats of itself is real."""
        number = self._numbers.get(file.name, -1)
        return number if number >= 0 and self._files[number].generation == file.generation else -1

    def _stored(self, number: int) -> Stored:
        return read_prints(self._archive, self._files[number])


class Placer:
    """Gives the records of one file their places, task by task."""

    def __init__(self, file: FileProgress, index: Index | None, earlier: Digests) -> None:
        """Without an index, no record is taken for a repeat. `earlier` are the file's so far."""
        self._file, self._index = file, index
        seed = f"{file.name} {file.generation}".encode()
        self._next = (xxhash.xxh3_64_intdigest(seed) >> 2) + 1 + file.records
        self._behind, self._placed = earlier[-2 * LONG_RUN :], file.records
        self._going_on: tuple[Stored, Stretch] | None = None
        """The last stretch in the task before, with `at` counted from that task's end."""

    def places(self, digests: Digests, ahead: Digests) -> tuple[Places, Counter[Source]]:
        """Also returns how many repeat each other file. `ahead` are the next task's, if any."""
        start, end = len(self._behind), len(self._behind) + len(digests)
        places = np.arange(self._next, self._next + len(digests), dtype=np.uint64)
        seen, repeated = np.concatenate((self._behind, digests, ahead)), Counter[Source]()
        for stored, (at, stored_at, length) in self._stretches(seen, end) if self._index else ():
            first, last = max(at, start), min(at + length, end)
            if first < last:
                borrowed = stored.places[stored_at + first - at : stored_at + last - at]
                places[first - start : last - start] = borrowed
                repeated[Source(stored.file.name, stored.file.path)] += last - first
                self._going_on = stored, Stretch(last - end - 1, stored_at + last - at - 1, 1)
        if not repeated and len(digests):
            self._going_on = None
        self._behind = seen[:end][-2 * LONG_RUN :]
        self._next, self._placed = self._next + len(digests), self._placed + len(digests)
        return places, repeated

    def _stretches(self, seen: Digests, end: int) -> Iterator[tuple[Stored, Stretch]]:
        assert self._index
        hits, reached = self._index.hits(seen, self._file), 0
        found = self._continued(seen)
        if not found and self._placed == len(self._behind):
            found = self._from_a_start(seen, 0)
        while True:
            if found:
                stored, stretches = found
                yield from ((stored, stretch) for stretch in stretches)
                reached = stretches[-1].at + stretches[-1].length
            if reached >= end:
                return
            # Where one file ends, `cat` may have put the next.
            found = found and self._from_a_start(seen, reached)
            if not (found := found or self._next_long_run(seen, hits, reached)):
                return

    def _continued(self, seen: Digests) -> tuple[Stored, list[Stretch]] | None:
        if not self._going_on or (at := len(self._behind) + self._going_on[1].at) < 0:
            return None
        stored, last = self._going_on
        return stored, _in_step(seen, stored.digests, at, last.stored_at)

    def _from_a_start(self, seen: Digests, at: int) -> tuple[Stored, list[Stretch]] | None:
        """A copy of a stored file, or of its head, however short."""
        assert self._index
        best, most = None, 0
        for stored in (
            self._index.starting_with(int(seen[at]), self._file) if at < len(seen) else ()
        ):
            stretches = _in_step(seen, stored.digests, at, 0)
            shared, size = sum(stretch.length for stretch in stretches), len(stored.digests)
            if shared < SHORT_RUN:
                is_alike = not at and stored.file.opening == self._file.opening
                is_copy = is_alike and shared in (size, len(seen))
            else:
                is_copy = shared >= min(LONG_RUN, NEARLY_ALL * size) or shared == len(seen)
            if is_copy and shared > most:
                best, most = (stored, stretches), shared
        return best

    def _next_long_run(
        self, seen: Digests, hits: NDArray[np.int64], reached: int
    ) -> tuple[Stored, list[Stretch]] | None:
        assert self._index
        for at, number, stored_at in hits[hits[:, 0].searchsorted(reached) :]:
            stored = self._index.stored(int(number))
            before = seen[reached:at][::-1], stored.digests[:stored_at][::-1]
            stretches = [
                Stretch(at - back - length, stored_at - stored_back - length, length)
                for back, stored_back, length in reversed(_in_step(*before, 0, 0))
            ]
            stretches += _in_step(seen, stored.digests, at, stored_at)
            if sum(stretch.length for stretch in stretches) >= LONG_RUN:
                return stored, stretches
        return None


_SKIPS = sorted(product(range(SHORT_RUN + 1), repeat=2), key=sum)[1:]


def _in_step(new: Digests, old: Digests, at: int, stored_at: int) -> list[Stretch]:
    """From these two records on, for as long as the files agree but for a line here and there."""
    stretches = []
    while True:
        if length := _equal_length(new[at:], old[stored_at:]):
            stretches.append(Stretch(int(at), int(stored_at), length))
        at, stored_at = at + length, stored_at + length
        for skip, stored_skip in _SKIPS:
            ours, theirs = new[at + skip :][:SHORT_RUN], old[stored_at + stored_skip :][:SHORT_RUN]
            # Fewer will do only where both files end.
            if len(ours) and np.array_equal(ours, theirs):
                at, stored_at = at + skip, stored_at + stored_skip
                break
        else:
            return stretches


def _equal_length(first: Digests, second: Digests) -> int:
    size, done, step = min(len(first), len(second)), 0, 64
    while done < size:
        stop = min(done + step, size)
        if len(unequal := np.flatnonzero(first[done:stop] != second[done:stop])):
            return done + int(unequal[0])
        done, step = stop, 4 * step
    return size


def _windows(digests: Digests, width: int) -> NDArray[np.uint64]:
    """A digest of each `width` records in a row. That is a power of two."""
    windows, span = digests.astype(np.uint64), 1
    while span < width:
        mixed = windows[:-span] * np.uint64(0x9E3779B97F4A7C15)
        windows, span = (mixed ^ mixed >> np.uint64(29)) + windows[span:], 2 * span
    return windows
