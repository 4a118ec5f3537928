"""Which clause of a translation answers to which of its source."""

from collections import Counter
from typing import NamedTuple

import msgspec
from msgspec import Struct

from verblattice.clauses import headwords
from verblattice.clauses.extract import with_frames
from verblattice.clauses.fillers import has_letters
from verblattice.languages import Language, language
from verblattice.records.alignment import Alignment, Link
from verblattice.records.batch import Highlight
from verblattice.records.clause import ALWAYS_FITTING_SLOTS
from verblattice.records.limits import MAX_VERB, MAX_WORD
from verblattice.records.notation import Slots
from verblattice.records.sentence import ROOT, Sentence

LONGEST_EXAMPLE = 400
"""The clauses of a longer sentence count, but it is not kept with each of them."""
HEADWORD, ELSEWHERE = "", "?"
"""Where a word stands, if it fills no slot of its clause."""
PHRASE_TAGS, LONGEST_PHRASE = frozenset(("ADV", "ADJ", "NOUN", "VERB")), 3
MODIFIER_TAGS = frozenset(("ADV", "NUM"))
SURE = 4
"""The weight of a link between two verbs."""

_RANKS = {ELSEWHERE: 0, HEADWORD: 1}
_encode = msgspec.msgpack.Encoder().encode


class Side(Struct, array_like=True, gc=False):
    language: str
    text: str
    clause: Highlight | None
    """None if nothing answers to the other side's."""
    mirrors: dict[str, str] = {}
    """For a filled or oblique slot, the place in the other clause that its word is linked to."""


class Target(Struct, array_like=True, gc=False):
    """All that counting needs of a side. Many pairings share one."""

    language: str
    verb: str | None = None
    slots: Slots = {}
    mirrors: dict[str, str] = {}


class Pairing(Struct, array_like=True, gc=False):
    """The content of a logged record. Its parts stay packed until they are needed."""

    slots: msgspec.Raw
    target: msgspec.Raw
    use: int
    """A digest of the source sentence, and of the clause's place in it."""
    sides: msgspec.Raw


decode_pairing = msgspec.msgpack.Decoder(Pairing).decode
decode_target = msgspec.msgpack.Decoder(Target).decode
decode_sides = msgspec.msgpack.Decoder(tuple[Side, Side]).decode


def packed(source: Side, target: Side, use: int) -> bytes:
    """As a `Pairing`."""
    assert source.clause
    theirs = target.clause
    counted = (
        (target.language, theirs.verb, theirs.slots, target.mirrors)
        if theirs
        else (target.language,)
    )
    return _encode((source.clause.slots, counted, use, (source, target)))


def forms(source: Side, target: Side) -> list[str]:
    """Under these the store's index of forms leads to the source's verb."""
    found = [source.clause.form(source.text)] if source.clause and source.text else []
    return [*found, foreign_form(target.language, target.clause.verb)] if target.clause else found


def foreign_form(code: str, verb: str) -> str:
    return f"\0{code}\0{verb}"


class Clause(NamedTuple):
    highlight: Highlight
    verb: int
    places: dict[int, str]
    """For each of its words, its slot or `HEADWORD`."""
    particles: list[int]


class Paired(NamedTuple):
    verb: int
    particles: list[int]
    """Words of the source."""
    source: Side
    target: Side


def pairings(pair: Alignment, code: str, particles: list[tuple[int, int]]) -> list[Paired]:
    """One for each clause of the source. `particles` are for a source that has no tree."""
    if not (sources := _clauses(pair.source, language(code), particles)):
        return []
    links, targets = pair.word_links(), _clauses(pair.target, language(pair.target_language), [])
    is_shown = (
        pair.count is None and max(len(pair.source.text), len(pair.target.text)) <= LONGEST_EXAMPLE
    )
    texts = (pair.source.text, pair.target.text) if is_shown else ("", "")
    found, pattern = [], language(pair.target_language).verb_lemmas
    for own, other in zip(sources, _answers(pair, links, sources, targets), strict=True):
        source = Side(code, texts[0], own.highlight, {})
        target = Side(pair.target_language, texts[1], other.highlight if other else None, {})
        if other and pattern and not pattern.fullmatch(other.highlight.verb):
            target.clause = None
        elif other:
            _add_phrases(own, other, links, pair.target)
            _mirror(own, other, links, source, target)
        found.append(Paired(own.verb, own.particles, source, target))
    return found


def _clauses(
    sentence: Sentence, its_language: Language, untreed: list[tuple[int, int]]
) -> list[Clause]:
    if not sentence.heads:
        return _verbs(sentence, its_language, dict(untreed))
    found = []
    for one in with_frames(sentence, its_language, Counter()):
        clause, frame = one.clause, one.frame
        places = {e.word: slot for slot, e in frame.elements.items() if e.word is not None}
        for word in (frame.verb, *frame.parts):
            places[word] = HEADWORD
        particles = headwords.particles(frame.tree, frame.verb, its_language) if frame.parts else []
        found.append(Clause(clause, frame.verb, places, particles))
    return found


def _verbs(sentence: Sentence, its_language: Language, particles: dict[int, int]) -> list[Clause]:
    """With no tree, a clause has no slots."""
    spans, found = sentence.spans(), []
    for verb in (word for word, tag in enumerate(sentence.upos) if tag == "VERB"):
        name, words = headwords.without_pronouns(sentence.lemmas[verb], its_language), [verb]
        if verb in particles:
            words.append(particles[verb])
            name = headwords.joined(name, sentence.lemmas[words[1]], its_language)
        if has_letters(name) and len(name) <= MAX_VERB:
            highlight = Highlight(name, {}, [spans[word] for word in words], {}, {})
            found.append(Clause(highlight, verb, dict.fromkeys(words, HEADWORD), words[1:]))
    return found


def _answers(
    pair: Alignment, links: list[Link], sources: list[Clause], targets: list[Clause]
) -> list[Clause | None]:
    """Links between verbs count most, and those between fillers least."""
    has_trees = bool(pair.source.heads and pair.target.heads)
    if has_trees and len(sources) == len(targets) == 1:
        return [targets[0]]
    holders: dict[int, list[tuple[int, str]]] = {}
    for number, target in enumerate(targets):
        for word, place in target.places.items():
            holders.setdefault(word, []).append((number, place))
    linked: dict[int, list[int]] = {}
    for i, j in links:
        linked.setdefault(i, []).append(j)
    weights: Counter[tuple[int, int]] = Counter()
    for own, source in enumerate(sources):
        for word, place in source.places.items():
            for j in linked.get(word, ()):
                for other, its_place in holders.get(j, ()):
                    if has_trees or place == HEADWORD:
                        weights[own, other] += _weight(place, its_place, word == source.verb)
    answers: list[Clause | None] = [None] * len(sources)
    taken: set[int] = set()
    for (own, other), weight in weights.most_common():
        if weight and not answers[own] and (other not in taken or not has_trees):
            answers[own] = targets[other]
            taken.add(other)
    return answers


def _weight(place: str, other_place: str, is_verb: bool) -> int:
    if place == other_place == HEADWORD:
        return SURE + is_verb
    # A subject is shared by clauses, and an infinitive has a clause of its own.
    if not {"SBJ", "XCOMP"}.isdisjoint((place, other_place)):
        return 0
    return 2 if HEADWORD in (place, other_place) else 1


def _add_phrases(own: Clause, other: Clause, links: list[Link], target: Sentence) -> None:
    """Words that are linked to the headword or a filler, and that fill no slot: *llevar a cabo*.

    They fill the slot that their first word names, or else `ADV`.
    """
    clause, fillers = other.highlight, own.highlight.slots
    fixed = [
        j
        for i, j in links
        if (place := own.places.get(i)) == HEADWORD
        or (place not in (None, "SBJ") and fillers[place])
    ]
    for j in fixed:
        if j not in other.places and (words := _phrase_at(j, other, target, fixed)):
            forms, spans = [target.forms[word].lower() for word in words], target.spans()
            named = (
                s
                for s, f in clause.slots.items()
                if not f and spans[words[0]] in clause.slot_spans.get(s, ())
            )
            slot = next(named, "ADV")
            start = int(slot != "ADV")
            is_free = not clause.slots.get(slot) and len(clause.slots) < ALWAYS_FITTING_SLOTS
            if is_free and forms[start:] and (start or target.upos[j] != "VERB"):
                clause.slots[slot], other.places[j] = " ".join(forms[start:])[:MAX_WORD], slot
                clause.filler_spans[slot] = spans[words[start]][0], spans[words[-1]][1]


def _phrase_at(word: int, clause: Clause, sentence: Sentence, linked: list[int]) -> list[int]:
    """The few words in a row that it stands among, if they follow the verb and hang under it.

    An adverb or a number that is not linked only modifies it, as in *muy cerca*.
    """
    heads = sentence.heads
    if not heads or sentence.upos[word] not in PHRASE_TAGS:
        return []
    top = word if heads[word] in (clause.verb, ROOT) else heads[word]
    if heads[top] != clause.verb or top in clause.places:
        return []
    words = [
        other
        for other, head in enumerate(heads)
        if top in (other, head)
        and sentence.upos[other] != "PUNCT"
        and (other in linked or sentence.upos[other] not in MODIFIER_TAGS)
    ]
    is_short = bool(words) and words[-1] - words[0] < min(len(words), LONGEST_PHRASE)
    return words if is_short and words[0] > clause.verb else []


def _mirror(own: Clause, other: Clause, links: list[Link], source: Side, target: Side) -> None:
    for i, j in links:
        place, its_place = own.places.get(i, ELSEWHERE), other.places.get(j, ELSEWHERE)
        _note(source.mirrors, own.highlight.slots, place, its_place)
        _note(target.mirrors, other.highlight.slots, its_place, place)


def _note(mirrors: dict[str, str], slots: Slots, slot: str, place: str) -> None:
    """A link to a slot outweighs one to the headword, and that any other."""
    is_telling = slot in slots and (slots[slot] or not slot.isupper())
    if is_telling and (slot not in mirrors or _RANKS.get(place, 2) > _RANKS.get(mirrors[slot], 2)):
        mirrors[slot] = place
