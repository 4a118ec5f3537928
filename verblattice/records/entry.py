"""Dictionary entries and explanations, as users get them."""

from typing import Literal

from msgspec import Struct

from verblattice.records.notation import Slots
from verblattice.records.published import Vpc

Origin = Literal["pvcc", "frame", "alternatives", "commonest"]
Move = Literal["stay", "jump", "stop"]


class Citation(Struct):
    text: str
    source: str | None
    marks: list[tuple[int, int]]
    """Where the construction's words start and end in the text, in characters."""


class Filler(Struct):
    filler: str
    frequency: int


class Construction(Struct):
    verb: str
    slots: Slots
    frequency: int
    origin: Origin
    """A pVCC; a frame that the walk jumps over; fillers that are mandatory only together; or,
    for a verb that has none of those, its commonest frame."""
    spelling: str = ""
    share: float = 0
    """Of the verb's clauses."""
    log_dice: float = 0
    parent: int | None = None
    """The place, in the entry's list, of the shorter form that it stands under."""
    alternatives: dict[str, list[str]] = {}
    fillers: dict[str, list[Filler]] = {}
    """The typical ones of each free slot."""
    examples: list[Citation] = []


class Entry(Struct):
    verb: str
    frequency: int
    constructions: list[Construction]
    """Best first."""
    phrasal: list["Entry"] = []
    vpcs: list[Vpc] = []
    revision: int = 0
    notes: list[str] = []


class Neighbour(Struct):
    slots: Slots
    spelling: str
    frequency: int
    ratio: float
    """The higher f over the lower."""
    qualifies: bool
    """Whether the ratio is that of a stay, for an upper neighbour, or else of a jump."""


class Step(Struct):
    slots: Slots
    spelling: str
    frequency: int
    length: int
    move: Move
    reason: str
    upper: list[Neighbour]
    lower: list[Neighbour]


class Explanation(Struct):
    verb: str
    slots: Slots
    frequency: int
    is_pvcc: bool
    answer: str
    """Why it is, or is not, in the list."""
    walk: list[Step]
    """From the construction itself to where a walk from it ends."""
    notes: list[str] = []
