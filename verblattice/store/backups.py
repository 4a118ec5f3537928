"""A backup is a store's folder, copied at one moment. It keeps the store's format."""

import tempfile
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.store import environment
from verblattice.store.environment import DATA_FILE, flush


def copy(source: Path, destination: Path) -> None:
    """It appears whole or not at all, and never in place of other data. Free pages are left out."""
    with environment.opened(source, write=False) as found, environment.explained(source, False):
        environment.format_version(found, source)
        if (destination / DATA_FILE).exists():
            raise VerblatticeError(f"{destination} already holds a store; move it away first")
        destination.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination, prefix=".partial-") as partial:
            found.copy(partial, compact=True)
            flush(Path(partial, DATA_FILE))
            Path(partial, DATA_FILE).chmod((source / DATA_FILE).stat().st_mode)
            Path(partial, DATA_FILE).rename(destination / DATA_FILE)
        flush(destination)
