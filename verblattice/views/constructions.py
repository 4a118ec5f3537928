"""From a construction as people type it to its slots."""

from verblattice.lattice.concordance import Concordance
from verblattice.records.notation import Slots


def as_meant(typed: Slots, clauses: Concordance) -> Slots:
    """Case does not matter, and a bare word that is no slot is a filler, in its commonest slot."""
    slots: Slots = {}
    for name, filler in typed.items():
        slot = slot_as_meant(name, clauses)
        if (
            filler
            and not clauses.frequency_of(slot, filler)
            and clauses.frequency_of(slot, filler.lower())
        ):
            filler = filler.lower()
        elif not filler and not clauses.frequency_of(slot):
            counts = {
                s: clauses.frequency_of(s, name.lower()) for s in clauses.bits if s not in typed
            }
            if any(counts.values()):
                slot, filler = max(counts, key=counts.__getitem__), name.lower()
        slots[slot] = filler or slots.get(slot)
    return slots


def slot_as_meant(name: str, clauses: Concordance) -> str:
    alike = (slot for slot in clauses.bits if slot.lower() == name.lower())
    return name if clauses.frequency_of(name) else next(alike, name)
