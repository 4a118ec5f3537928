"""Files count once. A file is known by digests of its text, up to each commit."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import xxhash
from msgspec import Struct

from verblattice.errors import VerblatticeError
from verblattice.formats.text import Layout

KEPT_CHECKPOINTS = 64
LIKENESS = 8192
"""Two files that share this many first characters are taken for versions of one file."""
VERB_LIKENESS = 256
"""Two one-verb files that are shorter than this may be equal by chance."""


class Checkpoint(Struct, frozen=True, array_like=True):
    length: int
    digest: int


class Mark(Struct):
    path: str
    opening: int
    """The digest of its first record."""
    verb: str | None
    likeness: int | None = None
    """The digest of its first `LIKENESS` characters."""
    checkpoints: list[Checkpoint] = []

    def key(self) -> bytes:
        return xxhash.xxh3_128_digest(f"{self.verb}\0{self.path}".encode())

    def packed(self) -> bytes:
        return msgspec.msgpack.encode(self)


class Digest:
    """Of a text so far."""

    def __init__(self) -> None:
        self.length = 0
        self.likeness: int | None = None
        self._hash = xxhash.xxh3_64()

    def update(self, text: str) -> None:
        if 0 < (missing := LIKENESS - self.length) < len(text):
            self.update(text[:missing])
            text = text[missing:]
        self._hash.update(text.encode(errors="surrogatepass"))
        self.length += len(text)
        if self.length == LIKENESS:
            self.likeness = self._hash.intdigest()

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.length, self._hash.intdigest())


def opening_of(text: str, layout: Layout) -> int:
    digest = Digest()
    digest.update(layout.separator.split(text.lstrip(), maxsplit=1)[0].rstrip())
    return digest.checkpoint().digest


class Resumption(NamedTuple):
    mark: Mark
    """What the file's mark is, before anything more is read."""
    is_repeat: bool


class Marks:
    """All the files that a store, or a Kafka deployment, has been given."""

    def __init__(self, packed: Iterable[bytes] = ()) -> None:
        self._by_path: dict[str, dict[bytes, Mark]] = defaultdict(dict)
        self._by_opening: dict[int, dict[bytes, Mark]] = defaultdict(dict)
        self.learn(packed)

    def learn(self, packed: Iterable[bytes]) -> None:
        for mark in (msgspec.msgpack.decode(one, type=Mark) for one in packed):
            self._by_path[mark.path][mark.key()] = self._by_opening[mark.opening][mark.key()] = mark

    def resume(self, new: Mark, named: bool, pieces: Iterable[str], layout: Layout) -> Resumption:
        """Where to go on with a file, or a refusal if it cannot be told what in it is new.

        `named` says that the user gave the verb of a one-verb file, rather than its name.
        """
        own = [m for m in self._by_path[new.path].values() if not named or m.verb == new.verb]
        alike = [
            mark
            for mark in self._by_opening[new.opening].values()
            if mark.verb == new.verb or (not named and mark.checkpoints[-1].length >= VERB_LIKENESS)
        ]
        if not own and not alike:
            return Resumption(new, False)
        lengths = {checkpoint.length for mark in alike for checkpoint in mark.checkpoints}
        found, digest, end = _checkpoints_at(lengths, pieces, layout)
        best = new
        for mark in sorted(alike, key=lambda mark: mark not in own):
            shared = [checkpoint for checkpoint in mark.checkpoints if checkpoint in found]
            if shared and (best is new or shared[-1].length > best.checkpoints[-1].length):
                best = Mark(new.path, new.opening, mark.verb, None, shared)
        read = best.checkpoints[-1].length if best.checkpoints else 0
        best.likeness = digest.likeness if read >= LIKENESS else None
        if read == end:
            return Resumption(best, True)
        if any(mark.checkpoints[-1] in found for mark in own):
            return Resumption(best, False)
        if own:
            raise VerblatticeError(
                f"{new.path} has changed in the part already read, and counts cannot be taken "
                "back. If all of it is new, give it another name"
            )
        for mark in alike:
            is_version = mark.likeness is not None and mark.likeness == digest.likeness
            if is_version and mark.checkpoints[-1].length > read:
                raise VerblatticeError(
                    f"{new.path} starts like {mark.path}, which was read before, but is cut "
                    "short or has changed. To count it anyway, give it on standard input"
                )
        return Resumption(best, False)


def advanced(mark: Mark, digest: Digest) -> Mark:
    checkpoints = [*mark.checkpoints, digest.checkpoint()][-KEPT_CHECKPOINTS:]
    return msgspec.structs.replace(mark, likeness=digest.likeness, checkpoints=checkpoints)


def _checkpoints_at(
    lengths: set[int], pieces: Iterable[str], layout: Layout
) -> tuple[set[Checkpoint], Digest, int]:
    """The text's checkpoints at those lengths that end a record, and where its last record ends.

    Reading stops once there is more text than any of them holds.
    """
    found, digest, end = set(), Digest(), 0
    due = sorted(lengths, reverse=True)
    pieces = iter(pieces)
    piece = next(pieces, "")
    while piece and end <= max(LIKENESS, *lengths, 0):
        following = next(pieces, "")
        start = digest.length
        if content := len(piece.rstrip()):
            end = start + content
        while due and due[-1] <= start + len(piece):
            at = due.pop() - start
            digest.update(piece[digest.length - start : at])
            after = (piece[at : at + 200] + following[:200]).lstrip(" \t")
            if layout.separator.match(after) or not after.strip():
                found.add(digest.checkpoint())
        digest.update(piece[digest.length - start :])
        piece = following
    return found, digest, end
