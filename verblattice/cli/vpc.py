from pathlib import Path
from typing import Annotated

from typer import Option

from verblattice.cli.columns import KNOWN, SHEETS, TABLES
from verblattice.cli.options import All, ListEncoding, Method, Output, StorePath, Verb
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
    list_encoding: ListEncoding = "utf-8",
    output: Output = "table",
) -> None:
    """Print verb-particle constructions and their translations."""
    from verblattice.formats.word_list import known_vpcs
    from verblattice.languages import language
    from verblattice.store import queries
    from verblattice.store.store import Store
    from verblattice.views.vpcs import vpcs, why_none_known

    with Store(store) as opened:
        its_language = language(opened.about.profile.language)
        listed = known_vpcs(known, its_language, list_encoding) if known else None
        for caveat in queries.caveats(opened, Kind.VPC, verb):
            say(caveat)
        limit = None if whole else TOP
        records = vpcs(opened, verb, limit, method, group_first, min_frequency, listed)
        if listed and (doubt := why_none_known(records, listed)):
            say(doubt)
        marks = (KNOWN,) if known else ()
        show(records, output, TABLES[Kind.VPC] + marks, SHEETS[Kind.VPC] + marks)
