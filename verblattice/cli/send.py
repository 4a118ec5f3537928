from verblattice.cli.options import (
    Encoding,
    Files,
    FileVerb,
    Language,
    broker_options,
    including,
    required,
)
from verblattice.cli.output import progress_bars
from verblattice.cli.reporting import conclude, report
from verblattice.consumers.broker import Broker
from verblattice.records.profile import Profile


@including(broker=broker_options)
def send(
    files: Files,
    broker: Broker | None,
    verb: FileVerb = None,
    encoding: Encoding = "utf-8",
    language: Language = None,
) -> None:
    """Send files to the input topics.

    What was sent before is not sent again, so an interrupted send can simply be repeated.
    """
    from verblattice.consumers.files import FileReader
    from verblattice.consumers.kafka.sending import KafkaSink
    from verblattice.formats.text import text_files

    sources, request = text_files(files, encoding), Profile.requested(language)
    with KafkaSink.opened(required(broker), request) as sink, progress_bars() as progress:
        reader = FileReader(sink, report, verb)
        reader.read_all(sources, progress)
    conclude(reader.summary, "Sent")
