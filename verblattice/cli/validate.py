from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from verblattice.cli.options import (
    Columns,
    Encoding,
    ListEncoding,
    Method,
    Output,
    Parser,
    StorePath,
    including,
)
from verblattice.cli.output import Column, say, show, write_json
from verblattice.cli.reporting import conclude, report
from verblattice.consumers.sources import Sources

Idioms = Annotated[
    Path | None, Option(help="Find these idioms, one a line, in tagged text.", metavar="FILE")
]
COLUMNS = (
    Column("id", lambda verdict: str(verdict.id)),
    Column("verdict", lambda verdict: verdict.verdict),
    Column("score", lambda verdict: f"{verdict.score:.3f}"),
    Column("idiom", lambda verdict: verdict.idiom),
    Column("evidence", lambda verdict: verdict.evidence),
    Column("note", lambda verdict: "" if verdict.enough_evidence else "too little evidence"),
)


def text_options(
    files: Annotated[list[str], Argument(metavar="FILE...", help="- is standard input.")],
    encoding: Encoding = "utf-8",
    parser: Parser = None,
    columns: Columns = None,
) -> Sources:
    return Sources(files, encoding=encoding, columns=columns, model=parser)


@including(sources=text_options)
def validate(
    sources: Sources,
    store: StorePath,
    method: Method = "default",
    idioms: Idioms = None,
    own_idioms: Annotated[
        bool, Option("--own-idioms", help="Find the store's pVCCs that have fillers.")
    ] = False,
    list_encoding: ListEncoding = "utf-8",
    output: Output = "table",
) -> None:
    """Say of each candidate whether it is idiomatic or literal in its context."""
    from verblattice.consumers.candidates import candidates_in, matcher
    from verblattice.consumers.sinks import Summary
    from verblattice.store.store import Store
    from verblattice.views.verdicts import Judge

    summary = Summary()
    with Store(store) as opened:
        judge = Judge(opened)
        finder = matcher(opened, idioms, list_encoding) if idioms or own_idioms else None
        if doubt := judge.caveat():
            say(doubt)
        found = candidates_in(opened.about, sources, finder, report, summary)
        verdicts = chain.from_iterable(judge.verdicts(some, method) for some in found)
        summary.extracted["verdicts"] = show(verdicts, output, COLUMNS, COLUMNS)
    conclude(summary, "Read", opened.about.profile.language)


@including(sources=text_options)
def candidates(
    sources: Sources, store: StorePath, idioms: Idioms = None, list_encoding: ListEncoding = "utf-8"
) -> None:
    """Find idioms in tagged text, and print them as candidate records.

    Without --idioms, it looks for the store's pVCCs that have fillers.
    """
    from verblattice.consumers.candidates import candidates_in, matcher
    from verblattice.consumers.sinks import Summary
    from verblattice.store.store import Store

    with Store(store) as opened:
        finder, summary = matcher(opened, idioms, list_encoding), Summary()
    for some in candidates_in(opened.about, sources, finder, report, summary):
        write_json([candidate.wire() for candidate in some])
        summary.extracted["candidates"] += len(some)
    conclude(summary, "Read", opened.about.profile.language)
