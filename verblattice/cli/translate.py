from typing import Annotated

from typer import Argument, Option

from verblattice.cli.options import Output, StorePath, including, limit_options, part_options
from verblattice.cli.output import counted, say, show, write_line
from verblattice.records.batch import Kind
from verblattice.records.published import Translated
from verblattice.records.selection import Selection
from verblattice.terminal import printable
from verblattice.views import sheets
from verblattice.views.summaries import equivalents, marked


@including(part=part_options, limit=limit_options)
def translate(
    verb: Annotated[str, Argument(metavar="VERB")],
    store: StorePath,
    part: Selection,
    limit: int | None,
    construction: Annotated[
        str | None,
        Argument(metavar="[CONSTRUCTION]", help="As in 'OBJ:part + in'. Without it, all."),
    ] = None,
    source: Annotated[
        str | None,
        Option("--from", help="The verb's language, to look the other way.", metavar="xx"),
    ] = None,
    output: Output = "table",
) -> None:
    """Show the whole translations of a verb's constructions, from aligned text."""
    from verblattice.store.store import Store
    from verblattice.views.translating import translate

    with Store(store) as opened:
        found = translate(opened, verb, construction, source, part, limit)
    for note in found.notes:
        say(note)
    if output != "table":
        show(found.constructions, output, (), sheets.LISTS[Kind.TRANSLATION])
        return
    for one in found.constructions:
        _write(one, None if construction else 1)


def _write(one: Translated, examples: int | None) -> None:
    without = f" without {', '.join(one.without)}" if one.without else ""
    lines = [f"{one.citation}   ({one}: {counted(one.frequency, 'uses')}{without})"]
    lines.append(f"    {equivalents(one.translations) or 'none is linked'}")
    for pair in filter(None, (each.example for each in one.translations[:examples])):
        source = marked(pair.source, pair.source_marks)
        target = marked(pair.target, pair.target_marks)
        lines.append(f"    › {source}  →  {target}")
    for line in lines:
        write_line(printable(line))
