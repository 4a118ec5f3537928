from functools import partial
from typing import Annotated

from typer import Option

from verblattice.cli.columns import figures
from verblattice.cli.options import Output, StorePath, Verb, including, limit_options, part_options
from verblattice.cli.output import Column, say, show
from verblattice.records.findings import Period, Trend
from verblattice.records.selection import Selection

FIGURES = (
    "frequency",
    "trend",
    "since",
    "before_per_million",
    "after_per_million",
    "documents",
    "score",
)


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
    table, sheet = figures(*FIGURES)
    sheet += [
        Column(f"per_million_{one.period}", partial(_rate, n))
        for n, one in enumerate(found.periods)
    ]
    show(found.trends, output, table, sheet, with_header=True)


def _rate(period: int, trend: Trend) -> float:
    return trend.periods[period].per_million
