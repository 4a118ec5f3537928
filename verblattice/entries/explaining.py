"""The walk from a construction, step by step, as in the paper's Fig. 4."""

from collections.abc import Iterator, Sequence

import numpy as np

from verblattice.entries.reasons import JOINED, entry_reason, list_reason
from verblattice.lattice.concordance import Concordance
from verblattice.lattice.lattice import Lattice, rules_of
from verblattice.lattice.lookup import find_vertex, next_step
from verblattice.lattice.tables import LISTED, NONE, ROOT
from verblattice.records.entry import Construction, Explanation, Move, Neighbour, Step
from verblattice.records.notation import Slots, in_reading_order, length, spell
from verblattice.records.thresholds import Thresholds

SHOWN_NEIGHBOURS = 6


class Explainer:
    """The lattice, ranked by these thresholds, decides each step. This only puts it in words."""

    def __init__(self, verb: str, lattice: Lattice, thresholds: Thresholds) -> None:
        self._verb, self._tables, self._thresholds = verb, lattice.tables, thresholds
        self.clauses = Concordance(lattice)

    def explain(self, slots: Slots, lines: Sequence[Construction]) -> Explanation:
        """`lines` are the entry's."""
        walk = list(self._walk(slots, self._vertex(slots)))
        first, end = walk[0], self._vertex(walk[-1].slots)
        is_end_listed = bool(end != NONE and self._tables.vertices[end]["flags"] & LISTED)
        has_alternatives = first.frequency and not all(
            self.clauses.frequency_of(*element) for element in slots.items()
        )
        return Explanation(
            self._verb,
            first.slots,
            first.frequency,
            is_end_listed and len(walk) == 1,
            JOINED if has_alternatives else list_reason(walk, is_end_listed, self._thresholds),
            walk,
            entry_reason(slots, first.frequency, lines),
        )

    def _walk(self, slots: Slots, vertex: int) -> Iterator[Step]:
        while True:
            following = (
                NONE
                if vertex == NONE
                else next_step(self._tables, rules_of(self._thresholds), vertex)
            )
            target = None if following == NONE else self._slots(following)
            yield self._step(slots, target)
            if target is None:
                return
            slots, vertex = target, following

    def _step(self, slots: Slots, target: Slots | None) -> Step:
        clauses, (stay, jump) = self.clauses, (self._thresholds.stay, self._thresholds.jump)
        holders = clauses.holders(slots)
        f = clauses.frequency(holders)
        longer = clauses.additions(slots, holders, SHOWN_NEIGHBOURS)
        shorter = ((less, clauses.frequency(clauses.holders(less))) for less in _shortened(slots))
        upper = self._shown([(s, n, f / n, f / n < stay) for s, n in longer], target)
        lower = self._shown(
            [(s, n, n / max(f, 1), f > 0 and n / f > jump) for s, n in shorter], target
        )
        upper = upper[:SHOWN_NEIGHBOURS]

        move: Move = (
            "stop" if target is None else "stay" if length(target) > length(slots) else "jump"
        )
        if f < 2:
            reason = "No walk comes to a vertex of fewer than two clauses."
        elif move == "stay":
            reason = f"A stay: {upper[0].ratio:.2f} < {stay:g}."
        else:
            reason = (
                f"No stay: {upper[0].ratio:.2f} ≥ {stay:g}. "
                if upper
                else "No stay: nothing is above. "
            )
            if move == "jump":
                reason += f"A jump: {lower[0].ratio:.2f} > {jump:g}."
            elif lower and lower[0].qualifies:
                reason += (
                    f"No jump: {lower[0].ratio:.2f} > {jump:g}, but it would drop the last filler."
                )
            else:
                reason += (
                    f"No jump: {lower[0].ratio:.2f} ≤ {jump:g}."
                    if lower
                    else "No jump: nothing is below."
                )
        spelling = spell(self._verb, slots)
        return Step(in_reading_order(slots), spelling, f, length(slots), move, reason, upper, lower)

    def _shown(
        self, found: list[tuple[Slots, int, float, bool]], target: Slots | None
    ) -> list[Neighbour]:
        found.sort(key=lambda neighbour: (-neighbour[1], neighbour[0] != target))
        return [
            Neighbour(
                in_reading_order(slots), spell(self._verb, slots), f, round(ratio, 4), qualifies
            )
            for slots, f, ratio, qualifies in found
        ]

    def _vertex(self, slots: Slots) -> int:
        elements = [
            (filler is None, self.clauses.element(slot), self.clauses.element(slot, filler))
            for slot, filler in slots.items()
        ]
        spelling = np.array([element for _, _, element in sorted(elements)], np.int64)
        return NONE if NONE in spelling else find_vertex(self._tables, spelling)

    def _slots(self, vertex: int) -> Slots:
        elements = []
        while vertex != ROOT:
            elements.append(int(self._tables.vertices[vertex]["element"]))
            vertex = self._tables.vertices[vertex]["parent"]
        return self.clauses.slots_of(elements)


def _shortened(slots: Slots) -> Iterator[Slots]:
    for slot, filler in slots.items():
        yield slots | {slot: None} if filler else {s: f for s, f in slots.items() if s != slot}
