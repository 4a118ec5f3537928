"""Where the records of files go, and what the user is told of it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from verblattice.consumers.barren import Barrenness
from verblattice.consumers.converting import Converter
from verblattice.errors import UnparsedError, VerblatticeError
from verblattice.formats.base import Format
from verblattice.records.decoding import Problem
from verblattice.records.document import Withdrawal
from verblattice.records.file_progress import Archive, Note
from verblattice.records.intake import Tally
from verblattice.records.profile import Profile

if TYPE_CHECKING:
    from verblattice.consumers.repeats import Places

Progress = Callable[[str, int, int | None], None]
"""Is told the stage, how much of it is done, and of how much."""
Report = Callable[[str, Problem], None]
"""Is told a file's name, and what was wrong in it."""


class Sink(Protocol):
    """A store, or Kafka."""

    commit_size: int
    """The characters of input worth a commit."""
    is_exclusive: bool
    """Whether no one else can write to it meanwhile."""

    @property
    def archive(self) -> Archive: ...

    @property
    def profile(self) -> Profile: ...

    def begin(self, file_format: Format, opening: int | None) -> None:
        """Make ready for a file, or refuse its format. `opening` is None for a pipe."""

    def converter(self) -> Converter:
        """What turns records into the form that `add` takes."""

    def add(self, converted: Any, places: "Places | None", tally: Tally) -> None:
        """`places` are the real ones of the records, if they need any."""

    def commit(self, notes: list[Note], withdrawals: list[Withdrawal]) -> Counter[str]:
        """Make these and what was added last, together or not at all.

        Returns how many of the sentences and pairs were known already, if it can tell.
        """

    def pause(self) -> None:
        """All is committed, and a pipe has gone quiet."""


@dataclass
class Summary(Tally):
    repeats: list[str] = field(default_factory=list)
    """Files that held nothing new."""
    remarks: list[str] = field(default_factory=list)
    """What became of files that had changed, or that repeat others."""
    lacks: list[str] = field(default_factory=list)
    """Why a file, or a list, gave nothing."""
    failures: list[str] = field(default_factory=list)
    """Why whole files were refused."""
    unparsed: int = 0
    """How many of those seemed to be raw text. Only the first is among the failures."""
    signal: int | None = None
    """The one that ended the reading of a pipe, if any did."""
    verbs: int = 0
    """In the whole store, as are the next three."""
    language: str | None = None
    listed: dict[str, int] = field(default_factory=dict)
    suspended: list[str] = field(default_factory=list)

    def note(self, name: str, barrenness: Barrenness) -> None:
        if barrenness.cause:
            self.lacks.append(f"{name}: {barrenness.cause}")

    def fail(self, fault: str, error: VerblatticeError) -> None:
        self.unparsed += (is_unparsed := isinstance(error, UnparsedError))
        if not is_unparsed or self.unparsed == 1:
            self.failures.append(fault)
