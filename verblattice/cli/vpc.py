from pathlib import Path
from typing import Annotated

from typer import Option

from verblattice.cli.columns import KNOWN, SHEETS, TABLES
from verblattice.cli.options import All, Method, Output, StorePath, Verb
from verblattice.cli.output import say, show
from verblattice.records.batch import Kind
from verblattice.records.published import TOP


def vpc(
    store: StorePath,
    verb: Verb = None,
    whole: All = False,
    method: Method = "default",
    group_first: Annotated[
        bool, Option("--group-first", help="The paper's method, grouping before its threshold.")
    ] = False,
    min_frequency: Annotated[int, Option(help="The threshold.", min=1)] = 5,
    known: Annotated[
        Path | None, Option(help="Mark the VPCs that this list lacks.", metavar="FILE")
    ] = None,
    output: Output = "table",
) -> None:
    """Print verb-particle constructions and their translations."""
    from verblattice.formats.word_list import known_vpcs
    from verblattice.store import queries
    from verblattice.store.store import Store
    from verblattice.views.vpcs import vpcs

    listed = known_vpcs(known) if known else None
    with Store(store) as opened:
        for caveat in queries.caveats(opened, Kind.VPC, verb):
            say(caveat)
        limit = None if whole else TOP
        records = vpcs(opened, verb, limit, method, group_first, min_frequency, listed)
        marks = (KNOWN,) if known else ()
        show(records, output, TABLES[Kind.VPC] + marks, SHEETS[Kind.VPC] + marks)
