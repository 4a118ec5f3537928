"""What every file format provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verblattice.errors import VerblatticeError
from verblattice.formats.text import LINES, Block, Layout
from verblattice.records.intake import Intake
from verblattice.records.profile import Profile


class Heading(NamedTuple):
    """Where a text starts a document, or describes the one that it is."""

    start: int
    """The end of the record before it."""
    name: str | None
    """None without `# newdoc`, and empty if that gives no id."""
    meta: dict[str, str]


class Format(ABC):
    layout: Layout = LINES
    subject: str | None = None
    """The name that its clauses give to the subject slot, if it fixes one."""
    needs_language = False
    topic: str | None = None
    """Set for our own records."""
    cost = 1
    """How long a character takes to read, against one of CoNLL-U."""
    suits_helpers = True
    """Whether helper processes can read it."""

    @abstractmethod
    def read(self, text: str, first_line: int, intake: Intake) -> None:
        """Add the text's records to `intake`, and a problem for each one that is refused."""

    def prepared(self, blocks: Iterable[Block]) -> Iterable[Block]:
        """The same text, on its way to be read."""
        return blocks

    def headings(self, text: str, is_start: bool) -> Iterator[Heading]:
        """Those in some whole records. `is_start` says that nothing comes before them."""
        return iter(())

    def admit(self, profile: Profile, holder: str) -> None:
        """Raise unless its records can join a corpus of this profile."""
        if self.needs_language and not profile.language:
            raise VerblatticeError(
                f"{holder} has no language, which parsed text needs: give --language"
            )
        profile.joined(Profile(subject=self.subject), holder)

    def is_finished(self, last_record: str, is_quiet: bool) -> bool:
        """Whether a record that nothing follows is whole. A quiet file has long been unchanged."""
        return is_quiet
