"""The files in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from verblattice.store.environment import DATA_FILE

TEMPORARY = ("~", ".tmp", ".part", ".partial", ".crdownload", ".swp")


def files_in(root: Path) -> Iterator[Path]:
    """At any depth, in order. Not those that are hidden or unfinished, or that are a store's."""
    for folder, folders, names in os.walk(root):
        folders[:] = [] if DATA_FILE in names else sorted(f for f in folders if f[0] != ".")
        for name in () if DATA_FILE in names else sorted(names):
            if name[0] != "." and not name.endswith(TEMPORARY):
                yield Path(folder, name)
