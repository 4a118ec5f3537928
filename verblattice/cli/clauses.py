import sys
from functools import partial

from verblattice.cli.options import including, profile_options, source_options
from verblattice.cli.reporting import conclude, report
from verblattice.consumers.sources import Sources
from verblattice.records.profile import Profile


@including(sources=source_options, profile=profile_options)
def clauses(sources: Sources, profile: Profile) -> None:
    """Print the clause records that files yield, as JSON Lines. Nothing is stored."""
    from verblattice.consumers.preview import as_clause_lines, preview
    from verblattice.consumers.sinks import Summary

    files, summary = sources.some_files(), Summary()
    with sources.opened() as sources:
        profile = sources.with_language(profile)
        converter = partial(as_clause_lines, profile)
        lines = preview(files, sources.hints(), profile, converter, report, summary)
        sys.stdout.buffer.writelines(lines)
    conclude(summary, "Read", profile.language)
