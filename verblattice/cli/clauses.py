import sys

from verblattice.cli.options import Encoding, Files, FileVerb, including, profile_options
from verblattice.cli.reporting import conclude, report
from verblattice.records.profile import Profile


@including(profile=profile_options)
def clauses(
    files: Files, profile: Profile, verb: FileVerb = None, encoding: Encoding = "utf-8"
) -> None:
    """Print the clause records that files yield, as JSON Lines. Nothing is stored."""
    from verblattice.consumers.files import FileReader
    from verblattice.consumers.preview import Preview
    from verblattice.formats.text import text_files

    reader = FileReader(Preview(profile, sys.stdout.buffer.write), report, verb)
    reader.read_all(text_files(files, encoding), lambda *_: None)
    conclude(reader.summary, "Read")
