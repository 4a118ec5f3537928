from typing import Annotated

from typer import Argument

from verblattice.cli.options import Output, StorePath, including, limit_options, part_options
from verblattice.cli.output import say, show
from verblattice.records.selection import Selection
from verblattice.views import sheets


@including(part=part_options, limit=limit_options)
def find(
    query: Annotated[
        str, Argument(metavar="WHAT", help="'OBJ:decision', a slot, or a word in any slot.")
    ],
    store: StorePath,
    part: Selection,
    limit: int | None,
    output: Output = "table",
) -> None:
    """Find the verbs that take a noun or a slot, the most typical first."""
    from verblattice.store.store import Store
    from verblattice.views.finding import find

    with Store(store) as opened:
        found = find(opened, query, part, limit)
    for note in found.notes:
        say(note)
    shown = show(found.matches, output, sheets.MATCHES[1:], sheets.MATCHES, True)
    if shown < found.total:
        say(f"The first {shown:,} of {found.total:,}. See --all.")
