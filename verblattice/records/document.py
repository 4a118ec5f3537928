"""Documents: the units in which a corpus is described, corrected and taken back.

A document's records are stored in *pieces*, each stamped with a *generation*: the time, in
nanoseconds, at which it was given. A *withdrawal* takes back the pieces that are older than itself,
even those that arrive after it. So shards agree, in whatever order they hear of the two.

Keys nest. A piece's key starts with its document's, and that with the key of its *source*: the
file, or the day of a topic. A withdrawal names any of the three.
"""

import re
import time
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from pathlib import Path
from unicodedata import normalize

import msgspec
import xxhash
from msgspec import Struct

from verblattice.errors import VerblatticeError

SOURCE_KEY, DOCUMENT_KEY, PIECE_KEY = 12, 20, 28
"""Their lengths, in bytes."""
FORMAT_1 = "format-1"
"""The id of the one document that holds all that was stored in format 1."""
DATE_NAMES = ("date", "dateCreated")

_DATE = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2})(?:[T ].*)?)?)?")


class Document(Struct, frozen=True, array_like=True):
    id: str
    """`SOURCE`, or `SOURCE#NAME` for one of several that a source holds."""
    file: str | None
    date: str
    meta: dict[str, str]
    since: int = 0
    """The generation at which this version began. The latest version's description holds. It is
    0 for the documents of a day, which only ever grow."""

    def key(self) -> bytes:
        return document_key(self.id)

    def is_named_by_user(self) -> bool:
        """Whether its id is a key of the `documents` topic, in which `#` means nothing."""
        return self.file is None and self.since > 0


class Withdrawal(Struct, frozen=True, array_like=True):
    key: bytes
    generation: int


class Listing(Struct, array_like=True):
    """What a catalogue knows of one document."""

    document: Document
    generation: int
    """That of its latest piece."""
    sentences: int = 0
    clauses: int = 0
    pieces: int = 0
    readings: dict[int, int] = {}
    """For each `Rules.digest`, how many of its pieces were read by those rules."""

    def record(self, has_counts: bool = True) -> "DocumentSummary":
        found = self.document
        counts = (self.sentences, self.clauses) if has_counts else (None, None)
        return DocumentSummary(found.id, found.file, found.date, found.meta, *counts)


class DocumentSummary(Struct):
    """A document as users get it. Its counts include what other documents hold too."""

    id: str
    file: str | None
    date: str
    meta: dict[str, str]
    sentences: int | None
    """Or aligned pairs. The counts are None where only Kafka was asked, and not a store."""
    clauses: int | None


class Description(Struct, frozen=True):
    """What a user says of some files, with `--date` and `--meta`."""

    date: str | None = None
    meta: dict[str, str] = {}

    @classmethod
    def requested(cls, when: object, meta: Mapping[str, object] | None) -> "Description":
        pairs = {as_text(key): as_text(value) for key, value in (meta or {}).items()}
        for given in (when, *map(pairs.get, DATE_NAMES)):
            if given is not None and not read_date(str(given)):
                raise VerblatticeError(date_advice(str(given)))
        return cls(None if when is None else read_date(str(when)), pairs)

    def is_empty(self) -> bool:
        return not (self.date or self.meta)

    def date_of(self, meta: Mapping[str, str]) -> str | None:
        """Of a document that describes itself so. None if it has no date that can be read."""
        written = (said[name] for said in (self.meta, meta) for name in DATE_NAMES if name in said)
        return self.date or next(filter(None, map(read_date, written)), None)


def absolute(name: str | Path) -> str:
    """The path by which a corpus knows a file."""
    return str(Path(name).resolve()).encode(errors="backslashreplace").decode()


def source_key(source: str) -> bytes:
    return xxhash.xxh3_128_digest(source.encode())[:SOURCE_KEY]


def document_key(document_id: str) -> bytes:
    source, mark, name = document_id.partition("#")
    return source_key(source) + xxhash.xxh3_64_digest((mark + name).encode())


def enclosing_keys(key: bytes) -> list[bytes]:
    """Each key by which a withdrawal can reach this document or piece."""
    return [key[:length] for length in (SOURCE_KEY, DOCUMENT_KEY, PIECE_KEY) if length <= len(key)]


def next_generation(earlier: Iterable[int] = ()) -> int:
    """Now, or just after the earlier ones if some clock has run ahead of ours."""
    return max(time.time_ns(), max(earlier, default=0) + 1)


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def read_date(text: str) -> str | None:
    """`2024`, `2024-03` or `2024-03-07`, as exact as it was given. The year must come first."""
    if not (match := _DATE.fullmatch(text.strip())):
        return None
    year, month, day = match.groups()
    try:
        whole = date(int(year), int(month or 1), int(day or 1)).isoformat()
    except ValueError:
        return None
    return whole[: 10 if day else 7 if month else 4]


def date_advice(text: str) -> str:
    return f"cannot read the date {text[:40]!r}; write it as 2024-03-07, 2024-03 or 2024"


def as_text(value: object) -> str:
    """A name or a value of metadata, in the one form in which it is stored and compared."""
    if isinstance(value, bool | list | dict):
        value = msgspec.json.encode(value).decode()
    return normalize("NFC", str(value).encode(errors="replace").decode().strip())
