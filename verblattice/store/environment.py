"""A store's files: LMDB's environment, its format version, and the writer's lock."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import lmdb

from verblattice.errors import StoreError, VerblatticeError
from verblattice.store import data_file, readers
from verblattice.store.data_file import CutShortError, ForeignFileError, Head
from verblattice.store.lending import Lender
from verblattice.store.mapping import map_size
from verblattice.store.tables import Cursors

FORMAT_VERSION = 2
DATA_FILE, READERS_FILE, LOCK_FILE = "data.mdb", "lock.mdb", "writer.lock"
RESTORE_ADVICE = "Restore a backup; or, with Kafka, move the store away and it is rebuilt"


class Environment:
    """An open data file, for one thread. Any user who can read the file can be a reader."""

    def __init__(self, path: Path, is_writer: bool, resources: ExitStack) -> None:
        self._is_writer, self._pins = is_writer, 0
        self._transactions: list[Any] = []
        self._confirmed: tuple[Head, int] | None = None
        self._file = resources.enter_context((path / DATA_FILE).open("rb", buffering=0))
        self._data = self._file.fileno()
        with self._announced() as head:
            self._mapped = map_size(head.size, 0, is_writer)
            # Closing any descriptor of the table drops LMDB's locks on it, so ours closes last.
            after_lmdb = resources.enter_context(ExitStack())
            self.lmdb: Any = resources.enter_context(
                lmdb.open(
                    str(path),
                    map_size=self._mapped,
                    max_dbs=len(Cursors._fields),
                    readonly=not is_writer,
                    lock=is_writer,
                    max_spare_txns=0,
                    mode=0o644,
                    lib_version=0,
                )
            )
        if is_writer:
            self._table = _descriptor(path / READERS_FILE, os.O_RDWR, after_lmdb)
        self.lender = Lender(self._data, self.lmdb.stat()["psize"]) if is_writer else None
        self.is_replaced = not os.path.samestat(os.fstat(self._data), (path / DATA_FILE).stat())
        """Whether `purge` came in between, so that LMDB may have another file than we do."""

    @contextmanager
    def reading(self) -> Iterator[Any]:
        """A transaction on the latest commit."""
        while True:
            with self._announced() as head:
                if not self._transactions:
                    self._fit_map(head)
                try:
                    transaction = self.lmdb.begin(buffers=True)
                except lmdb.MapResizedError:
                    if not self._transactions:
                        continue
                    # The map cannot move under an open transaction, so that one must serve.
                    yield self._transactions[-1]
                    return
                with self._entered(transaction):
                    # Without its table, LMDB may have copied a head that was being written.
                    if self._is_writer or data_file.read_head(self._data) == head:
                        yield transaction
                        return

    @contextmanager
    def writing(self) -> Iterator[Any]:
        with self._announced() as head, ExitStack() as stack:
            if not self._transactions:
                self._fit_map(head)
            self.lmdb.reader_check()  # LMDB's own tools use its table, and may have been killed.
            if (oldest := readers.oldest(self._data, head.commit)) < head.commit:
                stack.enter_context(readers.standing_in(self.lmdb, self._table, oldest))
            with self._entered(self.lmdb.begin(write=True, buffers=True)) as transaction:
                yield transaction

    def table(self, name: str) -> Any:
        """Call it outside any transaction. It raises `lmdb.NotFoundError`."""
        while True:
            with self._announced() as head, suppress(lmdb.MapResizedError):
                self._fit_map(head)
                return self.lmdb.open_db(name.encode(), create=False)

    def is_empty(self) -> bool:
        """Whether it has no tables."""
        with self.reading() as transaction:
            return not transaction.cursor().first()

    def remap(self) -> None:
        """It does nothing within a transaction, whose views lie in the map."""
        if not self._transactions:
            self.lmdb.set_mapsize(self._mapped)

    @contextmanager
    def _entered(self, transaction: Any) -> Iterator[Any]:
        self._transactions.append(transaction)
        try:
            with transaction:
                yield transaction
        finally:
            self._transactions.remove(transaction)

    @contextmanager
    def _announced(self) -> Iterator[Head]:
        self._pins += 1
        try:
            head, earlier = data_file.read_head(self._data), None
            # A commit is safe only if it was still the latest once it had been announced.
            while head != earlier:
                readers.announce(self._data, head.commit)
                head, earlier = data_file.read_head(self._data), head
            if (found := (head, os.fstat(self._data).st_size)) != self._confirmed:
                data_file.confirm_whole(self._data, *found)
                self._confirmed = found
            yield head
        finally:
            self._pins -= 1
            if not (self._pins or self._file.closed):
                readers.leave(self._data)

    def _fit_map(self, head: Head) -> None:
        if (size := map_size(head.size, self._mapped, self._is_writer)) != self._mapped:
            self.lmdb.set_mapsize(size)
            self._mapped = size


@contextmanager
def opened(path: Path, write: bool) -> Iterator[Environment]:
    """A writer must hold the lock. It makes the file, if there is none."""
    if not (path / DATA_FILE).is_file():
        if not write:
            raise no_store(path)
        with explained(path, write):
            _create(path)
    while True:
        with ExitStack() as resources:
            with explained(path, write):
                environment = Environment(path, write, resources)
            if not environment.is_replaced:
                yield environment
                return


def no_store(path: Path) -> VerblatticeError:
    return VerblatticeError(f"there is no store at {path}")


def format_version(environment: Environment, path: Path) -> int | None:
    """None if nothing was ever written. It raises unless this release can read the store."""
    with explained(path, is_writer=False):
        if environment.is_empty():
            return None
        try:
            meta = environment.table("meta")
        except lmdb.NotFoundError:
            raise ForeignFileError from None
        with environment.reading() as transaction:
            version = str(transaction.get(b"version", db=meta) or b"unknown", errors="replace")
    if version not in map(str, range(1, FORMAT_VERSION + 1)):
        raise VerblatticeError(
            f"the store {path} has format version {version}, and this release reads up to "
            f"version {FORMAT_VERSION}; use the release that wrote it, or a later one"
        )
    return int(version)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """For the store's one writer."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = (path / LOCK_FILE).open("a")
    except OSError as error:
        raise VerblatticeError(f"cannot write to the store {path}: {error.strerror}") from None
    with lock:
        _lock(lock, fcntl.LOCK_EX, path)
        yield


@contextmanager
def without_writer(path: Path) -> Iterator[None]:
    """For a reader of format 1, whose writer does not look for our readers' locks."""
    with ExitStack() as stack:
        with suppress(FileNotFoundError):
            _lock(stack.enter_context((path / LOCK_FILE).open()), fcntl.LOCK_SH, path)
        yield


def replace_data(source: Path, path: Path) -> None:
    """Move a closed store's data into place, in one step. Readers of the old data may finish."""
    old, new = (path / DATA_FILE).stat(), source / DATA_FILE
    with suppress(PermissionError):  # A group may be what lets others read it.
        os.chown(new, -1, old.st_gid)
    new.chmod(old.st_mode)
    (path / READERS_FILE).unlink(missing_ok=True)  # It belongs to the old data.
    new.rename(path / DATA_FILE)
    flush(path)


def flush(path: Path) -> None:
    with ExitStack() as resources:
        os.fsync(_descriptor(path, os.O_RDONLY, resources))


@contextmanager
def explained(path: Path, is_writer: bool) -> Iterator[None]:
    try:
        yield
    except CutShortError:
        raise StoreError(f"{path / DATA_FILE} is cut short. {RESTORE_ADVICE}") from None
    except ForeignFileError:
        raise StoreError(f"{path} is not a verblattice store") from None
    except (lmdb.MemoryError, lmdb.MapFullError) as error:
        raise StoreError(
            f"the store {path} does not fit in the memory that this process may address; "
            "raise the limit (ulimit -v). Nothing is lost"
        ) from error
    except lmdb.Error as error:
        fault = f"cannot use the store {path}: {error}"
        if is_writer and not isinstance(error, lmdb.InvalidError):
            fault += ". If its disk is full, free some space and start again; nothing is lost"
        raise StoreError(fault) from error


def _create(path: Path) -> None:
    """The file appears whole. So an empty one has been cut short, and is never taken for new."""
    partial = path / f".{DATA_FILE}.partial"
    partial.unlink(missing_ok=True)
    lmdb.open(str(partial), subdir=False, lock=False, mode=0o644, lib_version=0).close()
    flush(partial)
    partial.rename(path / DATA_FILE)
    flush(path)


def _lock(file: IO[str], kind: int, path: Path) -> None:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        raise VerblatticeError(
            f"the store {path} is locked: a daemon or another command is writing to it"
        ) from None


def _descriptor(path: Path, flags: int, resources: ExitStack) -> int:
    descriptor = os.open(path, flags)
    resources.callback(os.close, descriptor)
    return descriptor
