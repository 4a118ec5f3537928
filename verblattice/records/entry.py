"""Dictionary entries and explanations, as users get them."""

from typing import Literal

from msgspec import Struct

from verblattice.records.notation import Slots
from verblattice.records.published import Equivalent, Translated, Vpc

Origin = Literal["pvcc", "collocation", "frame", "alternatives", "commonest"]
Move = Literal["stay", "jump", "stop"]


class Citation(Struct):
    text: str
    source: str | None
    marks: list[tuple[int, int]]
    """Where the construction's words start and end in the text, in characters."""
    document: str | None = None


class Filler(Struct):
    filler: str
    frequency: int


class NounUsage(Struct):
    article: str
    """The usual one's lemma, or a word such as *no*; "POSS" for a possessive, and "" for none."""
    article_share: float
    plural: float


class Usage(Struct):
    """Shares, in a sample of a construction's own uses."""

    sample: int
    passive: float
    negated: float
    nouns: dict[str, NounUsage]
    """For each slot that is filled by one."""


class Construction(Struct):
    verb: str
    slots: Slots
    frequency: int
    origin: Origin
    """A pVCC; a collocation or a frame that the exact list lacks; fillers that are mandatory only
    together; or, for a verb that has none of those, its commonest frame."""
    spelling: str = ""
    citation: str = ""
    variants: list[str] = []
    """Other citation forms that many of its uses have."""
    documents: int = 0
    without: list[str] = []
    """The slots that make some of its uses those of other frames, as *for* does after *look*."""
    plain: int = 0
    """Its uses that have none of those."""
    is_weak: bool = False
    usage: Usage | None = None
    fixedness: float = 0
    """From 0 to 1, by the counts and the wording."""
    is_fixed: bool = False
    share: float = 0
    """Of the verb's clauses."""
    log_dice: float = 0
    parent: int | None = None
    """The place, in the entry's list, of the shorter form that it stands under."""
    alternatives: dict[str, list[str]] = {}
    fillers: dict[str, list[Filler]] = {}
    """The typical ones of each free slot."""
    examples: list[Citation] = []
    translations: list[Equivalent] = []


class Entry(Struct):
    verb: str
    frequency: int
    constructions: list[Construction]
    """Best first."""
    more: int = 0
    """How many weaker ones are left out."""
    listed: int = 0
    """The length of the verb's exact list."""
    phrasal: list["Entry"] = []
    vpcs: list[Vpc] = []
    translated: list[Translated] = []
    """The commonest constructions of the aligned text that are not among its lines."""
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
    """Why it is, or is not, in the exact list."""
    walk: list[Step]
    """From the construction itself to where a walk from it ends."""
    in_entry: str
    """Whether the entry has a line for it, and if not, where its uses are."""
    notes: list[str] = []
