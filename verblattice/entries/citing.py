"""A construction as a dictionary would cite it, learnt from its uses: *take a look at sth*."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from verblattice.entries.phrases import LEAST_MINORITY, phrase
from verblattice.entries.placeholders import placeholder
from verblattice.entries.wording import Parsed, commonest, plainest, wording_of, wordings
from verblattice.languages import Language
from verblattice.records.notation import SUBJECTS, Slots, is_clausal, is_core

USUALLY_PASSIVE = 0.8
LEAST_USES = 3
"""For a passive to be cited, or a second wording."""

_PLACES = {"NOM": "SBJ", "ACC": "OBJ", "CAUS": "CLAUSE", "MID": "CLAUSE", "ADV": "ADV"}


def citation(verb: str, slots: Slots, uses: Sequence[Parsed], language: Language) -> str:
    """With no uses, it has bare lemmas."""
    style, particle = language.citation, ""
    places = {
        s: _place(s, slots, uses) for s, filler in slots.items() if filler or s not in SUBJECTS
    }
    is_finite = not {"SBJ", "EXPL"}.isdisjoint(places.values())
    order = ((is_finite and style.finite_order) or style.order).split()
    passives = [use for use in uses if use.clause.is_passive]
    is_passive = len(passives) >= max(USUALLY_PASSIVE * len(uses), LEAST_USES)
    if is_finite:
        if slots.get("SBJ"):  # The verb must agree with it.
            usual = commonest(map(_subject, uses))
            uses = [use for use in uses if _subject(use) == usual]
        verb = _finite_form(verb, [use for use in uses if not use.clause.is_passive])
    elif is_passive and style.passive and slots.get("OBJ", "") is None:
        verb = f"{style.passive} {commonest(u.clause.form(u.text) for u in passives)}"
        del places["OBJ"]
    elif "PARTICLE" in order and not {"OBJ", "REFL"}.isdisjoint(slots) and _is_split(uses):
        verb, _, particle = verb.partition(" ")
    parts = [(order.index("VERB"), 0.0, verb)]
    if particle:
        parts.append((order.index("PARTICLE"), 0.0, particle))
    if "EXPL" in slots and "SBJ" not in places:
        parts += _subject_beside_expletive(slots, uses, language, order)
    for slot, place in places.items():
        filler = slots[slot]
        words = (
            phrase(slot, filler, uses, language) if filler else placeholder(slot, uses, language)
        )
        parts.append((order.index(place), _position(slot, uses), words))
    cited = " ".join(" ".join(words for *_, words in sorted(parts)).split())
    for pattern, replacement in style.spellings:
        cited = pattern.sub(replacement, cited)
    return cited.replace(" ", "") if language.is_unspaced and uses else cited


def variants(verb: str, slots: Slots, uses: Sequence[Parsed], language: Language) -> list[str]:
    """The other forms that its nouns' common wordings give."""
    found = set()
    for slot in (slot for slot, filler in slots.items() if filler):
        for wording, share in wordings(uses, slot):
            alike = [use for use in plainest(uses, slot) if wording_of(use, slot) == wording]
            if LEAST_MINORITY <= share < 1 and len(alike) >= LEAST_USES:
                found.add(citation(verb, {slot: slots[slot]}, alike, language))
        if len(found) > 1:
            return sorted(found - {citation(verb, {slot: slots[slot]}, uses, language)})
        found.clear()
    return []


def _place(slot: str, slots: Slots, uses: Sequence[Parsed]) -> str:
    if slot == "EXPL" and "PRED" in slots and _position(slot, uses) > 0:
        return "OBJ"  # *make it clear that*
    if is_clausal(slot):
        return "CLAUSE"
    is_own = is_core(slot) or slot in SUBJECTS
    return _PLACES.get(slot, slot if is_own else "FIXED" if slots[slot] else "OPEN")


def _subject_beside_expletive(
    slots: Slots, uses: Sequence[Parsed], language: Language, order: list[str]
) -> list[tuple[int, float, str]]:
    """It follows the verb in *there is sth*, and is a fixed word in *il y a*."""
    subjects = [(use, span) for use in uses if (span := use.clause.filler_spans.get("SBJ"))]
    if 2 * len(subjects) <= len(uses):
        return []
    if _position("SBJ", uses) > 0 and not any(map(is_core, slots.keys() - {"EXPL"})):
        return [(order.index("OBJ"), 0, language.citation.things.get("OBJ", "SBJ"))]
    words = [use.at(span) for use, span in subjects]
    is_fixed = words.count(word := commonest(words)) > (1 - LEAST_MINORITY) * len(words)
    return [(order.index("SBJ"), 0, word)] if is_fixed else []


def _position(slot: str, uses: Sequence[Parsed]) -> float:
    """How far after the verb it stands, on average, in characters."""
    distances = [
        span[0] - clause.verb_spans[0][0]
        for _, clause in uses
        if (
            span := clause.filler_spans.get(slot)
            or min(clause.slot_spans.get(slot, ()), default=None)
        )
    ]
    return fmean(distances) if distances else 0


def _subject(use: Parsed) -> str:
    return use.at(use.clause.filler_spans.get("SBJ", (0, 0)))


def _finite_form(verb: str, uses: Sequence[Parsed]) -> str:
    """The shortest common one, which tends to be the present singular."""
    forms = Counter(form for use in uses if (form := use.clause.form(use.text)) != verb)
    common = (form for form, n in forms.items() if n >= LEAST_MINORITY * max(forms.values()))
    return min(common, key=lambda form: (not form.isalpha(), len(form), form), default=verb)


def _is_split(uses: Sequence[Parsed]) -> bool:
    """Whether the verb and its particle stand apart in enough active uses."""
    gaps = [
        clause.verb_spans[-1][0] - clause.verb_spans[0][1] > 1
        for _, clause in uses
        if not clause.is_passive
    ]
    return sum(gaps) > LEAST_MINORITY * len(gaps)
