"""The words in which a filled slot is cited: *a look*, *zur Verfügung*."""

import re
from collections.abc import Sequence
from itertools import takewhile

from verblattice.clauses.fillers import SELF
from verblattice.entries.wording import Parsed, Wording, commonest, plainest, wording_of, wordings
from verblattice.languages import Language
from verblattice.records.batch import POSSESSIVE
from verblattice.records.notation import SUBJECTS, is_clausal, is_core, slot_word

LEAST_MINORITY = 0.25
"""With this share of the uses, a wording is common."""
USUALLY_PLURAL = 0.6
NEEDS_MODIFIER, LEAST_MODIFIED = 0.8, 5
"""If so many uses have a modifier, its place is cited: *do a … job*."""
_POSSESSIVE_ENDING = re.compile(r"^['’]s?(?!\w)")


def phrase(slot: str, filler: str, uses: Sequence[Parsed], language: Language) -> str:
    """Alternatives, which have slashes between them, share their first words."""
    is_one = any(use.clause.slots.get(slot) == filler for use in uses)
    phrases = [
        _phrase(slot, one, [u for u in uses if u.clause.slots.get(slot) == one], language).split()
        for one in ([filler] if is_one else filler.split("/"))
    ]
    openings = zip(*(words[:-1] for words in phrases), strict=False)
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, openings)))
    return " ".join([*phrases[0][:shared], "/".join(" ".join(p[shared:]) for p in phrases)])


def cited_wording(uses: Sequence[Parsed], slot: str, language: Language) -> Wording | None:
    """None if the slot has no noun. No use may have it, where all have words such as *this*."""
    if not (found := wordings(uses, slot)):
        return None
    is_plural = sum(share for one, share in found if one.is_plural) > USUALLY_PLURAL
    article, general = language.citation.article, language.articles | {"", POSSESSIVE}
    shares = {
        one.determiner: share
        for one, share in found
        if one.is_plural == is_plural
        and (share >= LEAST_MINORITY or one.determiner != POSSESSIVE)
        # *have no idea*
        and (one.determiner in general or (one.determiner in language.negations and share > 0.5))
    }
    usual = next(iter(shares), "" if is_plural else article)
    is_definite = usual in language.articles and usual != article
    if is_definite and shares.get(article, 0) >= LEAST_MINORITY * sum(shares.values()):
        usual = article
    return Wording(is_plural, usual)


def _phrase(slot: str, filler: str, uses: list[Parsed], language: Language) -> str:
    word, uses = slot_word(slot) or "", [use for use in uses if slot in use.clause.filler_spans]
    if filler == SELF:
        return f"{word} {language.citation.things.get(SELF, SELF)}"
    is_bare_infinitive = is_clausal(slot) and not word
    if not uses or " " in filler or slot == "EXPL" or is_bare_infinitive:
        is_case = slot.isupper() and not is_core(slot) and slot not in (*SUBJECTS, "ADV")
        return f"{filler}-{slot}" if is_case else f"{word} {filler}"
    if not (wording := cited_wording(uses, slot, language)):
        if slot == "PRED" and not language.citation.cites_comparatives:
            return filler
        return commonest(_written(use, slot, language) for use in uses)
    nouns = [u for u in plainest(uses, slot) if u.clause.nouns[slot].is_plural == wording.is_plural]
    if not (alike := [use for use in nouns if wording_of(use, slot) == wording]):
        article = wording.determiner and language.citation.any_article
        return commonest(_written(use, slot, language, article) for use in nouns)
    modifiers = [_modifier(use, slot) for use in alike]
    is_fixed = modifiers.count(usual := commonest(modifiers)) > max(len(nouns) / 2, 1)
    is_needed = sum(map(bool, modifiers)) >= max(NEEDS_MODIFIER * len(alike), LEAST_MODIFIED)
    if modifier := usual if is_fixed else "…" * is_needed:
        return commonest(_written(use, slot, language, modifier=modifier) for use in alike)
    # A modifier may have changed the article: *an old friend*, *a few days*.
    plain = [use for use, modifier in zip(alike, modifiers, strict=True) if not modifier]
    determiner = "" if wording.is_plural and not plain else None
    return commonest(_written(use, slot, language, determiner) for use in plain or alike)


def _modifier(use: Parsed, slot: str) -> str:
    """What stands between the noun and its determiner."""
    determiner = use.clause.nouns[slot].span
    between = use.at((determiner[1], use.clause.filler_spans[slot][0])) if determiner else ""
    return _POSSESSIVE_ENDING.sub("", between.strip()).strip()


def _written(
    use: Parsed, slot: str, language: Language, determiner: str | None = None, modifier: str = ""
) -> str:
    """As it stands in the text, unless a `determiner` is given."""
    clause, style = use.clause, language.citation
    span, noun = clause.filler_spans[slot], clause.nouns.get(slot)
    keeps_case = style.capitalises_nouns and (noun or slot in SUBJECTS)
    word = use.text[slice(*span)] if keeps_case else use.at(span)
    if noun and not noun.is_plain:  # Its adposition may stand anywhere.
        words = {(0, 0): slot_word(slot) or ""}
    else:
        words = {marker: use.at(marker) for marker in clause.slot_spans.get(slot, ())}
    if determiner is None and noun and noun.span:
        general = noun.determiner == POSSESSIVE and style.possessive
        words[noun.span] = general or use.at(noun.span)
    words[span] = f"{determiner or ''} {modifier} {word}"
    return " ".join(" ".join(words[one] for one in sorted(words)).split())
