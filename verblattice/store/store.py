"""Opening a store, and its transactions."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct

from verblattice.errors import StoreError
from verblattice.languages import Language, language
from verblattice.records.profile import Profile
from verblattice.records.rules import Rules
from verblattice.records.thresholds import Thresholds
from verblattice.store import environment
from verblattice.store.environment import DATA_FILE, FORMAT_VERSION, RESTORE_ADVICE
from verblattice.store.location import store_path
from verblattice.store.tables import Cursors

SUCCESSOR = ".next"


class About(Struct):
    identity: str
    profile: Profile = Profile()
    thresholds: Thresholds = Thresholds()
    ledger: str | None = None
    """The id of the Kafka topic that feeds this store, if one does."""
    rules: Rules = msgspec.field(default_factory=Rules)
    purges: int = 0
    """How often its logs were written anew."""


class Store:
    """One corpus in one LMDB environment. It has one writer at a time, and any readers."""

    def __init__(self, path: str | Path, *, write: bool = False, create: bool = True) -> None:
        """A store of an earlier format is migrated first, even for a reader."""
        self.path, self._is_writer = store_path(path), write
        if not (write and create) or (self.path / DATA_FILE).is_file():
            with environment.opened(self.path, write=False) as found:
                version = environment.format_version(found, self.path)
            if version is None and not write:
                raise environment.no_store(self.path)
            if version == 1:
                from verblattice.store.migrating import migrate

                migrate(self.path)
        with ExitStack() as resources, self._explained():
            if write:
                resources.enter_context(environment.locked(self.path))
            self._environment = resources.enter_context(environment.opened(self.path, write))
            if write and self._environment.is_empty():
                self._create()
            self.lender = self._environment.lender
            self._tables = list(map(self._environment.table, Cursors._fields))
            self.about = self.stored_about()
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @contextmanager
    def reading(self) -> Iterator[Cursors]:
        """One consistent view. Keep it short: while it is open, freed pages are not reused."""
        with self._explained(), self._environment.reading() as transaction:
            yield Cursors._make(map(transaction.cursor, self._tables))

    @contextmanager
    def writing(self) -> Iterator[Cursors]:
        """All of it is on disk when the block ends, or none of it."""
        with self._explained(), self._environment.writing() as transaction:
            yield Cursors._make(map(transaction.cursor, self._tables))

    @contextmanager
    def heartbeat(self) -> Iterator[Cursors]:
        """As `writing`, for a commit that changes no answer."""
        with self.writing() as cursors:
            cursors.meta.put(b"heartbeats", (_heartbeats(cursors) + 1).to_bytes(8))
            yield cursors

    @property
    def language(self) -> Language:
        return language(self.about.profile.language)

    def stored_about(self) -> About:
        """As it is now. A reader's `about` stays as it was when the store was opened."""
        with self.reading() as cursors:
            try:
                return msgspec.msgpack.decode(cursors.meta.get(b"about") or b"", type=About)
            except msgspec.DecodeError as error:
                raise StoreError(
                    f"the settings of the store {self.path} are damaged ({error}). {RESTORE_ADVICE}"
                ) from None

    def amend(self, **changes: Any) -> None:
        about = msgspec.structs.replace(self.about, **changes)
        if about != self.about:
            with self.writing() as cursors:
                cursors.meta.put(b"about", msgspec.msgpack.encode(about))
            self.about = about

    def release_pages(self) -> None:
        """Map the file anew, or all that was ever read would count as this process's memory."""
        with self._explained():
            self._environment.remap()

    def version(self) -> tuple[object, ...]:
        """It differs after any commit but a heartbeat, and for any other store."""
        with self._explained(), self._environment.reading() as transaction:
            cursors = Cursors._make(map(transaction.cursor, self._tables))
            return *self.lineage(), transaction.id() - _heartbeats(cursors)

    def lineage(self) -> tuple[object, ...]:
        """It is the same for as long as the logs only grow."""
        return self.about.identity, self.about.purges, (self.path / DATA_FILE).stat().st_ino

    def is_blank(self) -> bool:
        with self.reading() as cursors:
            return not cursors.shards.first()

    def size(self) -> int:
        return (self.path / DATA_FILE).stat().st_size

    def _create(self) -> None:
        about = About(uuid.uuid4().hex, Profile(shards_by_base=True))
        with self._environment.writing() as transaction:
            for name in Cursors._fields:
                self._environment.lmdb.open_db(name.encode(), transaction)
            meta = self._environment.lmdb.open_db(b"meta", transaction)
            transaction.put(b"version", str(FORMAT_VERSION).encode(), db=meta)
            transaction.put(b"about", msgspec.msgpack.encode(about), db=meta)

    def _explained(self) -> AbstractContextManager[None]:
        return environment.explained(self.path, self._is_writer)


@contextmanager
def successor(path: Path, about: About) -> Iterator[Store]:
    """An empty store that takes the place of the one at `path` when the block ends.

    Until then that one is untouched. The caller holds its writer's lock.
    """
    folder = path / SUCCESSOR
    shutil.rmtree(folder, ignore_errors=True)  # One that was killed half-way.
    try:
        with Store(folder, write=True) as store:
            store.amend(**msgspec.structs.asdict(about))
            yield store
        environment.replace_data(folder, path)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _heartbeats(cursors: Cursors) -> int:
    return int.from_bytes(cursors.meta.get(b"heartbeats") or b"")
