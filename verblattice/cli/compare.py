from typing import Annotated

from typer import Option

from verblattice.cli.options import Output, StorePath, Verb, including, limit_options, part_options
from verblattice.cli.output import counted, say, show
from verblattice.records.selection import Selection, read_pairs
from verblattice.views import sheets
from verblattice.views.sheets import Column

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
    headed = zip(HEADINGS, sheets.CONTRASTS[1:], strict=False)
    table = [Column(name, column.value) for name, column in headed]
    show(found.contrasts, output, table, sheets.CONTRASTS, with_header=True)
