"""Going on with a text from where an earlier reading stopped."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import xxhash

from verblattice.formats.text import Block, Layout
from verblattice.records.file_progress import Checkpoint


class Digest:
    """Of a text so far."""

    def __init__(self) -> None:
        self.length = 0
        self._hash = xxhash.xxh3_64()

    def update(self, text: str) -> None:
        self._hash.update(text.encode(errors="surrogatepass"))
        self.length += len(text)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.length, self._hash.intdigest())


def digest_of(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode(errors="surrogatepass"))


def opening_of(text: str, layout: Layout) -> int:
    """The digest of a text's first record."""
    return digest_of(layout.separator.split(text.lstrip(), maxsplit=1)[0].rstrip())


class Unread:
    """The blocks of a text that are still to come."""

    def __init__(self, blocks: Iterable[Block], layout: Layout) -> None:
        self.layout, self._blocks = layout, iter(blocks)
        self._next: list[Block] = []

    def __iter__(self) -> Iterator[Block]:
        return chain(self._next, self._blocks)

    def peek(self) -> Block | None:
        self._next = self._next or list(islice(self._blocks, 1))
        return self._next[0] if self._next else None

    def take(self, most: int) -> str:
        """Some of the next characters, or none at the end."""
        if not (block := self.peek()):
            return ""
        taken, rest = block.split(most)
        self._next = [rest] if rest.text else []
        return taken.text

    def reaches(self, checkpoint: Checkpoint, digest: Digest) -> bool:
        """Pass over the text up to there. True if it is the same, and a record ends with it."""
        while digest.length < checkpoint.length and (
            text := self.take(checkpoint.length - digest.length)
        ):
            digest.update(text)
        if digest.checkpoint() != checkpoint:
            return False
        following = self.peek() if self._next else None  # A block ends where a record does.
        if not following or following.overlong or not checkpoint.length:
            return True
        return self.layout.separator.match(following.text.lstrip(" \t")) is not None
