"""The files that a user names, and what they say about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from verblattice.errors import VerblatticeError
from verblattice.formats.hints import Hints
from verblattice.records.document import Description, absolute
from verblattice.records.profile import language_code

if TYPE_CHECKING:
    from verblattice.formats.text import TextFile


@dataclass(frozen=True)
class Sources:
    names: Sequence[str | Path]
    verb: str | None = None
    encoding: str = "utf-8"
    target: str | Path | None = None
    links: str | Path | None = None
    target_language: str | None = None
    description: Description = field(default_factory=Description)
    replace: Sequence[str | Path] = ()
    """Files in the corpus that these take the place of."""
    anyway: bool = False
    """Take them though they seem to repeat stored records, or to be in another language."""
    as_sentences: bool = True
    """Whether a file of candidates is read for its sentences."""

    def hints(self) -> Hints:
        language = self.target_language and language_code(self.target_language)
        return Hints(self.verb, language, self.as_sentences)

    def replaced_paths(self) -> list[str]:
        return list(map(absolute, self.replace))

    def files(self) -> list["TextFile"]:
        from verblattice.formats.aligned import AlignedFiles
        from verblattice.formats.text import text_files

        if not self.target and not self.links:
            return text_files(self.names, self.encoding)
        language = self.hints().target_language
        if not (self.target and self.links and language and len(self.names) == 1):
            raise VerblatticeError(
                "aligned text needs one source file, with --target, --links and --target-language"
            )
        source, target, links = text_files([*self.names, self.target, self.links], self.encoding)
        return [
            AlignedFiles(
                links.name, self.encoding, source=source, target=target, target_language=language
            )
        ]

    def some_files(self) -> list["TextFile"]:
        if not self.names:
            raise VerblatticeError("name a FILE, or - for standard input")
        return self.files()
