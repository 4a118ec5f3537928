from typing import Annotated, Literal

from typer import Argument, Option

from verblattice.cli.options import StorePath, including, part_options
from verblattice.cli.output import say, write_json, write_line, write_table
from verblattice.records.selection import Selection
from verblattice.terminal import printable


@including(part=part_options)
def explain(
    verb: Annotated[str, Argument(metavar="VERB")],
    construction: Annotated[str, Argument(metavar="CONSTRUCTION", help="As in 'OBJ:part + in'.")],
    store: StorePath,
    part: Selection,
    output: Annotated[Literal["table", "jsonl"], Option(help="How to print it.")] = "table",
) -> None:
    """Show why a construction is, or is not, listed: its neighbours, and the walk from it."""
    from verblattice.store.store import Store
    from verblattice.views.entries import explanation

    with Store(store) as opened:
        found = explanation(opened, verb, construction, part)
    for note in found.notes:
        say(note)
    if output == "jsonl":
        write_json([found])
        return
    first = found.walk[0]
    write_line(printable(f"{first.spelling}   f = {first.frequency:,}, length {first.length}"))
    write_line(printable(found.answer))
    write_line(printable(found.in_entry))
    for title, neighbours in (("One element longer", first.upper), ("One shorter", first.lower)):
        if neighbours:
            write_line(f"\n{title}")
            write_table(
                [(n.spelling, n.frequency, f"ratio {n.ratio:.2f}") for n in neighbours], "  "
            )
    write_line("\nThe walk")
    write_table([(step.spelling, step.frequency, step.reason) for step in found.walk], "  ")
