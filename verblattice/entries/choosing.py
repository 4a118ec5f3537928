"""Which of a verb's constructions belong in its entry, and in what order."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from math import log, log2
from typing import NamedTuple

import numpy as np

from verblattice.lattice.concordance import Concordance
from verblattice.lattice.tables import Table
from verblattice.records.entry import Construction, Origin
from verblattice.records.notation import SUBJECTS, Slots, in_reading_order, spell
from verblattice.records.published import Pvcc

LEAST_FREQUENCY = 3
LEAST_SLIGHT_FREQUENCY, SLIGHT_SHARE = 5, 0.02
"""Among a busy verb's many rare pVCCs, chance alone puts some at f = 3."""
LEAST_FRAME_FREQUENCY = 10
FRAME_LIFT = 2
"""A slot is the verb's own if the verb takes it this many times as often as verbs do."""
SLOTS_LOOKED_AT = 20
MAX_ALTERNATIVES = 3
LEAST_ALTERNATIVE_SHARE = 0.15
LEAST_BARE_SHARE = 0.3
LOYALTY = 0.5
"""A filler is kept if the construction has this share of all its uses in that slot."""
LEAST_SURPRISE = 24
"""Or, outside the subject, at this log-likelihood ratio: p < 10⁻⁶, as there are so many pairs."""
BASIC_SHARE = 0.5
"""A frame with more of the verb's clauses is its basic one, and nothing is nested under it."""


class Background(NamedTuple):
    """The corpus as a whole, from all of its clauses or from a sample of them."""

    sample: Concordance
    total: int

    def frequency(self, slot: str, filler: str | None) -> float:
        return self.sample.frequency_of(slot, filler) * self.total / max(self.sample.total, 1)


@dataclass
class Choice:
    construction: Construction
    holders: Table
    score: float


class Chooser:
    def __init__(self, verb: str, clauses: Concordance, corpus: Background, stay: float) -> None:
        self._verb, self._clauses, self._corpus, self._stay = verb, clauses, corpus, stay
        self._common = clauses.slots(SLOTS_LOOKED_AT)

    def choose(self, pvccs: list[Pvcc], limit: int) -> list[Choice]:
        frames = list(self._frames())
        found: dict[str, Choice] = {}
        own = (self._choice(p.slots, "pvcc") for p in self._promising(pvccs, limit))
        for choice in (
            *own,
            *(f for f in frames if self._is_verbs_own(f) and self._is_complete(f)),
        ):
            if self._is_telling(choice):
                found.setdefault(choice.construction.spelling, choice)
        for choice in self._alternatives([*frames, *found.values()]):
            found.setdefault(choice.construction.spelling, choice)
        best = sorted(found.values(), key=lambda c: (-c.score, c.construction.spelling))[:limit]
        _nest([choice.construction for choice in best])
        return best or ([self._commonest()] if self._clauses.total else [])

    def _promising(self, pvccs: list[Pvcc], limit: int) -> list[Pvcc]:
        def is_no_noise(pvcc: Pvcc) -> bool:
            is_slight = pvcc.frequency < SLIGHT_SHARE * self._clauses.total
            filled = ((slot, filler) for slot, filler in pvcc.slots.items() if filler)
            return pvcc.frequency >= (
                LEAST_SLIGHT_FREQUENCY if is_slight else LEAST_FREQUENCY
            ) and all(self._is_bound(slot, filler, pvcc.frequency) for slot, filler in filled)

        def score(pvcc: Pvcc) -> float:
            return _score(self._log_dice(pvcc.slots, pvcc.frequency), pvcc.frequency)

        return heapq.nlargest(limit, filter(is_no_noise, pvccs), score)

    def _frames(self) -> Iterator[Choice]:
        """Each common slot, with the other slots that it nearly always comes with."""
        for slot, frequency in self._common:
            if frequency >= 2 * LEAST_FREQUENCY and slot not in SUBJECTS:
                slots: Slots = {slot: None}
                holders = self._clauses.holders(slots)
                while other := self._mandatory_slot(slots, holders):
                    slots[other], holders = None, self._clauses.holders({other: None}, holders)
                yield self._choice(slots, "frame", holders)

    def _mandatory_slot(self, slots: Slots, holders: Table) -> str | None:
        """One that these clauses have so often that adding it is a stay."""
        least = self._clauses.frequency(holders) / self._stay
        for slot, frequency in self._common:
            is_possible = slot not in slots and frequency > least
            if (
                is_possible
                and self._clauses.frequency(self._clauses.holders({slot: None}, holders)) > least
            ):
                return slot
        return None

    def _is_verbs_own(self, frame: Choice) -> bool:
        """Judged by its first slot, the one that it was made for."""
        slot = min(frame.construction.slots, key=self._clauses.frequency_of)
        rate = self._clauses.frequency_of(slot) / self._clauses.total
        usual = self._corpus.frequency(slot, None) / max(self._corpus.total, 1)
        return frame.construction.frequency >= LEAST_FRAME_FREQUENCY and rate >= FRAME_LIFT * usual

    def _is_complete(self, frame: Choice) -> bool:
        """*take + OBJ + of* is not: it is only the way to *take care of*."""
        slots, frequency = frame.construction.slots, frame.construction.frequency
        tops = (top for slot in slots for top in self._clauses.fillers(frame.holders, slot, 1))
        return all(frequency / count >= self._stay for _, count in tops)

    def _is_telling(self, choice: Choice) -> bool:
        slots = choice.construction.slots
        if slots.keys() - SUBJECTS or any(slots.values()):
            return True
        # Every clause holds the bare verb. It is a construction only if the verb often stands so.
        bare = choice.holders[self._clauses.clauses["size"][choice.holders] <= len(slots)]
        choice.score = _score(choice.construction.log_dice, self._clauses.frequency(bare) or 1)
        return self._clauses.frequency(bare) >= LEAST_BARE_SHARE * self._clauses.total

    def _is_bound(self, slot: str, filler: str, frequency: int) -> bool:
        """Whether the filler belongs to the construction, and not just to the corpus's topics."""
        anywhere = max(self._corpus.frequency(slot, filler), frequency)
        if frequency >= LOYALTY * anywhere:
            return True
        expected = anywhere * self._clauses.total / max(self._corpus.total, 1)
        surprise = 2 * (frequency * log(frequency / expected) - (frequency - expected))
        return slot not in SUBJECTS and frequency > expected and surprise >= LEAST_SURPRISE

    def _alternatives(self, choices: list[Choice]) -> Iterator[Choice]:
        """A few fillers, none of which would be a stay alone, that would be one together."""
        for choice in choices:
            slots, frequency = choice.construction.slots, choice.construction.frequency
            least = max(LEAST_FREQUENCY, LEAST_ALTERNATIVE_SHARE * frequency)
            for slot in slots if frequency >= 2 * LEAST_FREQUENCY else ():
                if slots[slot] is None and slot not in SUBJECTS:
                    top = self._clauses.fillers(choice.holders, slot, MAX_ALTERNATIVES)
                    counts = {filler: count for filler, count in top if count >= least}
                    together = sum(counts.values())
                    if counts and frequency / together < self._stay <= frequency / top[0][1]:
                        yield from self._joined(choice, slot, list(counts))

    def _joined(self, frame: Choice, slot: str, fillers: list[str]) -> Iterator[Choice]:
        parts = [self._clauses.holders({slot: filler}, frame.holders) for filler in fillers]
        # *take part* and *take care* each go on in their own way, so they are no alternatives.
        if any(self._mandatory_slot(frame.construction.slots, part) for part in parts):
            return
        slots, holders = frame.construction.slots | {slot: "/".join(fillers)}, np.concatenate(parts)
        rivals = sum(self._corpus.frequency(slot, filler) for filler in fillers)
        joined = self._choice(slots, "alternatives", np.sort(holders), rivals)
        joined.construction.alternatives = {slot: fillers}
        yield joined

    def _commonest(self) -> Choice:
        """The set of slots that most clauses have."""
        sets = np.zeros(len(self._clauses.clauses), np.int64)
        for bit, (slot, _) in enumerate(self._common):
            sets[self._clauses.holders({slot: None})] += 1 << bit
        distinct, places = np.unique(sets, return_inverse=True)
        best = int(distinct[np.bincount(places, self._clauses.clauses["count"]).argmax()])
        slots = [slot for bit, (slot, _) in enumerate(self._common) if best >> bit & 1]
        return self._choice(dict.fromkeys(slots), "commonest")

    def _choice(
        self,
        slots: Slots,
        origin: Origin,
        holders: Table | None = None,
        rivals: float | None = None,
    ) -> Choice:
        holders = self._clauses.holders(slots) if holders is None else holders
        frequency = self._clauses.frequency(holders)
        log_dice = self._log_dice(slots, frequency, rivals)
        construction = Construction(self._verb, in_reading_order(slots), frequency, origin)
        construction.spelling, construction.log_dice = spell(self._verb, slots), round(log_dice, 2)
        construction.share = round(frequency / self._clauses.total, 4)
        return Choice(construction, holders, _score(log_dice, frequency))

    def _log_dice(self, slots: Slots, frequency: int, rivals: float | None = None) -> float:
        """Between the verb and the construction's rarest element."""
        if rivals is None:
            frequencies = (self._corpus.frequency(slot, filler) for slot, filler in slots.items())
            rivals = min(frequencies, default=self._corpus.total)
        return 14 + log2(2 * max(frequency, 1) / (self._clauses.total + max(rivals, frequency)))


def _score(log_dice: float, frequency: int) -> float:
    return log_dice + log2(frequency)


def _nest(constructions: list[Construction]) -> None:
    """Each under the longest of the shorter forms that it extends."""
    parents = [(n, c) for n, c in enumerate(constructions) if c.share <= BASIC_SHARE]
    for construction in constructions:
        shorter = [
            (n, c) for n, c in parents if c is not construction and _extends(construction, c)
        ]
        if shorter:
            construction.parent = min(shorter, key=lambda pair: pair[1].frequency)[0]


def _extends(longer: Construction, shorter: Construction) -> bool:
    return all(
        slot in longer.slots
        and (
            filler in (None, longer.slots[slot])
            or longer.slots[slot] in shorter.alternatives.get(slot, ())
        )
        for slot, filler in shorter.slots.items()
    )
