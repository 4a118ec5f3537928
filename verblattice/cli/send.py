from dataclasses import replace
from typing import Annotated

from typer import Option

from verblattice.cli.options import (
    Language,
    broker_options,
    document_options,
    including,
    required,
)
from verblattice.cli.output import progress_bars
from verblattice.cli.reporting import conclude, report
from verblattice.consumers.sources import Sources
from verblattice.kafka.broker import Broker
from verblattice.records.profile import Profile


@including(sources=document_options, broker=broker_options)
def send(
    sources: Sources,
    broker: Broker | None,
    language: Language = None,
    as_sentences: Annotated[
        bool,
        Option("--as-sentences", help="Count a file of candidates, rather than ask about them."),
    ] = False,
) -> None:
    """Send files to the input topics.

    What was sent before is not sent again, so an interrupted send can simply be repeated.
    """
    from verblattice.consumers.files import FileReader
    from verblattice.kafka.patience import Patience
    from verblattice.kafka.sending import KafkaSink

    files, broker, patience = sources.some_files(), required(broker), Patience()
    with replace(sources, as_sentences=as_sentences).opened() as sources:
        request = sources.with_language(Profile.requested(language))
        while True:
            with patience, KafkaSink.opened(broker, request) as sink, progress_bars() as progress:
                patience.may_repeat = all(file.is_rereadable() for file in files)
                reader = FileReader(sink, report, sources)
                reader.read_all(files, progress)
                break
    conclude(reader.summary, "Sent", sink.profile.language)
