from typing import Annotated, Literal

import typer

from verblattice.cli.columns import show_entry, show_update, wants_table
from verblattice.cli.options import broker_options, including, required
from verblattice.kafka.broker import Broker


@including(broker=broker_options)
def subscribe(
    broker: Broker | None,
    verbs: Annotated[
        list[str] | None, typer.Argument(metavar="[VERB]...", help="Without any, every verb.")
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Stop after the current lists.")] = False,
    entries: Annotated[
        bool, typer.Option("--entries", help="Every construction, not only each list's top.")
    ] = False,
    kinds: Annotated[
        list[str] | None, typer.Option("--kind", help="Only pvcc, vpc or translation. Repeatable.")
    ] = None,
    output: Annotated[
        Literal["table", "jsonl"] | None, typer.Option(help="Default: a table on a terminal.")
    ] = None,
) -> None:
    """Print the published lists, and then each change as it comes."""
    from verblattice.kafka.subscribing import subscribe, subscribe_to_entries

    request = required(broker), verbs or (), not once, kinds or ()
    if entries:
        for kind, entry in subscribe_to_entries(*request):
            show_entry(kind, entry, wants_table(output))
        return
    for kind, update in subscribe(*request):
        show_update(kind, update, wants_table(output))
