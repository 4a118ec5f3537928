"""A watched folder."""

import logging
import os
import time
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from verblattice.consumers.files import FileReader
from verblattice.consumers.listing import files_in
from verblattice.consumers.sinks import Summary
from verblattice.errors import StoreError, VerblatticeError
from verblattice.formats.text import TextFile, TruncatedError
from verblattice.records.document import absolute
from verblattice.records.refusals import Refusals

logger = logging.getLogger(__name__)

QUIET_SECONDS = 30
REST = 10
"""Looking again waits this many times as long as the last look took."""


class _Status(NamedTuple):
    inode: int
    size: int
    changed: int
    is_quiet: bool

    @classmethod
    def of(cls, path: Path) -> "_Status":
        found = path.stat()
        return cls(
            found.st_ino,
            found.st_size,
            found.st_ctime_ns,
            time.time() > found.st_mtime + QUIET_SECONDS,
        )


class Folder:
    def __init__(
        self,
        path: Path,
        reader: FileReader,
        encoding: str,
        store: Path,
        on_refusal: Callable[[], None],
    ) -> None:
        if not path.is_dir():
            raise VerblatticeError(f"there is no folder {path} to watch")
        self._path = path.resolve()
        if self._path == store.resolve():
            raise VerblatticeError(
                "the store needs a folder of its own, apart from the watched one"
            )
        self._reader, self._encoding = reader, encoding
        self._on_refusal = on_refusal
        self._seen: dict[str, _Status] = {}
        self.trouble: str | None = None
        """Why it could not be looked into, the last time."""
        self.refused = {
            refusals.source
            for refusals in reader.versions.all_refusals()
            if refusals.whole and Path(refusals.source).is_relative_to(self._path)
        }
        """The files in it that are refused, as they are now."""

    def steps(self) -> Iterator[bool]:
        """Without end: True after reading a block, and False when there is nothing to do."""
        while True:
            started = time.monotonic()
            changed = self._changed_files()
            looking = time.monotonic() - started
            files = (TextFile(name, self._encoding) for name in changed)
            for name in (file.name for file in self._reader.in_turn(files)):
                # Until its first block, a file is only being checked against what was read.
                started, steps = time.monotonic(), self._read(name, changed[name].is_quiet)
                is_new = next(steps, False)
                looking += time.monotonic() - started if name in self._seen else 0
                self._seen[name] = changed[name]
                if is_new:
                    yield True
                    yield from steps
            next_look = time.monotonic() + min(REST * looking, 60)
            yield False
            while time.monotonic() < next_look:
                yield False

    def _read(self, name: str, is_quiet: bool) -> Iterator[bool]:
        self._reader.summary = summary = Summary()
        try:
            for _ in self._reader.steps(TextFile(name, self._encoding), is_quiet):
                yield True
            self.refused.discard(name)
        except StoreError:
            raise
        except TruncatedError:
            logger.info("waiting for the rest of a compressed file", extra={"file": name})
        except VerblatticeError as error:
            logger.error("file refused", extra={"cause": str(error)})
            if name not in self.refused:
                self.refused.add(name)
                self._on_refusal()
        for remark in summary.remarks:
            logger.info("file read", extra={"remark": remark})
        for lack in summary.lacks:
            logger.warning("file gave nothing", extra={"cause": lack})

    def _forget_refusals(self, present: Container[str]) -> None:
        """Taking a refused file out of the folder settles the matter."""
        if gone := [name for name in self.refused if name not in present]:
            self.refused.difference_update(gone)
            notes = [Refusals(absolute(name)).as_note() for name in gone]
            self._reader.versions.archive.amend(notes, [])

    def _changed_files(self) -> dict[str, _Status]:
        try:
            os.scandir(self._path).close()
        except OSError as error:
            self.trouble = f"cannot read {self._path}: {error.strerror}"
            return {}
        present, self.trouble = {}, None
        for path in files_in(self._path):
            with suppress(OSError):  # It may have gone just now.
                if path.is_file():
                    present[str(path)] = _Status.of(path)
        self._forget_refusals(present)
        self._seen = {name: seen for name, seen in self._seen.items() if name in present}
        return {name: now for name, now in sorted(present.items()) if now != self._seen.get(name)}
