"""From the clauses that answer to a construction's uses, to whole translations.

Those of one verb start from what answers to the source's fillers and obliques, and grow by stays,
as a walk does. Where a part still lacks its answer, less than a stay will do. What is left over
starts again.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verblattice.languages import language
from verblattice.records.notation import SUBJECTS, Slots, is_core
from verblattice.translations.pairing import ELSEWHERE, HEADWORD, Target

LEAST_USES = 2
"""For an unlinked filler to be part of a translation. An oblique needs more."""
COUNTERPART_SHARE, REFLEXIVE_SHARE = 0.25, 0.4
"""Of the uses, for an element that answers to a part of the source; and for a reflexive, which
parsers often miss."""

_NOT_COMPLEMENTS = frozenset((*SUBJECTS, "REFL", "EXPL", "ADV"))

Element = tuple[str, str | None]


class Answer(NamedTuple):
    """A clause, and how many of the uses it answers to."""

    target: Target
    uses: int
    number: int
    """The caller's."""


class Whole(NamedTuple):
    slots: Slots
    frequency: int
    answers: list[Answer]


def wholes(source: Slots, answers: Sequence[Answer], stay: float) -> Iterator[Whole]:
    """The answers must be of one verb. The first whole is the usual one."""
    total = _uses(answers)
    parts = [p for p in _parts(source) if _is_often_answered(source, p, answers, total)]
    while (left := _uses(answers)) >= min(total, LEAST_USES):
        slots, alike = dict[str, str | None](), list(answers)
        for part in parts:
            if element := _usual_counterpart(source, part, alike, slots):
                slots[element[0]], alike = element[1], _holders(element, alike)
            elif left < total:
                return  # In what is left, the parser or the aligner has lost that part.
        yield (whole := _grown(source, slots, alike, stay))
        taken = {answer.number for answer in whole.answers}
        answers = [answer for answer in answers if answer.number not in taken]


def _parts(source: Slots) -> list[str]:
    """Its filled slots, and then its free obliques."""
    own = (s for s, filler in source.items() if s not in SUBJECTS and (filler or not is_core(s)))
    return sorted(own, key=lambda slot: (not source[slot], slot))


def _counterparts(source: Slots, part: str, target: Target) -> Iterator[Element]:
    """A filler answers to a filler, and a free oblique to a free oblique."""
    for slot in (slot for slot, place in target.mirrors.items() if place == part):
        if source[part] and target.slots[slot]:
            yield slot, target.slots[slot]
        elif not (source[part] or slot.isupper()):
            yield slot, None


def _is_often_answered(source: Slots, part: str, answers: Sequence[Answer], total: int) -> bool:
    answering = (one for one in answers if any(_counterparts(source, part, one.target)))
    return _uses(answering) > COUNTERPART_SHARE * total


def _usual_counterpart(
    source: Slots, part: str, answers: Sequence[Answer], taken: Slots
) -> Element | None:
    counts = Counter[Element]()
    for answer in answers:
        for element in _counterparts(source, part, answer.target):
            counts[element] += answer.uses * (element[0] not in taken)
    usual = sorted(counts.items(), key=_commonest_first)
    return next((element for element, count in usual if count >= LEAST_USES), None)


def _uses(answers: Iterable[Answer]) -> int:
    return sum(answer.uses for answer in answers)


def _holders(element: Element, answers: list[Answer]) -> list[Answer]:
    slot, filler = element
    return [a for a in answers if slot in a.target.slots and filler in (None, a.target.slots[slot])]


def _grown(source: Slots, slots: Slots, answers: list[Answer], stay: float) -> Whole:
    while True:
        survey = _Survey(source, answers, stay)
        for (slot, filler), count in survey.elements():
            is_new = slot not in slots or (filler and not slots[slot])
            if is_new and survey.belongs(slot, filler, slots):
                slots[slot] = filler
                if count < survey.total:
                    break
        else:
            return Whole(_undoubled(slots, answers[0].target.language), survey.total, answers)
        answers = _holders((slot, filler), answers)


def _undoubled(slots: Slots, code: str) -> Slots:
    """*le* and *a Tom* are one indirect object. The slot that was found first stays."""
    names = language(code).indirect_object, language(code).dative_adposition
    doubles = [slot for slot, filler in slots.items() if slot in names and not filler]
    return {slot: filler for slot, filler in slots.items() if slot not in doubles[1:]}


class _Survey:
    def __init__(self, source: Slots, answers: list[Answer], stay: float) -> None:
        self._source, self.total = source, 0
        self._counts: dict[Element, int] = {}
        self._links: dict[str, dict[str, int]] = {}
        """For each slot, how often its word is linked to each place in the source."""
        counts = self._counts
        for target, uses, _ in answers:
            self.total += uses
            for slot, filler in target.slots.items():
                counts[slot, None] = counts.get((slot, None), 0) + uses
                if filler:
                    counts[slot, filler] = counts.get((slot, filler), 0) + uses
            for slot, place in target.mirrors.items():
                links = self._links.setdefault(slot, {})
                links[place] = links.get(place, 0) + uses
        self._most = self.total / stay

    def elements(self) -> list[tuple[Element, int]]:
        """Each common slot and its commonest filler, with their counts, the commonest first."""
        found: dict[tuple[str, bool], tuple[Element, int]] = {}
        for (slot, filler), count in sorted(self._counts.items(), key=_commonest_first):
            if self._counts[slot, None] > COUNTERPART_SHARE * self.total:
                found.setdefault((slot, bool(filler)), ((slot, filler), count))
        return list(found.values())

    def belongs(self, slot: str, filler: str | None, slots: Slots) -> bool:
        """`slots` are those that the translation has so far."""
        source, count, links = self._source, self._counts[slot, filler], self._links.get(slot, {})
        place = min(links, key=lambda place: (-links[place], place), default=None)
        is_usual = count > self._most
        # Its fillers may be many, as in *estar enojado* and *estar enfadado*.
        is_counterpart = bool(source.get(slot if place is None else place)) or (
            place == HEADWORD
            and slot not in SUBJECTS
            and links[place] > COUNTERPART_SHARE * self.total
        )
        if filler:
            is_needed = slot == "PRED" and slot in slots and source.get(slot, "") is not None
            # Not *la luz* in *apagar la luz*, which answers to a word that *turn off* leaves free.
            is_own = place in (None, HEADWORD) and slot not in SUBJECTS and count >= LEAST_USES
            return is_counterpart or is_needed or (is_own and is_usual)
        if slot in ("ADV", "EXPL"):
            return is_counterpart and slot == "ADV"
        is_wanted = slot not in _NOT_COMPLEMENTS and _open_slots(slots) < _open_slots(source)
        if is_core(slot) or slot in SUBJECTS:
            return (
                is_usual
                or (is_wanted and count > 1)
                or (slot == "REFL" and count > max(REFLEXIVE_SHARE * self.total, 1))
            )
        # An oblique that answers to one that the construction lacks is an adjunct.
        is_adjunct = bool(
            place and place != ELSEWHERE and place not in source and not is_core(place)
        )
        is_wanted |= bool(place and place in source and not is_core(place))
        return (is_wanted and count > 1) or (is_usual and count > LEAST_USES and not is_adjunct)


def _commonest_first(pair: tuple[Element, int]) -> tuple[int, str, str]:
    (slot, filler), count = pair
    return -count, slot, filler or ""


def _open_slots(slots: Slots) -> int:
    return sum(not filler and slot not in _NOT_COMPLEMENTS for slot, filler in slots.items())
