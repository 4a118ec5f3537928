import typer

from verblattice.cli.options import StorePath
from verblattice.cli.output import progress_bars, say, write_line
from verblattice.terminal import printable


def check(store: StorePath) -> None:
    """Recount every list from the store's logs, and compare. It changes nothing."""
    from verblattice.pipeline.check import faults
    from verblattice.store.store import Store

    with Store(store) as opened, progress_bars() as progress:
        found = list(faults(opened, progress))
    for fault in found:
        write_line(printable(fault))
    if found:
        say("The store is damaged. Restore a backup; or, with Kafka, delete it and it is rebuilt.")
        raise typer.Exit(1)
    say("Every list agrees with its log.")
