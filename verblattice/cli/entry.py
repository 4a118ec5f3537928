import sys
from collections.abc import Iterator
from operator import attrgetter
from typing import Annotated

from typer import Argument, Option

from verblattice.cli.columns import TABLES
from verblattice.cli.options import Output, StorePath
from verblattice.cli.output import Column, counted, say, show, write_json, write_line, write_table
from verblattice.records.batch import Kind
from verblattice.records.entry import Citation, Construction, Entry
from verblattice.terminal import printable

BRIEF_CONSTRUCTIONS, BRIEF_HEADWORDS = 12, 6
ORIGINS = {
    "pvcc": "",
    "frame": ", a frame that the walk jumps over",
    "alternatives": ", fillers that are mandatory together",
    "commonest": ", the commonest frame",
}


def entry(
    verb: Annotated[str, Argument(metavar="VERB")],
    store: StorePath,
    whole: Annotated[bool, Option("--all", help="Every construction and example.")] = False,
    output: Output = "table",
) -> None:
    """Draft a dictionary entry: the best constructions, with fillers and examples."""
    from verblattice.store.store import Store
    from verblattice.views.entries import entry

    with Store(store) as opened:
        found = entry(opened, verb)
    for note in found.notes:
        say(note)
    if output == "jsonl":
        write_json([found])
    elif output == "tsv":
        show((c for one in (found, *found.phrasal) for c in one.constructions), output, (), SHEET)
    else:
        _write_entry(found, whole)


def _write_entry(found: Entry, whole: bool) -> None:
    for one in (found, *found.phrasal[: None if whole else BRIEF_HEADWORDS]):
        write_line(f"{_bold(printable(one.verb))}: {counted(one.frequency, 'clauses')}\n")
        limit = None if whole else BRIEF_CONSTRUCTIONS if one is found else 2
        for depth, construction in _nested(one.constructions[:limit]):
            indent, figures = (
                "    " * depth + "  ",
                f"{construction.frequency:,}, {construction.share:.0%}",
            )
            figures += f", logDice {construction.log_dice:.1f}{ORIGINS[construction.origin]}"
            write_line(f"{indent}{_bold(printable(construction.spelling))}   ({figures})")
            if construction.fillers:
                write_line(f"{indent}    {printable(_fillers(construction))}")
            for example in construction.examples[: None if whole else 2]:
                source = f"  ({printable(example.source)})" if example.source else ""
                write_line(f"{indent}    › {_marked(example)}{source}")
        write_line("")
    if found.vpcs:
        write_line(_bold("Particles, and their translations") + "\n")
        write_table(
            [[column.value(vpc) for column in TABLES[Kind.VPC]] for vpc in found.vpcs], "  "
        )


def _nested(
    constructions: list[Construction], parent: int | None = None
) -> Iterator[tuple[int, Construction]]:
    for number, construction in enumerate(constructions):
        is_shown = construction.parent is not None and construction.parent < len(constructions)
        if (construction.parent if is_shown else None) == parent:
            yield 0, construction
            yield from ((depth + 1, longer) for depth, longer in _nested(constructions, number))


def _fillers(construction: Construction) -> str:
    return "; ".join(
        f"{slot}: " + ", ".join(f"{one.filler} {one.frequency}" for one in fillers)
        for slot, fillers in construction.fillers.items()
    )


def _bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m" if sys.stdout.isatty() else text


def _marked(example: Citation) -> str:
    text, shown, at = example.text, "", 0
    for start, end in example.marks:
        shown += f"{printable(text[at:start])}[{printable(text[start:end])}]"
        at = end
    return shown + printable(text[at:])


SHEET = (
    *(
        Column(name, attrgetter(name))
        for name in ("verb", "spelling", "frequency", "share", "log_dice", "origin")
    ),
    Column("fillers", _fillers),
    Column("example", lambda c: _marked(c.examples[0]) if c.examples else ""),
    Column("source", lambda c: (c.examples and c.examples[0].source) or ""),
)
