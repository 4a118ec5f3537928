"""The files that a user names, and what they say about them."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from verblattice.errors import VerblatticeError
from verblattice.formats import columns
from verblattice.formats.hints import Hints
from verblattice.records.document import Description, absolute
from verblattice.records.profile import Profile, language_code

if TYPE_CHECKING:
    from verblattice.formats.parser import Parser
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
    columns: str | None = None
    model: str | None = None
    """As in `--parser spacy:MODEL`."""
    parser: "Parser | None" = None
    """That model, inside `opened`."""

    @contextmanager
    def opened(self) -> Iterator["Sources"]:
        if not self.model:
            yield self
            return
        from verblattice.formats.parser import Parser

        with Parser(self.model) as parser:
            yield dataclasses.replace(self, parser=parser)

    def with_language(self, request: Profile) -> Profile:
        """A model knows its language, so the user need not give it."""
        return Profile(self.parser.language if self.parser else None).overridden(request)

    def hints(self) -> Hints:
        language = self.target_language and language_code(self.target_language)
        names = columns.requested(self.columns) if self.columns else None
        return Hints(self.verb, language, self.as_sentences, True, names, self.parser)

    def replaced_paths(self) -> list[str]:
        return list(map(absolute, self.replace))

    def files(self) -> list["TextFile"]:
        from verblattice.formats.aligned import AlignedFiles
        from verblattice.formats.text import text_files

        if not self.target and not self.links:
            return text_files(chain.from_iterable(map(_files_at, self.names)), self.encoding)
        language = self.hints().target_language
        if not (self.target and self.links and language and len(self.names) == 1):
            raise VerblatticeError(
                "aligned text needs one source file, with --target, --links and --target-language"
            )
        source, target, links = text_files([*self.names, self.target, self.links], self.encoding)
        return [
            AlignedFiles(
                links.name,
                self.encoding,
                source=source,
                target=target,
                target_language=language,
                columns=self.hints().columns,
            )
        ]

    def some_files(self) -> list["TextFile"]:
        if not self.names:
            raise VerblatticeError("name a FILE, or - for standard input")
        return self.files()


def _files_at(name: str | Path) -> Sequence[str | Path]:
    if not (name and Path(name).is_dir()):
        return [name]
    from verblattice.consumers.listing import files_in

    if not (files := [path for path in files_in(Path(name)) if path.is_file()]):
        raise VerblatticeError(f"the folder {name} holds no files to read")
    return files
