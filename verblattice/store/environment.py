"""A store's files: LMDB's environment, its format version, and the writer's lock."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import lmdb

from verblattice.errors import StoreError, VerblatticeError
from verblattice.store.tables import Cursors

FORMAT_VERSION = 2
DATA_FILE, READERS_FILE, LOCK_FILE = "data.mdb", "lock.mdb", "writer.lock"
# Address space only: the file grows as it fills.
MAP_SIZE = 2**42


@contextmanager
def opened(path: Path, write: bool) -> Iterator[Any]:
    if not write and not (path / DATA_FILE).is_file():
        raise VerblatticeError(f"there is no store at {path}")
    with explained(path, write):
        environment = lmdb.open(
            str(path),
            map_size=MAP_SIZE,
            max_dbs=len(Cursors._fields),
            max_readers=512,
            readonly=not write,
            mode=0o644,
            lib_version=0,
        )
    with environment:
        # Reading past the end would be a bus error. Only a live store may end in unwritten pages.
        if not (path / LOCK_FILE).exists():
            pages = environment.info()["last_pgno"] + 1
            if (path / DATA_FILE).stat().st_size < pages * environment.stat()["psize"]:
                raise VerblatticeError(f"{path / DATA_FILE} is cut short")
        yield environment


def format_version(environment: Any, path: Path) -> int | None:
    """None if nothing was ever written. It raises unless this release can read the store."""
    if not environment.stat()["entries"]:
        return None
    try:
        meta = environment.open_db(b"meta", create=False)
    except lmdb.NotFoundError:
        raise VerblatticeError(f"{path} is not a verblattice store") from None
    with environment.begin() as transaction:
        version = (transaction.get(b"version", db=meta) or b"unknown").decode(errors="replace")
    if version not in map(str, range(1, FORMAT_VERSION + 1)):
        raise VerblatticeError(
            f"the store {path} has format version {version}, and this release reads up to "
            f"version {FORMAT_VERSION}; use the release that wrote it, or a later one"
        )
    return int(version)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """For the store's one writer."""
    path.mkdir(parents=True, exist_ok=True)
    with (path / LOCK_FILE).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise VerblatticeError(
                f"the store {path} is locked: a daemon or another command is writing to it"
            ) from None
        yield


def replace_data(source: Path, path: Path) -> None:
    """Move a closed store's data into place, in one step. Readers of the old data may finish."""
    (source / DATA_FILE).chmod((path / DATA_FILE).stat().st_mode)
    # The table of readers belongs to the old data. A reader may make it again in between.
    (path / READERS_FILE).unlink(missing_ok=True)
    (source / DATA_FILE).rename(path / DATA_FILE)
    (path / READERS_FILE).unlink(missing_ok=True)
    flush(path)


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def explained(path: Path, is_writer: bool) -> Iterator[None]:
    try:
        yield
    except lmdb.Error as error:
        fault = f"cannot use the store {path}: {error}"
        if is_writer and not isinstance(error, lmdb.InvalidError):
            fault += ". If its disk is full, free some space and start again; nothing is lost"
        raise StoreError(fault) from error
