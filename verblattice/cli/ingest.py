from verblattice.cli.options import StorePath, counting_options, document_options, including
from verblattice.cli.output import progress_bars
from verblattice.cli.reporting import conclude, report
from verblattice.consumers.sources import Sources
from verblattice.pipeline.counting import Counting


@including(sources=document_options, counting=counting_options)
def ingest(store: StorePath, sources: Sources, counting: Counting) -> None:
    """Read files into a store, and bring every list up to date.

    A sentence counts once, so giving a file again is safe, and a corrected one replaces itself.
    With no file, it only ranks the store anew.
    """
    from verblattice.pipeline.ingest import ingest

    with progress_bars() as progress:
        summary = ingest(store, sources, counting, report, progress)
    conclude(summary, "Took", summary.language)
