"""One search for verbs, nouns and phrases."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations, islice

from verblattice.errors import VerblatticeError
from verblattice.records import notation
from verblattice.records.answers import Hit, Hits
from verblattice.records.batch import Kind
from verblattice.records.entry import Construction
from verblattice.records.published import Translated, ranked
from verblattice.records.selection import EVERYTHING
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey
from verblattice.views.constructions import as_meant
from verblattice.views.entries import CONSTRUCTIONS, lines_of
from verblattice.views.finding import elements_meant
from verblattice.views.scope import Scope
from verblattice.views.verbs import commonest, headword, verb_sizes

HITS, LINES_A_VERB = 12, 6
LONGEST_PHRASE, VERBS_TRIED = 8, 4


def search(store: Store, typed: str) -> Hits:
    """The likeliest first."""
    typed, sizes = queries.key_of(store, Kind.PVCC, typed.strip()).verb, verb_sizes(store)

    def verb_hit(verb: str) -> Hit:
        return Hit("verb", verb, verb, {}, sizes.get(verb, 0))

    meant = typed and headword(store, typed, sizes)
    hits, readings = [verb_hit(meant)] if meant else [], list(_readings(store, typed, sizes))
    with store.reading() as cursors, suppress(VerblatticeError):  # It may be half typed.
        scope = Scope(store, cursors, EVERYTHING)
        found = [hit for verb, rest in readings for hit in _constructions(scope, verb, rest)]
        hits += [hit for hit in found if hit.frequency] or ([] if meant else found[:1])
        hits += _words(scope, typed)
    hits += (verb_hit(verb) for verb in commonest(sizes, typed, HITS) if verb != meant)
    near = [] if hits else queries.near_matches(store, typed)
    return Hits(hits[:HITS] or [Hit("near", verb, verb, {}, sizes.get(verb, 0)) for verb in near])


def _readings(store: Store, typed: str, sizes: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Each verb that a phrase may have, with the rest of the phrase."""
    if "+" in typed:
        start, _, rest = typed.partition("+")
        if verb := headword(store, start.strip(), sizes):
            yield verb, rest
        return
    words, found = typed.split()[:LONGEST_PHRASE], dict[str, str]()
    if len(words) > 2 and words[0].lower() in store.language.infinitive_markers:
        del words[0]
    for size in range(1, min(len(words), 3)):  # A verb alone, or with its particle.
        for places in combinations(range(len(words)), size):
            if verb := headword(store, " ".join(words[n] for n in places), sizes):
                found.setdefault(verb, " ".join(w for n, w in enumerate(words) if n not in places))
    # The reading that explains most words comes first, and of those the commonest verb's.
    likeliest = sorted(found.items(), key=lambda one: (len(one[1].split()), -sizes.get(one[0], 0)))
    yield from likeliest[:VERBS_TRIED]


def _constructions(scope: Scope, verb: str, rest: str) -> list[Hit]:
    """The entry's lines that have those words, and the construction that the words spell."""
    key, language = queries.key_of(scope.store, Kind.PVCC, verb), scope.store.language
    idle = language.articles | language.placeholders
    words = [word for word in _tokens(rest) if word not in idle]
    if not (clauses := scope.uses(key).clauses).total:
        return _translated(scope, key._replace(kind=Kind.TRANSLATION), words)
    slots = clauses.subject() | as_meant(verb, rest, clauses, language)
    lines = lines_of(scope, key, CONSTRUCTIONS)[0]
    exact = [line for line in lines if line.slots == slots]
    others = (line for line in lines if line.slots != slots and _has(line, words))
    hits = [
        Hit("construction", line.citation, verb, line.slots, line.frequency)
        for line in (*exact, *islice(others, LINES_A_VERB))
    ]
    if not exact:
        frequency = clauses.frequency(clauses.holders(slots))
        slots = notation.in_reading_order(slots)
        hits.append(Hit("construction", notation.spell(verb, slots), verb, slots, frequency))
    return hits


def _translated(scope: Scope, key: VerbKey, words: list[str]) -> list[Hit]:
    """For a verb that only the aligned text has."""
    listed = (one for _, one in ranked(key.kind, key.verb, scope.rows(key), None))
    fitting = islice((one for one in listed if _has(one, words)), LINES_A_VERB)
    return [Hit("translation", one.citation, one.verb, one.slots, one.frequency) for one in fitting]


def _has(line: Construction | Translated, words: list[str]) -> bool:
    """The last word may be unfinished."""
    own = _tokens(f"{line.citation} {notation.spell('', line.slots)}")
    is_begun = bool(words) and any(word.startswith(words[-1]) for word in own)
    return is_begun and set(words[:-1]) <= set(own)


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\s+:/.…]+", queries.folded(text))


def _words(scope: Scope, typed: str) -> list[Hit]:
    """A filler or a slot, with any verb."""
    if len(elements := notation.parse("", typed)) != 1:
        return []
    found = elements_meant(scope, scope.index(), *elements.popitem())
    frequency = sum(sum(takers.values()) for takers in found.values())
    return [Hit("word", typed, None, {}, frequency)] if frequency else []
