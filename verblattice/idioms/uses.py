"""A phrase's uses: the candidate's own, and those in the stored sentences."""

from collections.abc import Hashable
from functools import reduce
from typing import NamedTuple

import xxhash

from verblattice.idioms.counts import Counts, shared
from verblattice.languages import Language
from verblattice.records.candidate import CONTENT, Candidate, Words
from verblattice.records.postings import LENGTHS, LOTS, word_length

TELLING = CONTENT | {"ADP", "ADV"}
FREELY_INSERTED = frozenset(("PRON", "PUNCT", "ADJ", "PROPN", "PART"))
MAX_USES = 300
MAX_READ = 1_000
MAX_WIDTH = 20
LONGEST_FORM = 9


class Phrase(NamedTuple):
    words: tuple[tuple[str, str], ...]
    """The lemmas, each with its tag, by which it is known in any form."""
    spelling: frozenset[str]
    """The words of the idiom as it was named."""
    articles: frozenset[str]
    """Those among them."""

    @classmethod
    def of(cls, candidate: Candidate, language: Language) -> "Phrase":
        tags = {candidate.words.lemmas[word]: candidate.words.upos[word] for word in candidate.span}
        words = sorted((lemma, tag) for lemma, tag in tags.items() if tag in TELLING)
        spelling = frozenset(candidate.idiom.lower().split())
        return cls(tuple(words), spelling, spelling & language.articles)


class Use(NamedTuple):
    sentence: int
    """Equal for equal sentences."""
    is_canonical: bool
    traits: list[tuple[str, Hashable]]
    """Of its form, each with its kind."""
    lemmas: list[str]
    """Of the context, each once."""
    content: list[str]
    word_length: int


def use_of(words: Words, phrase: Phrase, among: list[int] | None = None) -> Use | None:
    """Where the phrase's lemmas stand closest together, in the sentence or `among` some words."""
    forms, lemmas, upos = words.forms, words.lemmas, words.upos
    context = dict.fromkeys(lemmas)
    if not all(context.pop(lemma, False) is None for lemma, _ in phrase.words):
        return None
    found = _closest(
        [
            [w for w in among or range(len(lemmas)) if lemmas[w] == lemma]
            for lemma, _ in phrase.words
        ]
    )
    first, last = min(found), max(found)
    if last - first > MAX_WIDTH and not among:
        return None

    whole = [
        lemmas[w] if upos[w] == "VERB" else "" if upos[w] == "PRON" else forms[w].lower()
        for w in range(first, min(last + 1, first + LONGEST_FORM))
    ]
    traits: list[tuple[str, Hashable]] = [("whole", tuple(whole))]
    for word, (lemma, tag) in zip(found, phrase.words, strict=True):
        if tag in ("NOUN", "ADJ"):
            traits.append(("before", (lemma, forms[word - 1].lower() if word else "")))
            traits.append(("inflection", (lemma, forms[word].lower())))
    content = dict.fromkeys(words.content())
    sentence = xxhash.xxh3_64_intdigest("\0".join(forms).encode())
    around = [lemma for lemma in content if lemma in context]
    return Use(
        sentence,
        _is_canonical(words, phrase, found),
        traits,
        list(context),
        around,
        word_length(content),
    )


def _is_canonical(words: Words, phrase: Phrase, found: list[int]) -> bool:
    """Idioms inflect their verb, and take possessors and modifiers, but keep the rest."""
    stretch = range(min(found), max(found) + 1)
    for word in stretch:
        tag, form = words.upos[word], words.forms[word].lower()
        is_free = tag != "NOUN" if word in found else tag in FREELY_INSERTED
        if not is_free and form not in phrase.spelling:
            return False
    around = words.forms[max(stretch.start - 2, 0) : stretch.stop]
    return phrase.articles.issubset(map(str.lower, around))


def _closest(places: list[list[int]]) -> list[int]:
    """One place from each list."""
    if sum(map(len, places)) == len(places):
        return [only for (only,) in places]
    choices = (
        [min(its, key=lambda place: abs(place - pivot)) for its in places]
        for pivot in min(places, key=len)[:MAX_WIDTH]
    )
    return min(choices, key=lambda choice: max(choice) - min(choice))


def stored_uses(counts: Counts, phrase: Phrase) -> dict[int, Use]:
    """A sample by lots, each under its sentence's digest, and in the order of those."""
    postings = [counts.holding(lemma) for lemma, tag in phrase.words if tag in CONTENT]
    if not postings:
        return {}
    holders = reduce(shared, sorted(postings, key=len))
    lots = holders // LENGTHS % LOTS
    uses: dict[int, Use] = {}
    last_lot = None
    for read, place in enumerate(lots.argsort()):
        # Sentences of one lot are read all or none.
        if lots[place] != last_lot and (len(uses) >= MAX_USES or read >= MAX_READ):
            break
        last_lot = lots[place]
        if use := use_of(counts.words(int(holders[place])), phrase):
            uses.setdefault(use.sentence, use)
    return dict(sorted(uses.items()))
