import typer

from verblattice.cli.options import StorePath
from verblattice.cli.output import progress_bars, say, write_line
from verblattice.terminal import printable


def check(store: StorePath) -> None:
    """Check every table of a store, and recount every list. It changes nothing."""
    from verblattice.pipeline.check import faults
    from verblattice.store.environment import RESTORE_ADVICE
    from verblattice.store.store import Store

    with Store(store) as opened, progress_bars() as progress:
        found = list(faults(opened, progress))
    for fault in found:
        write_line(printable(fault))
    if found:
        say(f"The store is damaged. {RESTORE_ADVICE}.")
        raise typer.Exit(1)
    say("The tables agree with each other, and every list with its log.")
