import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from verblattice.cli.columns import write_list
from verblattice.cli.options import Output, StorePath, including, part_options
from verblattice.cli.output import counted, say, show, write_json, write_line
from verblattice.records.batch import Kind
from verblattice.records.entry import Construction, Entry
from verblattice.records.selection import Selection
from verblattice.terminal import printable
from verblattice.views import sheets, summaries

BRIEF_CONSTRUCTIONS, BRIEF_HEADWORDS, BRIEF_PHRASAL, BRIEF_EXAMPLES = 15, 6, 2, 2


@including(part=part_options)
def entry(
    verb: Annotated[str, Argument(metavar="VERB")],
    store: StorePath,
    part: Selection,
    whole: Annotated[bool, Option("--all", help="Weak lines too, and every example.")] = False,
    output: Output = "table",
) -> None:
    """Draft a dictionary entry: the best constructions, with fillers and examples."""
    from verblattice.store.store import Store
    from verblattice.views.entries import entry

    with Store(store) as opened:
        found = entry(opened, verb, part)
    for note in found.notes:
        say(note)
    if output == "jsonl":
        write_json([found])
    elif output == "tsv":
        show(sheets.entry_rows(found), output, (), sheets.ENTRY)
    else:
        _write_entry(found, whole)


def _write_entry(found: Entry, whole: bool) -> None:
    for one in (found, *found.phrasal[: None if whole else BRIEF_HEADWORDS]):
        write_line(f"{_bold(one.verb)}: {counted(one.frequency, 'clauses')}\n")
        strong = [construction for construction in one.constructions if not construction.is_weak]
        most = None if whole else BRIEF_CONSTRUCTIONS if one is found else BRIEF_PHRASAL
        shown = one.constructions if whole else strong[:most]
        for depth, construction in _nested(shown):
            _write_construction(construction, "    " * depth + "  ", whole)
        if whole or not shown:
            write_list(Kind.TRANSLATION, one.translated[:most], "  ")
        if hidden := len(one.constructions) - len(shown) + one.more:
            write_line(
                f"  and {counted(hidden, 'weaker lines')}" + ("" if whole else "; see --all")
            )
        write_line("")
    if others := [one.verb for one in found.phrasal[BRIEF_HEADWORDS:] if not whole]:
        write_line(printable(f"Also {', '.join(others)}.") + "\n")
    if found.vpcs:
        write_line(_bold("Particles, and their translations") + "\n")
        write_list(Kind.VPC, found.vpcs, "  ")


def _write_construction(one: Construction, indent: str, whole: bool) -> None:
    uses = counted(one.frequency, "uses") + f" in {counted(one.documents, 'documents')}"
    if one.plain < one.frequency:
        uses += f", {one.plain:,} without {', '.join(one.without)}"
    also = "".join(f", or {variant}" for variant in one.variants)
    labels = " (weak)" * one.is_weak + " (fixed)" * one.is_fixed
    write_line(f"{indent}{_bold(one.citation)}{printable(also)}{labels}")
    details = [
        f"{one.spelling}: {uses}; logDice {one.log_dice:.1f}",
        summaries.usage(one),
        summaries.fillers(one),
        "→ " * bool(one.translations)
        + summaries.equivalents(one.translations, None if whole else 3),
    ]
    for example in one.examples[: None if whole else BRIEF_EXAMPLES]:
        source = f"  ({example.source})" if example.source else ""
        details.append(f"› {summaries.marked(example.text, example.marks)}{source}")
    for detail in filter(None, details):
        write_line(f"{indent}    {printable(detail)}")


def _nested(
    constructions: list[Construction], parent: int | None = None
) -> Iterator[tuple[int, Construction]]:
    for number, construction in enumerate(constructions):
        if construction.parent == parent:
            yield 0, construction
            yield from ((depth + 1, longer) for depth, longer in _nested(constructions, number))


def _bold(text: str) -> str:
    return f"\x1b[1m{printable(text)}\x1b[0m" if sys.stdout.isatty() else printable(text)
