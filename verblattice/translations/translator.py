"""The translations of any of one verb's constructions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from verblattice.lattice.concordance import Concordance
from verblattice.lattice.tables import Table
from verblattice.records.notation import SUBJECTS, Slots, in_reading_order, is_core, spell
from verblattice.records.origins import small_digest
from verblattice.records.published import Equivalent, Translated
from verblattice.translations.growing import Answer, Whole, wholes
from verblattice.translations.pairing import Pairing, decode_sides, decode_target
from verblattice.translations.rendering import SAMPLE, Sides, cited, example

MAX_EQUIVALENTS = 5
"""In each language. Past the first, they need two uses."""
LEAST_OBLIQUE_SHARE = 0.1
"""Of a frame's uses, for an oblique to make a frame of its own."""


class Records(NamedTuple):
    """A verb's, by the numbers that its clauses have in place of examples."""

    pairings: Sequence[Pairing]
    targets: Table
    """Each one's place in `distinct_targets`."""
    distinct_targets: Sequence[bytes]


class Translator:
    """It is good until its records change. Nothing depends on the order in which they came."""

    def __init__(self, clauses: Concordance, records: Records, stay: float) -> None:
        self.clauses, self._records, self._stay = clauses, records, stay
        self._numbers = clauses.clauses["example"]
        self._targets = records.targets[self._numbers]
        self._digests = clauses.clauses["citation"].astype(np.int64)
        self._target = cache(lambda number: decode_target(records.distinct_targets[number]))
        self._sides = cache(lambda number: decode_sides(records.pairings[number].sides))
        self._core = sum(bit for slot, bit in clauses.bits.items() if is_core(slot))

    def frames(self, least: int) -> Iterator[Slots]:
        """Each set of core slots that so many clauses have."""
        distinct, sizes = np.unique(self.clauses.patterns & self._core, return_counts=True)
        for pattern in distinct[sizes >= least].tolist():
            yield self.clauses.subject() | {
                s: None for s, bit in self.clauses.bits.items() if bit & pattern
            }

    def branches(self, frame: Slots, least: int) -> Iterator[Slots]:
        """With each of its common obliques, which the walk jumps over, and with a usual filler.

        The walk would miss that filler if no clause went further.
        """
        holders = self.holders(frame)
        longer = [frame] + [
            frame | {slot: None}
            for slot, count in self.clauses.slots(holders).items()
            if slot not in frame and count >= max(least, LEAST_OBLIQUE_SHARE * len(holders))
        ]
        for slots in longer:
            own = self.clauses.holders(slots, holders)
            usual = self.clauses.survey(own).filled(
                len(slots), max(int(len(own) / self._stay) + 1, least)
            )
            yield from (
                slots,
                slots | {s: f for s, f, _ in usual if s in slots and s not in SUBJECTS},
            )

    def holders(self, slots: Slots, without: Collection[str] | None = None) -> Table:
        """By default, a frame of core slots alone has no uses with another such slot."""
        without = self._others(slots) if without is None else without
        return self.clauses.lacking(without, self.clauses.holders(slots))

    def digest(self, slots: Slots, holders: Table) -> int:
        """It changes when their translation may."""
        return int(self._digests[holders].sum()) + small_digest(
            " ".join(self._others(slots)).encode()
        )

    def translated(self, slots: Slots, holders: Table) -> Translated:
        """The holders must be some."""
        holders = holders[self._digests[holders].argsort(kind="stable")]
        targets, counts = self._targets[holders].tolist(), self.clauses.counts[holders].tolist()
        uses: dict[int, int] = {}
        for number, count in zip(targets, counts, strict=True):
            uses[number] = uses.get(number, 0) + count
        by_verb: dict[str, dict[str | None, list[Answer]]] = defaultdict(lambda: defaultdict(list))
        for number, count in uses.items():
            target = self._target(number)
            by_verb[target.language][target.verb].append(Answer(target, count, number))
        numbers = self._numbers[holders].tolist()
        sample = [self._sides(number)[0] for number in numbers[:SAMPLE]]
        assert sample[0].clause
        verb, others = sample[0].clause.verb, self._others(slots)
        found = Translated(
            verb,
            in_reading_order(slots),
            sum(counts) if len(by_verb) == 1 else self._frequency(numbers, targets, counts),
        )
        found.citation, found.without = cited(verb, slots, sample[0].language, sample), others
        for code, groups in sorted(by_verb.items()):
            total = sum(answer.uses for answers in groups.values() for answer in answers)
            for its_verb, whole in self._best(slots, groups):
                own = {answer.number for answer in whole.answers}
                drawn = (n for n, target in zip(numbers, targets, strict=True) if target in own)
                sides = list(map(self._sides, islice(drawn, SAMPLE)))
                found.translations.append(_equivalent(slots, code, its_verb, whole, total, sides))
        found.translations.sort(key=lambda one: -one.frequency)
        return found

    def _others(self, slots: Slots) -> list[str]:
        if any(filler or not (is_core(slot) or slot in SUBJECTS) for slot, filler in slots.items()):
            return []
        return sorted(slot for slot in self.clauses.bits if is_core(slot) and slot not in slots)

    def _best(
        self, source: Slots, groups: dict[str | None, list[Answer]]
    ) -> list[tuple[str, Whole]]:
        sizes = {verb: sum(a.uses for a in answers) for verb, answers in groups.items() if verb}
        found: dict[str, tuple[str, Whole]] = {}
        for verb in sorted(sizes, key=lambda verb: (-sizes[verb], verb))[:MAX_EQUIVALENTS]:
            if found and sizes[verb] == 1:
                break
            for whole in islice(wholes(source, groups[verb], self._stay), MAX_EQUIVALENTS):
                if earlier := found.get(spelling := spell(verb, whole.slots)):
                    whole = Whole(
                        whole.slots,
                        whole.frequency + earlier[1].frequency,
                        whole.answers + earlier[1].answers,
                    )
                if whole.frequency > 1 or not found:
                    found[spelling] = verb, whole
        best = sorted(found, key=lambda one: (-found[one][1].frequency, -sizes[found[one][0]], one))
        return [found[spelling] for spelling in best[:MAX_EQUIVALENTS]]

    def _frequency(self, numbers: list[int], targets: list[int], counts: list[int]) -> int:
        """A sentence that comes again with another target language is not another use."""
        pairs: dict[int, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for number, target, count in zip(numbers, targets, counts, strict=True):
            pairs[self._records.pairings[number].use][self._target(target).language] += count
        return sum(max(languages.values()) for languages in pairs.values())


def _equivalent(
    source: Slots, code: str, verb: str, whole: Whole, total: int, sample: list[Sides]
) -> Equivalent:
    return Equivalent(
        code,
        verb,
        in_reading_order(whole.slots),
        cited(verb, whole.slots, code, [target for _, target in sample]),
        whole.frequency,
        round(whole.frequency / total, 3),
        example(source, whole.slots, sample),
    )
