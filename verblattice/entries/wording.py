"""How a construction's uses are worded: their articles and number, negation and voice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verblattice.entries.uses import Use
from verblattice.records.batch import OTHER_DETERMINER, Highlight, Span
from verblattice.records.entry import NounUsage, Usage
from verblattice.records.notation import Slots


class Parsed(NamedTuple):
    text: str
    clause: Highlight

    def at(self, span: Span) -> str:
        """In small letters."""
        return self.text[span[0] : span[1]].lower()


class Wording(NamedTuple):
    """Of one noun."""

    is_plural: bool
    determiner: str


def parsed(uses: Sequence[Use]) -> list[Parsed]:
    return [Parsed(use.text, use.clause) for use in uses if use.clause]


def wording_of(use: Parsed, slot: str) -> Wording | None:
    if not (noun := use.clause.nouns.get(slot)):
        return None
    if noun.determiner == OTHER_DETERMINER and noun.span:
        return Wording(noun.is_plural, use.at(noun.span))
    return Wording(noun.is_plural, noun.determiner)


def plainest(uses: Sequence[Parsed], slot: str) -> list[Parsed]:
    """Those with a noun there. A passive or a relative clause brings a *the* of its own."""
    nouns = [use for use in uses if slot in use.clause.nouns]
    return [use for use in nouns if use.clause.nouns[slot].is_plain] or nouns


def wordings(uses: Sequence[Parsed], slot: str) -> list[tuple[Wording, float]]:
    """Each with its share, the commonest first. There are none if the slot has no noun."""
    nouns = plainest(uses, slot)
    counts = Counter(filter(None, (wording_of(use, slot) for use in nouns)))
    return [
        (one, counts[one] / len(nouns))
        for one in sorted(counts, key=lambda one: (-counts[one], one))
    ]


def lender(uses: Sequence[Parsed], slot: str) -> str:
    """The slot whose filler mostly brings this one, or nothing if it is the verb's own."""
    return commonest(use.clause.lenders.get(slot, "") for use in uses)


def commonest(forms: Iterable[str]) -> str:
    counts = Counter(forms)
    return min(counts, key=lambda form: (-counts[form], len(form), form), default="")


def usage(slots: Slots, uses: Sequence[Parsed]) -> Usage | None:
    if not uses:
        return None
    nouns = {}
    for slot in (slot for slot, filler in slots.items() if filler):
        if found := wordings(uses, slot):
            article = found[0][0].determiner
            alike = sum(share for one, share in found if one.determiner == article)
            plural = sum(share for one, share in found if one.is_plural)
            nouns[slot] = NounUsage(article, round(alike, 2), round(plural, 2))
    passive = sum(use.clause.is_passive for use in uses) / len(uses)
    negated = sum(use.clause.is_negated for use in uses) / len(uses)
    return Usage(len(uses), round(passive, 2), round(negated, 2), nouns)
