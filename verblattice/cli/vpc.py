from pathlib import Path
from typing import Annotated

from typer import Option

from verblattice.cli.columns import KNOWN, TABLES
from verblattice.cli.options import (
    All,
    ListEncoding,
    Method,
    Output,
    StorePath,
    Verb,
    including,
    part_options,
)
from verblattice.cli.output import say, show
from verblattice.records.batch import Kind
from verblattice.records.published import TOP
from verblattice.records.selection import Selection
from verblattice.views import sheets


@including(part=part_options)
def vpc(
    store: StorePath,
    part: Selection,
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
    list_encoding: ListEncoding = "utf-8",
    output: Output = "table",
) -> None:
    """Print verb-particle constructions and their translations."""
    from verblattice.formats.word_list import known_vpcs
    from verblattice.store.store import Store
    from verblattice.views.vpcs import vpcs

    with Store(store) as opened:
        listed = known_vpcs(known, opened.language, list_encoding) if known else None
        limit = None if whole else TOP
        records, notes = vpcs(opened, verb, limit, method, group_first, min_frequency, listed, part)
        for note in notes:
            say(note)
        marks = [KNOWN] if known else []
        show(records, output, TABLES[Kind.VPC] + marks, sheets.LISTS[Kind.VPC] + marks)
