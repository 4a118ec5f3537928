from typing import Annotated

import typer

from verblattice.cli.options import Encoding, FileVerb, StorePath, counting_options, including
from verblattice.cli.output import progress_bars
from verblattice.cli.reporting import conclude, report
from verblattice.daemon.settings import Counting


@including(counting=counting_options)
def ingest(
    counting: Counting,
    store: StorePath,
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="- is standard input.")
    ] = None,
    verb: FileVerb = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Read files into a store, and bring every list up to date.

    What was read before is not counted again. With no file, it only ranks the store anew.
    """
    from verblattice.daemon.ingest import ingest
    from verblattice.formats.text import text_files

    with progress_bars() as progress:
        summary = ingest(store, text_files(files or [], encoding), counting, verb, report, progress)
    conclude(summary, "Took")
