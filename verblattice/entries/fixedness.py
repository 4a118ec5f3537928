"""How fixed an expression is, from 0 to 1. Each factor can only lower it."""

from collections.abc import Sequence

from verblattice.entries.wording import Parsed, lender, wordings
from verblattice.records.notation import SUBJECTS, Slots

FIXED = 0.4
"""From here up, an entry marks a line."""
UNKNOWN = 0.5
"""The rigidity of a filler that is no noun, or whose wording is not known."""
WITH_ARTICLE, GOVERNING_NOTHING = 0.7, 0.85
LOYALTY_POWER = 0.3


def fixedness(
    slots: Slots, frequency: int, loyalty: float, spread: float, uses: Sequence[Parsed]
) -> float:
    """`loyalty` is its share of its rarest element's uses with any verb."""
    filled = [slot for slot, filler in slots.items() if filler and slot not in (*SUBJECTS, "EXPL")]
    rigidity = max((_rigidity(slot, uses) for slot in filled), default=0)
    governing = 1 if any(lender(uses, slot) for slot in slots) else GOVERNING_NOTHING
    evidence = frequency / (frequency + 1)
    return round(
        float(rigidity * governing * min(loyalty, 1) ** LOYALTY_POWER * spread * evidence), 3
    )


def _rigidity(slot: str, uses: Sequence[Parsed]) -> float:
    """The share of its commonest wording, which counts most if it is bare and singular."""
    found = wordings(uses, slot)
    return max((share * (WITH_ARTICLE if any(one) else 1) for one, share in found), default=UNKNOWN)
