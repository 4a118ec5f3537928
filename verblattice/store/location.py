"""Where a user says that a store, or a backup, lies."""

from pathlib import Path

from verblattice.errors import VerblatticeError


def store_path(given: str | Path) -> Path:
    """Call it on the text as it was given: `Path("")` is the current folder."""
    if not str(given).strip():
        raise VerblatticeError("the store's path is empty; name a folder")
    return Path(given)
