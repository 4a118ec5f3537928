"""A whole translation as users get it: its citation form, and a pair of sentences that shows it."""

from collections.abc import Sequence

from verblattice.entries.citing import citation
from verblattice.entries.examples import awkwardness, marks
from verblattice.entries.uses import Use
from verblattice.entries.wording import Parsed
from verblattice.languages import language
from verblattice.records.notation import Slots
from verblattice.records.published import ExamplePair
from verblattice.translations.pairing import Side

SAMPLE = 8
"""So many of its uses are read, drawn by their digests."""

Sides = tuple[Side, Side]


def cited(verb: str, slots: Slots, code: str, sides: Sequence[Side]) -> str:
    uses = [Parsed(side.text, side.clause) for side in sides if side.text and side.clause]
    return citation(verb, slots, uses, language(code))


def example(source: Slots, target: Slots, sample: Sequence[Sides]) -> ExamplePair | None:
    def faults(sides: Sides) -> tuple[float, str, str]:
        slots = sum(len(side.clause.slots) for side in sides if side.clause)
        return awkwardness(sides[0].text) + slots, sides[0].text, sides[1].text

    if not (best := min((sides for sides in sample if sides[0].text), key=faults, default=None)):
        return None
    return ExamplePair(best[0].text, best[1].text, _marks(source, best[0]), _marks(target, best[1]))


def _marks(slots: Slots, side: Side) -> list[tuple[int, int]]:
    return marks("", slots, Use(0, side.text, None, b"", side.clause))
