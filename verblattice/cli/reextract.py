from pathlib import Path
from typing import Annotated

from typer import Context, Option

from verblattice.cli.options import (
    Encoding,
    MaxVertices,
    StoreOrKafka,
    broker_options,
    including,
    one_of,
)
from verblattice.cli.output import counted, progress_bars, say
from verblattice.kafka.broker import Broker
from verblattice.records.document import FORMAT_1
from verblattice.records.limits import MAX_VERTICES


@including(broker=broker_options)
def reextract(
    context: Context,
    broker: Broker | None,
    lemmas: Annotated[
        Path | None,
        Option(
            help="The corpus's table of corrections from now on: wrong, a tab, right.",
            metavar="FILE",
        ),
    ] = None,
    encoding: Encoding = "utf-8",
    store: StoreOrKafka = None,
    max_vertices: MaxVertices = MAX_VERTICES,
) -> None:
    """Read the kept trees again, where the rules or the corrections to lemmas have changed."""
    from verblattice.formats.lemma_list import corrections

    corpus = one_of(context, store, broker)
    table = corrections(lemmas, encoding) if lemmas else None
    with progress_bars() as progress:
        if isinstance(corpus, Path):
            from verblattice.pipeline import amending

            done = amending.reextract(corpus, table, max_vertices, progress)
        else:
            from verblattice.pipeline import kafka_amending

            done = kafka_amending.reextract(corpus, table, progress)
    if lemmas:
        say(f"The table now has {counted(done.corrections, 'corrections')}, for new text too.")
    if done.documents:
        changed = counted(done.corrected, "sentences")
        say(f"Read {counted(done.documents, 'documents')} again. Lemmas changed in {changed}.")
    else:
        say("No document was read by other rules, so there was nothing to read again.")
    if done.has_format_1:
        say(f"The document {FORMAT_1} has no trees, and stays as it is.")
