import sys
from functools import partial

from verblattice.cli.options import including, profile_options, source_options
from verblattice.cli.reporting import conclude, report
from verblattice.consumers.sources import Sources
from verblattice.records.profile import Profile


@including(sources=source_options, profile=profile_options)
def clauses(sources: Sources, profile: Profile) -> None:
    """Print the clause records that files yield, as JSON Lines. Nothing is stored."""
    from verblattice.consumers.files import FileReader
    from verblattice.consumers.preview import Preview, as_clause_lines

    preview = Preview(profile, partial(as_clause_lines, profile), sys.stdout.buffer.write)
    reader = FileReader(preview, report, sources.hints())
    reader.read_all(sources.some_files(), lambda *_: None)
    conclude(reader.summary, "Read")
