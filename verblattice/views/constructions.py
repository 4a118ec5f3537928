"""From a construction as people type it to its slots."""

from collections.abc import Sequence

from verblattice.clauses.fillers import SELF
from verblattice.languages import Language
from verblattice.lattice.concordance import Concordance
from verblattice.records import notation
from verblattice.records.limits import MAX_SLOTS
from verblattice.records.notation import Slots, slot_word


def as_meant(verb: str, construction: str, clauses: Concordance, language: Language) -> Slots:
    """In the notation, in any case, or in words: *take care of sth*."""
    slots: Slots = {}
    for name, filler in notation.parse(verb, construction).items():
        if clauses.frequency_of(slot := slot_as_meant(name, clauses)) or filler:
            is_recased = filler and not clauses.frequency_of(slot, filler)
            if filler and is_recased and clauses.frequency_of(slot, filler.lower()):
                filler = filler.lower()
            slots[slot] = filler or slots.get(slot)
        elif name.isupper() and not _places(name.lower(), slots, clauses):
            slots[name] = None
        else:
            words = name.lower().removeprefix(f"{verb} ").split()
            slots |= from_words(words, clauses, language, slots)
    return slots


def slot_as_meant(name: str, clauses: Concordance) -> str:
    alike = (slot for slot in clauses.bits if slot.lower() == name.lower())
    return name if clauses.frequency_of(name) else next(alike, name)


def from_words(
    words: Sequence[str], clauses: Concordance, language: Language, known: Slots
) -> Slots:
    """A word names a slot, or fills the one that was just named, or else its commonest."""
    slots, waiting, style = dict(known), list(words[: 2 * MAX_SLOTS]), language.citation
    standing_in = {*style.things.values(), *style.persons.values(), "sb/sth"}
    named, objects = None, 0
    while waiting:
        word = waiting.pop(0)
        if waiting and clauses.frequency_of(f"{word} {waiting[0]}"):
            word += f" {waiting.pop(0)}"
        if word in language.reflexives or word == style.things.get("REFL"):
            slots[named or "REFL"], named = named and SELF, None
        elif word in standing_in:
            named, objects = None, objects + (not named)
        elif slot := _slot_named(language.adposition_spellings.get(word, word), slots, clauses):
            slots[named := slot] = None
        elif word not in language.articles | language.placeholders:
            slots |= _filled(word, named, slots, clauses, language)
            named = None
    return slots | dict.fromkeys([slot for slot in ("OBJ", "IOBJ") if slot not in slots][:objects])


def lemmas_for(word: str, language: Language) -> list[str]:
    """Those that a noun may have, the likeliest first."""
    endings = sorted(language.noun_endings, key=lambda ending: (len(ending), ending))
    return [*dict.fromkeys((word, word.lower(), *map(word.lower().removesuffix, endings)))]


def _slot_named(word: str, slots: Slots, clauses: Concordance) -> str | None:
    names = [s for s in clauses.bits if s not in slots and word in (s.lower(), slot_word(s))]
    if not names:
        return word if clauses.frequency_of(word) and word not in slots else None
    return max(names, key=lambda name: len(clauses.holders(slots | {name: None})))


def _filled(
    word: str, named: str | None, slots: Slots, clauses: Concordance, language: Language
) -> Slots:
    for lemma in lemmas_for(word, language):
        if named and clauses.frequency_of(named, lemma):
            return {named: lemma}
        if not named and (places := _places(lemma, slots, clauses)):
            return {max(places, key=places.__getitem__): lemma}
    if slot := named or next((s for s in ("OBJ", "ACC") if s in clauses.bits.keys() - slots), None):
        return {slot: word}
    return {word: None}


def _places(lemma: str, slots: Slots, clauses: Concordance) -> dict[str, int]:
    """The slots that it fills, among those that are not filled yet."""
    free = (slot for slot in clauses.bits if not slots.get(slot))
    return {slot: count for slot in free if (count := clauses.frequency_of(slot, lemma))}
