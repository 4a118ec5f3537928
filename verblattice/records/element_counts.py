"""How often verbs have each element: a slot, or a slot with a filler."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.typing import NDArray


class ElementChanges(NamedTuple):
    """Of one verb."""

    keys: "NDArray[Any]"
    """The elements' digests."""
    counts: "NDArray[Any]"
    """What each gained, or lost."""
    slots: list[str]
    """The names of the slots that it did not have before."""
