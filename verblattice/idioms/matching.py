"""Finding candidates: an idiom's words in a tagged sentence, in any inflection and with gaps."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import islice, pairwise, product

from verblattice.idioms.links import Links
from verblattice.languages import Language
from verblattice.records.candidate import MAX_PHRASE_WORDS, Candidate, Words
from verblattice.records.sentence import Sentence

GAP = 3
FREE_ORDER_GAP = 12
"""From the verb to the rest, in a language that may put the verb at either end of its clause."""
LONGEST_ENDING = 2
MAX_TRIES = 200


class Matcher:
    def __init__(self, idioms: Mapping[str, list[str]], language: Language) -> None:
        """Each idiom has a name, and its words in lower case."""
        self._verb_gap = FREE_ORDER_GAP if language.fuses_particles else GAP
        self._listed, self._language = len(idioms), language
        self._by_word: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        optional = language.placeholders | language.articles
        for name, words in idioms.items():
            words = [word for word in words if word not in optional]
            if 1 < len(words) <= MAX_PHRASE_WORDS:
                self._by_word[max(words, key=len)].append((name, words))
        # A list has *beans* where a sentence may have *bean*.
        self._inflected: dict[str, set[str]] = defaultdict(set)
        for word in {
            word for found in self._by_word.values() for _, words in found for word in words
        }:
            for cut in range(1, LONGEST_ENDING + 1):
                if len(word) - cut >= 3 and word[-cut:] in language.noun_endings:
                    self._inflected[word[:-cut]].add(word)

    def why_none(self) -> str:
        """For when a text has none of them."""
        usable = [pair for found in self._by_word.values() for pair in found]
        if not usable:
            return (
                f"None of the list's {self._listed:,} lines can be looked for: each must be one "
                f"idiom of 2 to {MAX_PHRASE_WORDS} words, not counting articles."
            )
        name, words = usable[0]
        return (
            f"None of the {len(usable):,} idioms is in the text. Each is looked for by its words, "
            f"among lemmas and forms: {name[:80]!r} by {', '.join(words)[:200]}."
        )

    def candidates(self, sentence: Sentence, name: str) -> Iterator[Candidate]:
        places = defaultdict(list)
        for word, (form, lemma) in enumerate(zip(sentence.forms, sentence.lemmas, strict=True)):
            plurals = self._inflected.get(lemma, ()) if sentence.upos[word] == "NOUN" else ()
            for spelling in dict.fromkeys((lemma, form.lower(), *sorted(plurals))):
                places[spelling].append(word)
        found, tree = 0, cache(partial(Links, sentence, self._language))
        for idiom, words in (
            pair for spelling in places for pair in self._by_word.get(spelling, ())
        ):
            if all(word in places for word in words):
                tries = islice(product(*(places[word] for word in words)), MAX_TRIES)
                if fitting := [
                    choice for choice in tries if self._fits(choice, words, sentence, tree)
                ]:
                    found += 1
                    span = sorted(min(fitting, key=lambda choice: max(choice) - min(choice)))
                    whole = Words(sentence.forms, sentence.lemmas, sentence.upos)
                    yield Candidate(f"{name}#{found}", idiom, span, whole)

    def _fits(
        self,
        choice: tuple[int, ...],
        words: list[str],
        sentence: Sentence,
        tree: Callable[[], Links],
    ) -> bool:
        """With no tree, the verb may stand on either side, and the other words keep their order."""
        if sentence.heads:
            return len(set(choice)) == len(choice) and tree().hold(choice, words)
        rest = [word for word in choice if sentence.upos[word] not in ("VERB", "AUX")]
        return (
            len(set(choice)) == len(choice)
            and all(0 < after - before <= GAP + 1 for before, after in pairwise(rest))
            and all(
                after - before <= self._verb_gap + 1 for before, after in pairwise(sorted(choice))
            )
        )
