"""The files that format 1 read. Each is known by digests of its text up to each commit."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec import Struct

from verblattice.consumers.resuming import Digest, Unread, digest_of, opening_of
from verblattice.records.file_progress import Checkpoint

LIKENESS = 8192
"""Two files that share this many first characters are versions of one file."""
VERB_LIKENESS = 256
"""Two one-verb files that are shorter than this may be equal by chance."""


class OldFile(Struct):
    path: str
    opening: int
    """The digest of its first record."""
    verb: str | None
    likeness: int | None = None
    """The digest of its first `LIKENESS` characters."""
    checkpoints: list[Checkpoint] = []


class Overlap(NamedTuple):
    """What a text shares with those files."""

    length: int = 0
    """So many of its first characters were counted then."""
    verb: str | None = None
    """Under which verb, if it is a one-verb file."""
    resembles: str | None = None
    """The path of one that the text after those is a version of."""


def decode_old_files(notes: Iterable[bytes]) -> list[OldFile]:
    return [msgspec.msgpack.decode(note, type=OldFile) for note in notes]


class OldFiles:
    def __init__(self, notes: Iterable[bytes]) -> None:
        self._by_opening: dict[int, list[OldFile]] = defaultdict(list)
        for file in decode_old_files(notes):
            self._by_opening[file.opening].append(file)

    def __bool__(self) -> bool:
        return bool(self._by_opening)

    def overlap(
        self, text: Unread, path: str, role: str, verb: str | None, is_named: bool
    ) -> Overlap:
        """The text may be several of them, joined. `is_named` says that the user gave the verb."""
        found = Overlap()
        while block := text.peek():
            space = len(block.text) - len(block.text.lstrip()) if found.length else 0
            start = block.text[space : space + LIKENESS]
            alike = [
                file
                for file in self._by_opening.get(opening_of(role + block.text, text.layout), ())
                if file.verb == verb
                or (not is_named and file.checkpoints[-1].length >= VERB_LIKENESS)
            ]
            if space:
                text.take(space)
            digest, shared, open_to = Digest(), None, alike
            for length in sorted({point.length for file in alike for point in file.checkpoints}):
                if not (points := _at(length, open_to)):
                    continue
                same = [file for file, point in points if text.reaches(point, digest)]
                shared = (same[0], length) if same else shared
                open_to = [f for f in open_to if f in same or not _at(length, [f])]
            if shared:
                found = Overlap(found.length + space + shared[1], shared[0].verb)
            if shared and shared[1] == shared[0].checkpoints[-1].length:
                if digest.length == shared[1]:
                    continue
                break
            if not shared or digest.length > shared[1]:
                for file in alike:
                    if file.path == path + role or file.likeness == digest_of(start):
                        return found._replace(resembles=file.path)
            break
        return found


def _at(length: int, files: list[OldFile]) -> list[tuple[OldFile, Checkpoint]]:
    return [(file, point) for file in files for point in file.checkpoints if point.length == length]
