from typing import Annotated

from typer import Option

from verblattice.cli.options import Output, StorePath, Verb, including, limit_options, part_options
from verblattice.cli.output import say, show
from verblattice.records.findings import Period
from verblattice.records.selection import Selection
from verblattice.views import sheets


@including(part=part_options, limit=limit_options)
def trends(
    store: StorePath,
    part: Selection,
    limit: int | None,
    verb: Verb = None,
    by: Annotated[
        Period | None, Option(help="Default: the longest of which there are three.")
    ] = None,
    output: Output = "table",
) -> None:
    """Show the constructions that are rising, falling or new, the surest first."""
    from verblattice.store.store import Store
    from verblattice.views.trends import trends

    with Store(store) as opened:
        found = trends(opened, verb, by, part, limit)
    for note in found.notes:
        say(note)
    show(found.trends, output, sheets.TRENDS[1:], sheets.for_trends(found), with_header=True)
