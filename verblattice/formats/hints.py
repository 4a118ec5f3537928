"""What some formats leave unsaid."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from verblattice.formats.parser import Parser


class Hints(NamedTuple):
    verb: str | None = None
    target_language: str | None = None
    as_sentences: bool = True
    """Whether a file of candidates is read for its sentences."""
    needs_trees: bool = True
    columns: list[str] | None = None
    parser: "Parser | None" = None
