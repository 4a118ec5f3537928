from typing import Annotated, Literal

import typer

from verblattice.cli.columns import show_entry, show_update, wants_table
from verblattice.cli.options import broker_options, including, required
from verblattice.cli.output import say
from verblattice.kafka.broker import Broker
from verblattice.records.published import VerbList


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

    broker, as_table, is_empty = required(broker), wants_table(output), True
    request = broker, verbs or (), not once, kinds or ()
    for kind, record in subscribe_to_entries(*request) if entries else subscribe(*request):
        if isinstance(record, VerbList):
            show_update(kind, record, as_table)
        else:
            show_entry(kind, record, as_table)
        is_empty = False
    if is_empty:
        wanted = f" for {', '.join(asked)}" if (asked := (verbs or []) + (kinds or [])) else ""
        say(f"Nothing is published{wanted} under the topic prefix {broker.prefix!r}.")
