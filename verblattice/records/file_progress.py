"""What is remembered of the files that were read. A store keeps it, and so does Kafka."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from verblattice.records.document import Description, Listing, Withdrawal, source_key


class Book(IntEnum):
    """A table of notes. Its number is that of its partition in the bookkeeping topic."""

    FORMAT_1_FILES = 2
    FILES = 5
    PRINTS = 6
    REFUSALS = 7


class Note(Struct, array_like=True):
    book: Book
    key: Annotated[bytes, Meta(min_length=1, max_length=100)]
    value: bytes | None
    """None deletes it."""


class Checkpoint(Struct, frozen=True, array_like=True):
    """A text from its start up to some point."""

    length: int = 0
    digest: int = 0


class FileProgress(Struct):
    """One version of a file. Growing keeps the version, and a correction begins another."""

    name: str
    """What its documents' ids start with: its path, and `@2` for the second file to lie there."""
    path: str
    generation: int
    day: str
    """The date of documents that have none of their own."""
    description: Description
    losses: int
    """How often Kafka had lost input when it was begun."""
    verb: str | None = None
    """That of a one-verb file."""
    anyway: bool = False
    opening: int = 0
    """The digest of its first record."""
    likeness: int | None = None
    """The digest of its first few hundred characters, if it has so many."""
    read: Checkpoint = Checkpoint()
    records: int = 0
    has_places: bool = False
    """Whether it holds clause records or aligned pairs, whose runs other files may repeat."""
    replaces: bool = False
    """Whether an earlier version is yet to be withdrawn, which it is when this one is read."""
    rests_on_format_1: bool = False
    """Whether its start was passed over, as format 1 had counted that."""

    def key(self) -> bytes:
        return source_key(self.name)

    def prints_key(self) -> bytes:
        return self.key() + self.generation.to_bytes(8)


class Prints(Struct, array_like=True):
    """Of some records of a file in a row: enough to know them again, and no text."""

    digests: bytes
    """32 bits for each record."""
    places: list[tuple[int, int]]
    """Runs of their `Intake.places`, each as its first and its length."""


class Archive(Protocol):
    """A corpus's memory of its files and documents, whether a store or Kafka keeps it."""

    @property
    def losses(self) -> int:
        """How often input has been lost on its way. What was sent before that is in doubt."""

    def notes(self, book: Book, prefix: bytes = b"") -> Mapping[bytes, bytes]:
        """Those whose keys start so, in the order of their keys."""

    def withdrawals(self, source: bytes) -> list[Withdrawal]:
        """Those that name a source, or something in it."""

    def listings(self) -> list[Listing]: ...

    def amend(self, notes: list[Note], withdrawals: list[Withdrawal]) -> None:
        """At once, and together."""
