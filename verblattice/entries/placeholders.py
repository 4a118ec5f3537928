"""What stands for a free slot in a citation form: *sb*, *at sth*, *to do sth*."""

from collections import Counter
from collections.abc import Sequence

from verblattice.entries.phrases import LEAST_MINORITY
from verblattice.entries.wording import Parsed, commonest
from verblattice.languages import Language, Style
from verblattice.records.notation import slot_word


def placeholder(slot: str, uses: Sequence[Parsed], language: Language) -> str:
    style, word = language.citation, slot_word(slot) or ""
    if slot.startswith("XCOMP") and "XCOMP" in style.things:
        return style.things["XCOMP"].replace("*", word or _marker(slot, uses, language))
    if word and "OPEN" not in style.things:
        return word
    if word:
        # No word fills the slot of an adposition that governs a gerund.
        gerunds = sum(slot not in use.clause.filler_spans for use in uses)
        is_gerund = "GER" in style.things and gerunds > (1 - LEAST_MINORITY) * len(uses)
        noun = style.things["GER"] if is_gerund else _who_or_what(slot, "OPEN", uses, style)
        return f"{word} {noun}"
    if slot == "PRED":
        adjectives = sum(bool(c.slots.get(slot)) and slot not in c.nouns for _, c in uses)
        return style.things.get("OBJ" if 2 * adjectives < len(uses) else slot, slot)
    return _who_or_what(slot, "OBJ" if slot == "ACC" else slot, uses, style)


def _marker(slot: str, uses: Sequence[Parsed], language: Language) -> str:
    """An infinitive's usual one, or nothing."""
    if not uses:
        return min(language.infinitive_markers, default="")

    def of(use: Parsed) -> str:
        if markers := use.clause.slot_spans.get(slot):
            return use.at(markers[-1])
        # Only a bare infinitive is kept as a filler.
        return (
            "" if slot in use.clause.filler_spans else min(language.infinitive_markers, default="")
        )

    return commonest(map(of, uses))


def _who_or_what(slot: str, name: str, uses: Sequence[Parsed], style: Style) -> str:
    thing, kinds = style.things.get(name, slot), Counter[str]()
    if name not in style.persons or not style.people:
        return thing
    for use in uses:
        if span := use.clause.filler_spans.get(slot):
            word = (lemma := use.clause.slots[slot]) or use.at(span)
            if style.people.fullmatch(word):
                kinds[style.persons[name]] += 1
            elif lemma or word in style.thing_pronouns:
                kinds[thing] += 1
    common = (
        k
        for k in (style.persons[name], thing)
        if kinds[k] >= max(LEAST_MINORITY * kinds.total(), 1)
    )
    return "/".join(common) or (style.persons[name] if name == "IOBJ" else thing)
