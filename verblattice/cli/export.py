import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from verblattice.cli.options import StorePath, including, part_options
from verblattice.cli.output import say
from verblattice.records.selection import Selection


@including(part=part_options)
def export(
    store: StorePath,
    part: Selection,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="Or standard output.")] = None,
    format: Annotated[
        Literal["inventory", "entries", "dmlex"] | None,
        Option(help="The exact lists; whole entries; or those as DMLex, as for a .json file."),
    ] = None,
    output: Annotated[
        Literal["tsv", "csv", "jsonl"] | None, Option(help="Default: by FILE's ending, or tsv.")
    ] = None,
    kind: Annotated[
        Literal["pvcc", "vpc", "translation"] | None, Option(help="Only this kind.")
    ] = None,
) -> None:
    """Write the whole inventory, or all entries, for a spreadsheet, a dictionary or a program."""
    from verblattice.store.store import Store
    from verblattice.views import exporting

    chosen = exporting.chosen(str(file or ""), format, output)
    with Store(store) as opened:
        parts, notes = exporting.export(opened, *chosen, kind, part)
        for note in notes:
            say(note)
        with file.open("wb") if file else nullcontext(sys.stdout.buffer) as out:
            out.writelines(parts)
