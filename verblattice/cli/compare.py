from typing import Annotated

from typer import Option

from verblattice.cli.columns import figures
from verblattice.cli.options import Output, StorePath, Verb, including, limit_options, part_options
from verblattice.cli.output import Column, counted, say, show
from verblattice.records.selection import Selection, read_pairs

FIGURES = (
    "frequency",
    "per_million",
    "against_frequency",
    "against_per_million",
    "log_ratio",
    "keyness",
)
HEADINGS = ("construction", "f", "a million", "against: f", "a million", "log ratio", "keyness")


@including(part=part_options, limit=limit_options)
def compare(
    store: StorePath,
    part: Selection,
    limit: int | None,
    verb: Verb = None,
    against: Annotated[
        list[str] | None,
        Option(
            help="The other side. Default: all other documents. Repeatable.", metavar="KEY=VALUE"
        ),
    ] = None,
    output: Output = "table",
) -> None:
    """Show the constructions that are typical of some documents, and of others."""
    from verblattice.store.store import Store
    from verblattice.views.comparing import compare

    with Store(store) as opened:
        found = compare(
            opened, verb, part, Selection(where=read_pairs(against or (), "--against")), limit
        )
    sides = (
        f"{counted(s.clauses, 'clauses')} in {counted(s.documents, 'documents')}"
        for s in (found.focus, found.against)
    )
    for note in (", against ".join(sides) + ".", *found.notes):
        say(note)
    table = [
        Column(name, column.value)
        for name, column in zip(HEADINGS, figures(*FIGURES)[0], strict=True)
    ]
    show(
        found.contrasts, output, table, figures(*FIGURES, "documents", "against_documents")[1], True
    )
