"""From a verb as people type it to its headword."""

import heapq
from collections.abc import Iterator, Mapping
from itertools import permutations

from verblattice.clauses.headwords import joined, splits, without_pronouns
from verblattice.errors import UnknownVerbError
from verblattice.records.batch import Kind
from verblattice.store import forms, queries, shard_leases
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey, occurrences


def headword(store: Store, typed: str, sizes: Mapping[str, int] | None = None) -> str | None:
    """In any case, in a form that the corpus has, with its particle, or without its accents.

    A caller who asks often passes the `verb_sizes`.
    """
    for spellings in _readings(store, typed, sizes):
        if known := {verb: size for verb in spellings if (size := _size(store, verb))}:
            return min(known, key=lambda verb: (-known[verb], verb))
    return None


def verb_sizes(store: Store) -> dict[str, int]:
    """The clauses of every verb that has any, and else its aligned uses."""
    with store.reading() as cursors:
        return {
            verb: size
            for kind in (Kind.VPC, Kind.TRANSLATION, Kind.PVCC)
            for shard in range(store.about.profile.shard_count)
            for verb, size in occurrences(cursors, shard, kind).items()
            if size
        }


def commonest(sizes: Mapping[str, int], start: str, limit: int) -> list[str]:
    """Those that start so, whatever their case and accents."""
    start = queries.folded(start)
    fitting = (verb for verb in sizes if not start or queries.folded(verb).startswith(start))
    return heapq.nsmallest(limit, fitting, lambda verb: (-sizes[verb], verb))


def known_key(store: Store, typed: str) -> VerbKey:
    """Raises, with near matches, unless the store has something on the verb."""
    key = queries.key_of(store, Kind.PVCC, (verb := headword(store, typed)) or typed)
    if not verb:
        near, doubt = queries.near_matches(store, typed), shard_leases.caveat(store, [key.shard])
        raise UnknownVerbError(
            " ".join(filter(None, (queries.nothing_on(typed, near), doubt))), near
        )
    return key


def as_meant(store: Store, typed: str | None) -> str | None:
    """An unknown verb stays as it is."""
    return typed and (headword(store, typed) or typed)


def _size(store: Store, verb: str) -> int:
    """0 for an unknown verb."""
    states = (queries.state_of(store, queries.key_of(store, kind, verb)) for kind in Kind)
    if size := sum(state.occurrences + 1 for state in states if state):
        return size
    # Entries that were extracted elsewhere give a VPC, and no clause.
    pairs = splits(verb, store.language)
    listed = (v for stem, _ in pairs for v in queries.constructions(store, Kind.VPC, stem, None))
    return sum(vpc.frequency for vpc in listed if (vpc.verb, vpc.particle) in pairs)


def _readings(store: Store, typed: str, sizes: Mapping[str, int] | None) -> Iterator[list[str]]:
    """The likelier ones first."""
    its_language = store.language
    typed = queries.key_of(store, Kind.PVCC, typed).verb
    yield [typed]
    words = typed.lower().split()
    yield [" ".join(words), " ".join(typed.split())]
    yield _lemmas(store, " ".join(words))
    # *to take*, *sich freuen*, *darse*
    idle = its_language.infinitive_markers | its_language.reflexives
    words = [word for word in words if word not in idle] or words
    whole = without_pronouns(" ".join(words), its_language) if len(words) < 2 else " ".join(words)
    yield [whole]
    yield _lemmas(store, whole)
    for verb, particle in permutations(words) if len(words) == 2 else ():
        yield [joined(one, particle, its_language) for one in (verb, *_lemmas(store, verb))]
    wanted = queries.folded(whole)
    yield [verb for verb in sizes or verb_sizes(store) if queries.folded(verb) == wanted]


def _lemmas(store: Store, form: str) -> list[str]:
    with store.reading() as cursors:
        shards = range(store.about.profile.shard_count)
        return [verb for shard in shards for verb in forms.headwords(cursors, shard, form)]
