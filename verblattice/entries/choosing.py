"""The order of an entry's lines. A score is in bits: one more is worth twice the uses."""

from dataclasses import dataclass, field
from math import log2

import numpy as np

from verblattice.entries.gathering import LEAST_FREQUENCY, OWN_LIFT, Candidate, Gatherer, Sampler
from verblattice.entries.uses import Use, Uses
from verblattice.entries.wording import lender, parsed, wordings
from verblattice.languages import Language
from verblattice.lattice.tables import Table
from verblattice.records.notation import SUBJECTS, is_clausal, is_core, spell

SAMPLE, SMALL_SAMPLE, WELL_SAMPLED = 64, 16, 20
"""The uses that are read for each of the best lines, and for each of the others."""
LEAST_FRAME_SHARE, LEAST_BARE_SHARE = 0.02, 0.1
"""Of the verb's clauses. Rarer frames mostly come from gaps in the trees."""
LEAST_OWN_SHARE = 0.2
"""Of a line's uses. With fewer that no longer line has, it is only the way to those."""
LARGE_SHARE = 0.3
"""Of a frame's uses. A collocation with so many is more than an example of it."""
LEAST_SPREAD = 0.5
FIXED = 2.5
"""No line with so much fixedness is weak."""
LEAST_VERB_SHARE = 0.15
"""Of a slot's uses, for an infinitive that fills it: *let sb know*."""


@dataclass
class Choice:
    line: Candidate
    without: list[str]
    """The slots that make some of its uses those of other frames."""
    plain: Table
    """Its uses that have none of those."""
    own: Table
    """Those among them that no collocation has, if there are any."""
    score: float = 0
    is_weak: bool = False
    sample: list[Use] = field(default_factory=list)


class Chooser:
    def __init__(self, uses: Uses, gatherer: Gatherer, sample: Sampler, language: Language) -> None:
        self._uses, self._clauses, self._gatherer = uses, uses.clauses, gatherer
        self._sample, self._language = sample, language
        self._lines = gatherer.candidates()
        self._sure = [line for line in self._lines if line.is_sure()]

    def chosen(self, limit: int) -> tuple[list[Choice], int]:
        """The best, in order, and the number of the others."""
        choices = _in_order([one for line in self._lines if (one := self._judged(line))])
        if not choices:
            line = self._gatherer.commonest()
            choices = [Choice(line, line.other_core_slots(), line.plain, line.plain)]
        choices[0].is_weak = False
        # The wording can lift a line, so more are read than are shown.
        for place, choice in enumerate(read := choices[: max(limit, WELL_SAMPLED)]):
            choice.sample = self._sample(
                choice.own, SAMPLE if place < WELL_SAMPLED else SMALL_SAMPLE
            )
            choice.score += (fixedness := _fixedness(choice))
            choice.is_weak &= fixedness < FIXED or len(choice.own) < LEAST_FREQUENCY
        return _in_order(read)[:limit], max(len(choices) - limit, 0)

    def _judged(self, line: Candidate) -> Choice | None:
        clauses, longer = self._clauses, [other for other in self._sure if other.extends(line)]
        branches = [other for other in longer if other.fillers() == line.fillers()]
        added = {
            slot
            for other in branches
            if len(other.slots) == len(line.slots) + 1
            for slot in other.slots
        }
        without = sorted({*line.other_core_slots(), *(added - line.slots.keys())})
        plain = clauses.lacking(without, line.plain)
        # *eat pizza* is still a use of *eat sth*, but *take part in* is none of *take sth*.
        examples = [
            other
            for other in longer
            if other.slots.keys() == line.slots.keys()
            and other.frequency < LARGE_SHARE * line.frequency
        ]
        others = [other for other in longer if other not in examples]
        unclaimed = self._apart_from(others, plain)
        is_scattered = bool(line.fillers().keys() - {"EXPL"}) and clauses.frequency(unclaimed) < 2
        if is_scattered:  # Its uses are of several frames, none of which makes a line.
            unclaimed = self._apart_from(others, line.holders)
        count = clauses.frequency(unclaimed)
        may_be_rare = not is_scattered and (line.fillers() or LEAST_BARE_SHARE * clauses.total <= 2)
        if count < (2 if may_be_rare else LEAST_FREQUENCY):
            return None
        own = self._apart_from(examples, unclaimed)
        choice = Choice(line, without, plain, own if len(own) else unclaimed, log2(count))
        if not line.fillers() and all(map(is_core, line.slots)):
            least = clauses.total * (LEAST_FRAME_SHARE if line.slots else LEAST_BARE_SHARE)
            choice.score += 1
            choice.is_weak = count < max(least, LEAST_FREQUENCY)
            return choice if count >= least / 2 else None
        spread = self._uses.spread(unclaimed)
        choice.score += 2 * log2(max(spread, 0.1)) - 2
        choice.score += min(log2(line.lift), 6) / 2 if line.fillers() else min(log2(line.lift), 4)
        least = max(LEAST_OWN_SHARE * clauses.frequency(line.plain), LEAST_FREQUENCY)
        is_thin = is_scattered or count < least or spread < LEAST_SPREAD
        choice.is_weak = is_thin or not line.is_sure() or self._is_slight(line)
        return choice

    def _is_slight(self, line: Candidate) -> bool:
        """Whether its filler is only one that its slot often has."""
        clauses, in_corpus = self._clauses, self._gatherer.in_corpus
        for slot, filler in line.fillers().items():
            if slot in SUBJECTS or filler in self._language.citation.empty_nouns:
                return True
            share = line.frequency / clauses.frequency_of(slot)
            if is_clausal(slot):
                return share < LEAST_VERB_SHARE
            if slot == "PRED" and len(line.slots) == 1:
                return share < OWN_LIFT * in_corpus(slot, filler) / in_corpus(slot, None)
        return False

    def _apart_from(self, lines: list[Candidate], holders: Table) -> Table:
        if not lines:
            return holders
        is_theirs = np.zeros(len(self._clauses.clauses), np.bool_)
        for line in lines:
            is_theirs[line.holders] = True
        return holders.compress(~is_theirs[holders])


def _in_order(choices: list[Choice]) -> list[Choice]:
    return sorted(choices, key=lambda c: (c.is_weak, -c.score, spell("", c.line.slots)))


def _fixedness(choice: Choice) -> float:
    """A singular noun with no article marks an expression, and so does a slot that it brings."""
    line, uses = choice.line, parsed(choice.sample)
    shares = (
        share for slot in line.fillers() for one, share in wordings(uses, slot) if not any(one)
    )
    governs = bool(line.fillers()) and any(lender(uses, slot) for slot in line.slots)
    return 2 * max(shares, default=0) + governs
