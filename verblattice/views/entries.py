"""Entries and explanations, from a store."""

import heapq
from collections.abc import Callable, Iterator
from functools import cache, partial

from verblattice.clauses.headwords import joined
from verblattice.entries.drafting import Setting, draft
from verblattice.entries.explaining import Explainer
from verblattice.errors import VerblatticeError
from verblattice.languages import language
from verblattice.lattice.lattice import Lattice
from verblattice.records.batch import Example, Kind, decode_example
from verblattice.records.entry import Construction, Entry, Explanation
from verblattice.records.published import TOP, ranked
from verblattice.records.selection import EVERYTHING, Selection
from verblattice.store import queries, shard_leases
from verblattice.store.examples import Examples
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey, each_state
from verblattice.translations.counting import TranslationCounts
from verblattice.views.constructions import as_meant
from verblattice.views.each_verb import for_each_verb
from verblattice.views.scope import Scope
from verblattice.views.verbs import known_key
from verblattice.views.vpcs import vpcs_of

CONSTRUCTIONS, PHRASAL_CONSTRUCTIONS, PHRASAL_HEADWORDS = 100, 5, 20

_WITH_CLAUSES = Kind.PVCC, Kind.TRANSLATION


def entry(store: Store, verb: str, selection: Selection = EVERYTHING) -> Entry:
    key = known_key(store, verb)
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        found = _entry(scope, key, CONSTRUCTIONS)
        found.phrasal = [_entry(scope, one, PHRASAL_CONSTRUCTIONS) for one in _phrasal(scope, key)]
    found.notes = _notes(store, key)
    if selection and not found.frequency:
        found.notes.append(f"Those documents have no clause of {key.verb!r}.")
    if doubt := shard_leases.caveat(store, range(store.about.profile.shard_count)):
        found.notes.append(f"logDice and the choice of lines span the corpus. {doubt}")
    return found


def entries(store: Store, selection: Selection) -> Iterator[Entry]:
    """Of every verb, in their order. A phrasal verb has its own."""
    verbs = sorted({key.verb for kind in Kind for key, _ in queries.states(store, kind)})
    found = for_each_verb(store, selection, partial(_entry, limit=CONSTRUCTIONS), verbs)
    return (one for one in found if one.constructions or one.vpcs or one.translated)


def explanation(
    store: Store, verb: str, construction: str, selection: Selection = EVERYTHING
) -> Explanation:
    key, thresholds = known_key(store, verb), store.about.thresholds
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        if scope.state(key).suspended_at:
            raise VerblatticeError(f"{key.verb!r} is suspended, as it is past --max-vertices")
        lattice, lines = scope.counts(Lattice, key), lines_of(scope, key, CONSTRUCTIONS)[0]
    lattice.rank(thresholds)
    explainer = Explainer(key.verb, lattice, thresholds)
    slots = as_meant(key.verb, construction, explainer.clauses, store.language)
    start = construction.strip().partition(" + ")[0]
    is_in_full = start == key.verb or start.startswith("{")
    found = explainer.explain(slots if is_in_full else explainer.clauses.subject() | slots, lines)
    found.notes = _notes(store, key)
    return found


def example_reader(scope: Scope, shard: int) -> Callable[[int], Example]:
    examples = Examples(shard)
    return lambda number: decode_example(examples.get(scope.cursors, number))


def _notes(store: Store, key: VerbKey) -> list[str]:
    return list(queries.caveats(store, Kind.PVCC, key.verb, if_empty=False))


def lines_of(scope: Scope, key: VerbKey, limit: int) -> tuple[list[Construction], int]:
    """The best lines of a verb's entry, and the number of the others."""
    about = scope.store.about
    setting = Setting(
        scope.index(),
        language(about.profile.language or "en"),
        about.thresholds.stay,
        example_reader(scope, key.shard),
        cache(scope.document_id),
        scope.listed(key),
    )
    return draft(scope.uses(key), setting, limit)


def _entry(scope: Scope, key: VerbKey, limit: int) -> Entry:
    edition, total = scope.state(key).ranked, scope.uses(key).clauses.total
    found = Entry(key.verb, total, *lines_of(scope, key, limit), len(scope.listed(key)))
    found.vpcs, found.revision = vpcs_of(scope, key.verb), edition.revision if edition else 0
    _add_translations(scope, key._replace(kind=Kind.TRANSLATION), found, limit)
    return found


def _add_translations(scope: Scope, key: VerbKey, found: Entry, limit: int) -> None:
    if not scope.state(key).records:
        return
    if found.constructions:
        translator = scope.counts(TranslationCounts, key).translator(
            scope.store.about.thresholds.stay
        )
        for line in found.constructions:
            if len(holders := translator.holders(line.slots, line.without)):
                line.translations = translator.translated(line.slots, holders).translations
    lines = [line.slots for line in found.constructions]
    listed = (one for _, one in ranked(key.kind, key.verb, scope.rows(key), min(limit, TOP)))
    found.translated = [one for one in listed if one.slots not in lines]


def _phrasal(scope: Scope, key: VerbKey) -> list[VerbKey]:
    its_language = scope.store.language
    spaced = (each_state(scope.cursors, key.shard, kind, key.verb + " ") for kind in _WITH_CLAUSES)
    keys = sorted({other._replace(kind=Kind.PVCC) for states in spaced for other, _ in states})
    for particle in sorted(its_language.plain_particles) if its_language.fuses_particles else ():
        keys.append(
            queries.key_of(scope.store, Kind.PVCC, joined(key.verb, particle, its_language))
        )
    sizes = {
        k: max(scope.occurrences(k._replace(kind=kind)) for kind in _WITH_CLAUSES) for k in keys
    }
    return heapq.nlargest(PHRASAL_HEADWORDS, filter(sizes.get, sizes), sizes.__getitem__)
