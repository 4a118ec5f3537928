"""The constructions that a verb's entry may hold. The rules are the same for every language.

A *collocation* starts from a filler, and a *frame* from a set of core slots. Each grows as a walk
does, by stays, and branches where a part of its uses has a further slot of its own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from verblattice.entries.association import Background, Element, keyness
from verblattice.entries.uses import Use, Uses
from verblattice.entries.wording import Parsed, lender, parsed, wordings
from verblattice.lattice.concordance import Concordance, Survey
from verblattice.lattice.tables import Table
from verblattice.records.entry import Origin
from verblattice.records.notation import SUBJECTS, Slots, is_core

LEAST_FREQUENCY = 3
FILLERS_LOOKED_AT, FILLERS_GROWN, SLOTS_LOOKED_AT, FRAMES_GROWN = 400, 80, 24, 10
LEAST_LIFT, OWN_LIFT = 1.5, 2.5
"""How many times as often as in the corpus an element must come: to be shown, and to belong."""
LEAST_KEYNESS, SURE_KEYNESS = 3.84, 10.83
"""p < 0.05, and p < 0.001."""
BRANCH_SHARE, BRANCHES_LOOKED_AT = 0.2, 3
MAX_ALTERNATIVES, LEAST_ALTERNATIVE_SHARE = 3, 0.15
GLIMPSE = 256
"""So many of a large line's uses tell whether its fillers are worth counting."""
FIXED_WORDING, WORDINGS_LOOKED_AT = 2 / 3, 12

Sampler = Callable[[Table, int], list[Use]]


@dataclass(eq=False)
class Candidate:
    slots: Slots
    """Without a free subject."""
    holders: Table
    origin: Origin
    clauses: Concordance
    lift: float = 1
    keyness: float = 0
    """Both are of the element that it was made for."""

    @cached_property
    def frequency(self) -> int:
        return self.clauses.frequency(self.holders)

    @cached_property
    def survey(self) -> Survey:
        return self.clauses.survey(self.holders)

    @cached_property
    def further_slots(self) -> dict[str, int]:
        """Those of its holders, each with its frequency, the highest first."""
        counts = self.clauses.slots(self.holders).items()
        return {s: n for s, n in counts if s not in self.slots and s not in SUBJECTS}

    @cached_property
    def plain(self) -> Table:
        """Its holders that have no other core slot."""
        return self.clauses.lacking(self.other_core_slots(), self.holders)

    def extended(self, added: Slots) -> "Candidate":
        holders = self.clauses.holders(added, self.holders)
        return Candidate(
            self.slots | added, holders, self.origin, self.clauses, self.lift, self.keyness
        )

    def extends(self, shorter: "Candidate") -> bool:
        return (
            self is not shorter
            and self.slots.keys() >= shorter.slots.keys()
            and all(
                slot in self.slots
                and (filler in (None, own := self.slots[slot]) or own in (filler or "").split("/"))
                for slot, filler in shorter.slots.items()
            )
        )

    def other_core_slots(self) -> list[str]:
        """Those that some of its holders have."""
        return sorted(filter(is_core, self.further_slots))

    def common_fillers(self, slot: str, limit: int, least: float) -> dict[str, int]:
        """Nothing, if the three commonest are far from half of its uses."""
        is_large = len(self.holders) == self.frequency > 4 * GLIMPSE
        if is_large and sum(n for _, n in self._glimpse.fillers(slot, 3)) < GLIMPSE / 4:
            return {}
        return dict(self.survey.fillers(slot, limit, least))

    @cached_property
    def _glimpse(self) -> Survey:
        return self.clauses.survey(self.holders[:: len(self.holders) // GLIMPSE].copy())

    def fillers(self) -> dict[str, str]:
        return {slot: filler for slot, filler in self.slots.items() if filler}

    def is_sure(self) -> bool:
        return self.lift >= OWN_LIFT and self.keyness >= SURE_KEYNESS


class Gatherer:
    def __init__(self, uses: Uses, corpus: Background, stay: float, sample: Sampler) -> None:
        self._clauses = clauses = uses.clauses
        self._corpus, self._stay, self._sample = corpus, stay, sample
        self._slots = [slot for slot in clauses.bits if slot not in SUBJECTS][:SLOTS_LOOKED_AT]
        self._filled = clauses.whole.filled(FILLERS_LOOKED_AT, LEAST_FREQUENCY)
        elements = [*((slot, None) for slot in clauses.bits), *(one[:2] for one in self._filled)]
        self._in_corpus = dict(zip(elements, corpus.frequencies(elements), strict=True))

    def in_corpus(self, slot: str, filler: str | None) -> float:
        """A filler may be several, with slashes between them."""
        if filler and self._clauses.element(slot, filler) < 0:
            return sum(self.in_corpus(slot, one) for one in filler.split("/"))
        if (slot, filler) not in self._in_corpus:
            (self._in_corpus[slot, filler],) = self._corpus.frequencies([(slot, filler)])
        return max(self._in_corpus[slot, filler], self._clauses.frequency_of(slot, filler))

    def candidates(self) -> list[Candidate]:
        collocations = [one for seed in self._collocations() for one in self._grown(seed)]
        frames = list(self._frames(collocations))
        joined = [one for frame in frames for one in self._alternatives(frame)]
        found: dict[frozenset[Element], Candidate] = {}
        for one in (*collocations, *frames, *joined):
            found.setdefault(frozenset(one.slots.items()), one)
        return list(filter(self._is_whole, found.values()))

    def _is_whole(self, line: Candidate) -> bool:
        """Not *take + OBJ + of*, which is only the way to *take care of* and its like."""
        if line.slots.get("EXPL", "") is None:
            return False
        return not any(self._is_orphan(slot, line.plain, line) for slot in line.slots)

    def _is_orphan(self, slot: str, holders: Table, line: Candidate) -> bool:
        """Whether it belongs to a filler that the line leaves free."""
        # An adjective's clause is a frame all the same: *be ADJ to do sth*.
        lenders = {
            s
            for s, f in line.slots.items()
            if not f and s != slot and (s != "PRED" or not is_core(slot))
        }
        return bool(lenders) and lender(self._worded(holders), slot) in lenders

    def _worded(self, holders: Table) -> list[Parsed]:
        return parsed(self._sample(holders, WORDINGS_LOOKED_AT))

    def commonest(self) -> Candidate:
        """The set of slots that most clauses have."""
        best = self._patterns(
            self._clauses.everything, [s for s in self._clauses.bits if s not in SUBJECTS]
        )[0][0]
        return Candidate(best, self._clauses.holders(best), "commonest", self._clauses)

    def _association(self, element: Element, count: float, among: float) -> tuple[float, float]:
        """Its lift and keyness in so many of some clauses, against the rest of the corpus."""
        anywhere, total = max(self.in_corpus(*element), count), max(self._corpus.total, among)
        if total < 2 * self._clauses.total:  # There are too few other verbs to say what is usual.
            return OWN_LIFT, min(count, 2 * SURE_KEYNESS)
        rest = min(anywhere - count, total - among)
        return count / among / (anywhere / total), float(keyness(count, among, rest, total - among))

    def _collocations(self) -> Iterator[Candidate]:
        total = self._clauses.total
        scored = [(self._association((s, f), n, total), s, f) for s, f, n in self._filled]
        for (lift, key), slot, filler in sorted(scored, key=lambda one: -one[0][1])[:FILLERS_GROWN]:
            is_subject = slot in SUBJECTS
            if lift >= LEAST_LIFT and key >= (2 * SURE_KEYNESS if is_subject else LEAST_KEYNESS):
                holders = self._clauses.holders({slot: filler})
                yield Candidate({slot: filler}, holders, "collocation", self._clauses, lift, key)

    def _grown(self, line: Candidate) -> Iterator[Candidate]:
        """It, and each form on the way to its end that has uses of its own, and its branches."""
        while added := self._mandatory(line):
            longer = line.extended(added)
            if line.frequency - longer.frequency >= LEAST_FREQUENCY and not any(added.values()):
                yield line
                yield from self._branches(line, *added)
            line = longer
        yield line
        yield from self._branches(line)

    def _mandatory(self, line: Candidate) -> Slots:
        """An element that so many of its uses have that adding it is a stay."""
        least = max(line.frequency / self._stay, LEAST_FREQUENCY - 0.5)
        for slot, count in line.further_slots.items():
            if count >= least and self._belongs(slot, count, line):
                return {slot: None}
        for slot in (slot for slot, filler in line.slots.items() if not filler):
            for filler in line.common_fillers(slot, 1, least):
                return {slot: filler}
        return {}

    def _belongs(self, slot: str, count: int, line: Candidate) -> bool:
        """Whether a further slot is more than an adjunct that any clause may have."""
        lift, key = self._association((slot, None), count, line.frequency)
        if not is_core(slot) and lift < LEAST_LIFT:
            return False
        holders = line.extended({slot: None}).holders
        if self._is_orphan(slot, holders, line):
            return False
        is_sure = lift >= OWN_LIFT and key >= (
            LEAST_KEYNESS if count == line.frequency else SURE_KEYNESS
        )
        return is_core(slot) or is_sure or lender(self._worded(holders), slot) in line.fillers()

    def _branches(self, line: Candidate, taken: str = "") -> Iterator[Candidate]:
        for slot, count in islice(line.further_slots.items(), BRANCHES_LOOKED_AT):
            if count < LEAST_FREQUENCY or slot == taken:
                continue
            is_common = count >= BRANCH_SHARE * line.frequency
            if (is_common and self._belongs(slot, count, line)) or self._is_worded_otherwise(
                slot, line
            ):
                branch = line.extended({slot: None})
                while added := self._mandatory(branch):
                    branch = branch.extended(added)
                yield branch

    def _is_worded_otherwise(self, added: str, line: Candidate) -> bool:
        """*take the place of*, beside *take place*."""
        others = (
            [use for use in self._worded(line.holders) if added not in use.clause.slots]
            if line.fillers()
            else []
        )
        for slot in line.fillers():
            usual = wordings(others, slot)
            if usual and usual[0][1] >= FIXED_WORDING:
                uses = self._worded(line.extended({added: None}).holders)
                for wording, share in wordings(uses, slot)[:1] if lender(uses, added) else ():
                    return share >= FIXED_WORDING and wording.determiner != usual[0][0].determiner
        return False

    def _frames(self, collocations: list[Candidate]) -> Iterator[Candidate]:
        clauses, core = self._clauses, list(filter(is_core, self._slots))
        for slots, count in self._patterns(clauses.everything, core)[:FRAMES_GROWN]:
            if count < 2:
                return
            frame = Candidate(slots, clauses.holders(slots), "frame", clauses)
            yield frame
            size = clauses.frequency(frame.plain)
            for slot, frequency in islice(clauses.slots(frame.plain).items(), SLOTS_LOOKED_AT):
                if frequency >= LEAST_FREQUENCY and slot not in (*slots, *SUBJECTS, "ADV"):
                    yield from self._with_oblique(frame, slot, frequency, size, collocations)

    def _with_oblique(
        self, frame: Candidate, slot: str, count: int, among: int, collocations: list[Candidate]
    ) -> Iterator[Candidate]:
        lift, key = self._association((slot, None), count, among)
        if lift < LEAST_LIFT or key < LEAST_KEYNESS:
            return
        line = frame.extended({slot: None})
        # Collocations may account for it, as *take part* does for *take + OBJ + in*.
        is_led = np.zeros(len(self._clauses.clauses), np.bool_)
        for other in collocations:
            if other.slots.get(slot, "") is None and other.is_sure():
                is_led[other.holders] = True
        if self._clauses.frequency(line.plain[is_led[line.plain]]) * 2 <= count:
            line.lift, line.keyness = lift, key
            yield from self._grown(line)

    def _patterns(self, holders: Table, slots: list[str]) -> list[tuple[Slots, int]]:
        """Each set of these slots that some clauses have, with its frequency, the highest first."""
        clauses, bits = self._clauses, self._clauses.bits
        patterns = clauses.patterns[holders] & sum(bits[slot] for slot in slots)
        distinct, counts = np.unique(patterns, return_counts=True)
        if clauses.total > len(clauses.clauses):
            counts = np.bincount(distinct.searchsorted(patterns), clauses.counts[holders])
        best = np.lexsort((distinct, -counts))[:FRAMES_GROWN]
        found = zip(distinct[best].tolist(), counts[best].tolist(), strict=True)
        return [({s: None for s in slots if bits[s] & pattern}, int(n)) for pattern, n in found]

    def _alternatives(self, frame: Candidate) -> Iterator[Candidate]:
        """A few fillers, none of which would be a stay alone, that would be one together."""
        least = max(LEAST_FREQUENCY, LEAST_ALTERNATIVE_SHARE * frame.frequency)
        for slot in (slot for slot, filler in frame.slots.items() if not filler):
            top = frame.common_fillers(slot, MAX_ALTERNATIVES, least)
            if len(top) < 2 or frame.frequency / sum(top.values()) >= self._stay:
                continue
            # *take part* and *take care* each go on in their own way, so they are no alternatives.
            if not any(self._mandatory(frame.extended({slot: filler})) for filler in top):
                joined = frame.extended({slot: (filler := "/".join(top))})
                joined.origin = "alternatives"
                joined.lift, joined.keyness = self._association(
                    (slot, filler), joined.frequency, self._clauses.total
                )
                yield joined
