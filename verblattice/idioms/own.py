"""Finding a store's own constructions in a text, by its clauses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from verblattice.clauses.extract import Extracted, with_frames
from verblattice.clauses.fillers import SELF
from verblattice.idioms.matching import Matcher
from verblattice.languages import Language
from verblattice.records.candidate import MAX_PHRASE_WORDS, Candidate, Words
from verblattice.records.notation import Slots, holds, slot_word
from verblattice.records.published import Pvcc
from verblattice.records.sentence import Sentence


class OwnMatcher:
    """A sentence with no tree is matched by its words."""

    def __init__(self, pvccs: Iterable[Pvcc], language: Language) -> None:
        self._language = language
        self._by_filler = defaultdict[tuple[str, str, str], list[Pvcc]](list)
        for pvcc in pvccs:
            for slot, filler in [(s, f) for s, f in pvcc.slots.items() if f][:1]:
                self._by_filler[pvcc.verb, slot, filler].append(pvcc)
        every = (pvcc for own in self._by_filler.values() for pvcc in own)
        self._by_words = Matcher({str(pvcc): _words_of(pvcc) for pvcc in every}, language)

    def why_none(self) -> str:
        if not self._by_filler:
            return "The store has no pVCC with a filler yet, so there is nothing to look for."
        number = sum(map(len, self._by_filler.values()))
        return f"None of the store's {number:,} pVCCs with a filler is in the text."

    def candidates(self, sentence: Sentence, name: str) -> Iterator[Candidate]:
        if not sentence.heads:
            yield from self._by_words.candidates(sentence, name)
            return
        words = Words(sentence.forms, sentence.lemmas, sentence.upos)
        hits = (
            hit
            for found in with_frames(sentence, self._language, Counter())
            for hit in self._in(found)
        )
        for number, (pvcc, span) in enumerate(hits, 1):
            yield Candidate(f"{name}#{number}", str(pvcc), span, words)

    def _in(self, found: Extracted) -> Iterator[tuple[Pvcc, list[int]]]:
        own = found.clause.slots
        for slot, filler in own.items():
            for pvcc in self._by_filler.get((found.clause.verb, slot, filler or ""), ()):
                if holds(own, pvcc.slots):
                    yield pvcc, _span(found, pvcc.slots)


def _span(found: Extracted, slots: Slots) -> list[int]:
    words = {found.frame.verb, *found.frame.parts}
    for slot, filler in slots.items():
        element = found.frame.elements[slot]
        words.update(element.markers, [element.word] if filler and element.word is not None else [])
    return sorted(words)[:MAX_PHRASE_WORDS]


def _words_of(pvcc: Pvcc) -> list[str]:
    """In their likely order."""
    slots = sorted(pvcc.slots.items(), key=lambda slot: (not slot[0].isupper(), not slot[1]))
    parts = (part for slot, filler in slots for part in (slot_word(slot), filler) if part)
    return " ".join([pvcc.verb, *(part for part in parts if part != SELF)]).lower().split()
