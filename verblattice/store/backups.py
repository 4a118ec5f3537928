"""A backup is a store's folder, copied at one moment. It keeps the store's format."""

import stat
import tempfile
from contextlib import ExitStack
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.store import environment
from verblattice.store.environment import DATA_FILE, flush


def copy(source: Path, destination: Path) -> None:
    """It appears whole or not at all, and never in place of other data. Free pages are left out."""
    with ExitStack() as stack:
        found = stack.enter_context(environment.opened(source, write=False))
        if environment.format_version(found, source) == 1:
            stack.enter_context(environment.without_writer(source))
        if (destination / DATA_FILE).exists():
            raise VerblatticeError(f"{destination} already holds a store; move it away first")
        destination.mkdir(parents=True, exist_ok=True)
        folder = stack.enter_context(tempfile.TemporaryDirectory(None, ".partial-", destination))
        with environment.explained(source, is_writer=False), found.reading() as transaction:
            found.lmdb.copy(folder, compact=True, txn=transaction)
        flush(partial := Path(folder, DATA_FILE))
        # The copy of a read-only backup is its owner's to write to.
        partial.chmod((source / DATA_FILE).stat().st_mode | stat.S_IWUSR)
        partial.rename(destination / DATA_FILE)
        flush(destination)
