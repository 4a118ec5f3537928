"""What an update did to a verb's list."""

from msgspec import Struct

from verblattice.records.notation import Slots


class Move(Struct):
    """A construction came if `before` is 0, and went if `after` is."""

    spelling: str
    slots: Slots | None
    """None for a VPC."""
    before: int
    after: int


class Change(Struct):
    time: float
    kind: str
    verb: str
    revision: int
    changed: int
    """Constructions that were added, removed or recounted."""
    total: int
    moves: list[Move] = []
    """The largest of each sort. A very long list has them only now and then."""
