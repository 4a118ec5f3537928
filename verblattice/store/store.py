"""Opening a store, and its transactions."""

import fcntl
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import lmdb
import msgspec
from msgspec import Struct

from verblattice.errors import StoreError, VerblatticeError
from verblattice.records.profile import Profile
from verblattice.records.thresholds import Thresholds

FORMAT_VERSION = 1
DATA_FILE, LOCK_FILE = "data.mdb", "writer.lock"
# Address space only: the file grows as it fills.
MAP_SIZE = 2**42


class Cursors(NamedTuple):
    """One for each table. What they return is a view, good until the next write or the end."""

    meta: Any
    shards: Any
    heads: Any
    log: Any
    examples: Any
    snapshots: Any
    lists: Any
    files: Any
    postings: Any
    questions: Any


class About(Struct):
    identity: str
    profile: Profile = Profile()
    thresholds: Thresholds = Thresholds()
    ledger: str | None = None
    """The id of the Kafka topic that feeds this store, if one does."""


class Store:
    """One corpus in one LMDB environment. It has one writer at a time, and any readers."""

    def __init__(self, path: str | Path, *, write: bool = False) -> None:
        self.path, self._is_writer = Path(path), write
        with ExitStack() as resources, self._explained():
            is_copy = not (self.path / LOCK_FILE).exists()
            if write:
                resources.enter_context(self._lock())
            elif not (self.path / DATA_FILE).is_file():
                raise VerblatticeError(f"there is no store at {self.path}")
            self._environment = resources.enter_context(
                lmdb.open(
                    str(self.path),
                    map_size=MAP_SIZE,
                    max_dbs=len(Cursors._fields),
                    max_readers=512,
                    readonly=not write,
                    mode=0o644,
                    lib_version=0,
                )
            )
            if is_copy:
                self._check_length()
            if write and not self._environment.stat()["entries"]:
                self._create()
            self._check_version()
            self._tables = [
                self._environment.open_db(name.encode(), create=False) for name in Cursors._fields
            ]
            with self.reading() as cursors:
                self.about = msgspec.msgpack.decode(cursors.meta.get(b"about"), type=About)
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @contextmanager
    def reading(self) -> Iterator[Cursors]:
        """One consistent view. Keep it short: while it is open, freed pages are not reused."""
        with self._explained(), self._environment.begin(buffers=True) as transaction:
            yield Cursors._make(map(transaction.cursor, self._tables))

    @contextmanager
    def writing(self) -> Iterator[Cursors]:
        """All of it is on disk when the block ends, or none of it."""
        with self._explained():
            self._environment.reader_check()
            with self._environment.begin(write=True, buffers=True) as transaction:
                yield Cursors._make(map(transaction.cursor, self._tables))

    def amend(self, **changes: Any) -> None:
        about = msgspec.structs.replace(self.about, **changes)
        if about != self.about:
            with self.writing() as cursors:
                cursors.meta.put(b"about", msgspec.msgpack.encode(about))
            self.about = about

    def release_pages(self) -> None:
        """Map the file anew, or all that was ever read would count as this process's memory."""
        self._environment.set_mapsize(MAP_SIZE)

    def is_blank(self) -> bool:
        with self.reading() as cursors:
            return not cursors.shards.first()

    def copy_to(self, folder: str) -> None:
        """One consistent state, without the free pages."""
        with self._explained():
            self._environment.copy(folder, compact=True)

    def size(self) -> int:
        return (self.path / DATA_FILE).stat().st_size

    @contextmanager
    def _lock(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / LOCK_FILE).open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise VerblatticeError(
                    f"the store {self.path} is locked: another run or ingest is writing to it"
                ) from None
            yield

    def _create(self) -> None:
        with self._environment.begin(write=True) as transaction:
            for name in Cursors._fields:
                self._environment.open_db(name.encode(), transaction)
            meta = self._environment.open_db(b"meta", transaction)
            transaction.put(b"version", str(FORMAT_VERSION).encode(), db=meta)
            transaction.put(b"about", msgspec.msgpack.encode(About(uuid.uuid4().hex)), db=meta)

    def _check_length(self) -> None:
        """Reading past the end would be a bus error. (A live store may end in unwritten pages.)"""
        pages = self._environment.info()["last_pgno"] + 1
        if self.size() < pages * self._environment.stat()["psize"]:
            raise VerblatticeError(f"{self.path / DATA_FILE} is cut short")

    def _check_version(self) -> None:
        try:
            meta = self._environment.open_db(b"meta", create=False)
        except lmdb.NotFoundError:
            raise VerblatticeError(f"{self.path} is not a verblattice store") from None
        with self._environment.begin() as transaction:
            version = (transaction.get(b"version", db=meta) or b"unknown").decode(errors="replace")
        if version != str(FORMAT_VERSION):
            raise VerblatticeError(
                f"the store {self.path} has format version {version}, and this release reads "
                f"version {FORMAT_VERSION}; use the release that wrote it, or a later one"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except lmdb.Error as error:
            remedy = ". If its disk is full, free some space and start again; nothing is lost"
            is_writing = self._is_writer and not isinstance(error, lmdb.InvalidError)
            raise StoreError(
                f"cannot use the store {self.path}: {error}{remedy * is_writing}"
            ) from error
