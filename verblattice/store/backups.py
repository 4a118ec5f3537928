"""A backup is a store's folder, copied at one moment."""

import os
import tempfile
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.store.store import DATA_FILE, Store


def copy(source: Path, destination: Path) -> None:
    """It appears whole or not at all, and never in place of other data."""
    with Store(source) as store:
        if (destination / DATA_FILE).exists():
            raise VerblatticeError(f"{destination} already holds a store; move it away first")
        destination.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination, prefix=".partial-") as partial:
            store.copy_to(partial)
            _flush(Path(partial, DATA_FILE))
            Path(partial, DATA_FILE).chmod((source / DATA_FILE).stat().st_mode)
            Path(partial, DATA_FILE).rename(destination / DATA_FILE)
        _flush(destination)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
