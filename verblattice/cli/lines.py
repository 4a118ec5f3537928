import shutil
from typing import Annotated

from typer import Argument, Option

from verblattice.cli.options import Output, StorePath, including, limit_options, part_options
from verblattice.cli.output import say, show, write_line
from verblattice.records.findings import Line
from verblattice.records.notation import spell
from verblattice.records.selection import Selection
from verblattice.terminal import printable
from verblattice.views import sheets
from verblattice.views.sheets import in_context

NARROWEST, SOURCE_WIDTH = 100, 24


@including(part=part_options, limit=limit_options)
def lines(
    verb: Annotated[str, Argument(metavar="VERB")],
    store: StorePath,
    part: Selection,
    limit: int | None,
    construction: Annotated[
        str, Argument(metavar="[CONSTRUCTION]", help="As in 'OBJ:care + of'.")
    ] = "",
    without: Annotated[
        list[str] | None, Option(help="Only uses that lack it. Repeatable.", metavar="SLOT")
    ] = None,
    sort: Annotated[str | None, Option(help="Sort by its filler.", metavar="SLOT")] = None,
    page: Annotated[int, Option(help="Which page to show.", min=1)] = 1,
    output: Output = "table",
) -> None:
    """Print the uses of a verb or a construction, as keywords in context."""
    from verblattice.store.store import Store
    from verblattice.views.lines import lines

    offset = (page - 1) * (limit or 0)
    with Store(store) as opened:
        found = lines(opened, verb, construction, part, without or (), sort, offset, limit)
        for note in found.notes:
            say(note)
        if output == "table":
            for line in found.lines:
                _write_in_context(line, found.verb)
        else:
            show(found.lines, output, (), sheets.for_lines(found.verb))
    if limit and offset + limit < found.total:
        shown = f"Lines {offset + 1:,} to {offset + limit:,} of {found.total:,}"
        say(f"{shown}. See --page {page + 1}, or --all.")


def _write_in_context(line: Line, verb: str) -> None:
    from rich.cells import set_cell_size

    width = max(shutil.get_terminal_size().columns, NARROWEST) - SOURCE_WIDTH - 2
    before, keyword, after = map(printable, in_context(line))
    rest = f"[{keyword}]{after}" if keyword else after or printable(spell(verb, line.slots))
    left = set_cell_size(before[::-1], 2 * width // 5)[::-1]
    source = printable(line.source or line.document or "")[-SOURCE_WIDTH:]
    write_line(f"{left}{set_cell_size(rest, width - 2 * width // 5)}  {source}".rstrip())
