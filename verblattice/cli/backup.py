from pathlib import Path
from typing import Annotated

from typer import Argument

from verblattice.cli.options import StorePath
from verblattice.cli.output import say
from verblattice.store.location import store_path

Backup = Annotated[Path, Argument(metavar="BACKUP", help="The backup's folder.", parser=store_path)]


def backup(folder: Backup, store: StorePath) -> None:
    """Copy a store as it is at one moment. The daemon may keep running."""
    from verblattice.store.backups import copy

    copy(store, folder)
    say(f"Backed up {store} to {folder}.")


def restore(folder: Backup, store: StorePath) -> None:
    """Make a new store from a backup. With Kafka, the daemon then catches up by itself."""
    from verblattice.store.backups import copy

    copy(folder, store)
    say(f"Restored {store} from {folder}.")
