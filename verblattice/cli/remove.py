import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from verblattice.cli.documents import show_documents
from verblattice.cli.options import (
    MaxVertices,
    Output,
    StoreOrKafka,
    Where,
    broker_options,
    including,
    one_of,
)
from verblattice.cli.output import counted, progress_bars, say
from verblattice.kafka.broker import Broker
from verblattice.records.limits import MAX_VERTICES
from verblattice.records.selection import Selection, read_pairs


@including(broker=broker_options)
def remove(
    context: Context,
    broker: Broker | None,
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Or folders. They need no longer be on disk."),
    ] = None,
    document: Annotated[
        list[str] | None, Option(help="An id, as `documents` lists them. Repeatable.", metavar="ID")
    ] = None,
    where: Where = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list what would go.")] = False,
    store: StoreOrKafka = None,
    max_vertices: MaxVertices = MAX_VERTICES,
    output: Output = "table",
) -> None:
    """Take documents back, and list them. Each must meet all the kinds of condition given."""
    selection = Selection.requested(files or (), document or (), read_pairs(where or (), "--where"))
    if isinstance(corpus := one_of(context, store, broker), Path):
        from verblattice.pipeline import amending

        with progress_bars() as progress:
            found = [
                one.record()
                for one in amending.remove(corpus, selection, dry_run, max_vertices, progress)
            ]
    else:
        from verblattice.pipeline import kafka_amending

        found = [
            one.record(has_counts=False)
            for one in kafka_amending.remove(corpus, selection, dry_run)
        ]
    show_documents(found, output)
    sys.stdout.flush()
    say(f"{'Would remove' if dry_run else 'Removed'} {counted(len(found), 'documents')}.")
