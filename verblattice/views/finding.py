"""From a noun, a slot or several, to the verbs that take them."""

import numpy as np

from verblattice.entries.association import Element, keyness, log_dice
from verblattice.errors import VerblatticeError
from verblattice.records import notation
from verblattice.records.answers import Matches
from verblattice.records.batch import Kind
from verblattice.records.findings import Match
from verblattice.records.notation import Slots
from verblattice.records.selection import Selection
from verblattice.store import queries, shard_leases
from verblattice.store.store import Store
from verblattice.views.background import Index
from verblattice.views.constructions import lemmas_for
from verblattice.views.scope import Scope

MAX_READINGS = 500
"""Of a query with several bare words, each of which may be in many slots."""
ONCE = 1e-9
"""One use shows nothing, so its keyness only orders it among its like."""

Takers = dict[str, int]
"""How often each verb has something."""


def find(store: Store, query: str, selection: Selection, limit: int | None) -> Matches:
    if not (typed := notation.parse("", query)):
        raise VerblatticeError("name what to find, as in 'OBJ:decision', 'decision' or 'into'")
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        index, readings = scope.index(), [(Slots(), Takers())]
        for name, filler in typed.items():
            if not (found := elements_meant(scope, index, name, filler)):
                element = f"{name}:{filler}" if filler else name
                lack = f"No verb has {element!r}, as a slot or as a filler's lemma."
                return Matches(0, [], [lack, *_doubts(scope)])
            readings = [
                (slots | {slot: its_filler}, verbs)
                for slots, earlier in readings
                for (slot, its_filler), takers in found.items()
                if slot not in slots and (verbs := _common(earlier, takers) if slots else takers)
            ][:MAX_READINGS]
        if selection or len(typed) > 1:
            readings = _recounted(scope, readings)
        total, matches = _ranked(scope, index.total, readings, limit)
        lack = f"No clause{' of those documents' if selection else ''} has all of that."
        return Matches(total, matches, _doubts(scope) if total else [lack, *_doubts(scope)])


def elements_meant(
    scope: Scope, index: Index, name: str, filler: str | None
) -> dict[Element, Takers]:
    """A word may be in any case, or in the plural."""
    slots, word = index.slots(), filler or name
    named = [name] if name in slots else [slot for slot in slots if slot.lower() == name.lower()]
    for lemma in lemmas_for(word, scope.store.language):
        wanted: list[Element] = [(slot, lemma) for slot in (named if filler else slots)]
        wanted += [] if filler else [(slot, None) for slot in named]
        pairs = zip(wanted, index.takers(wanted), strict=True)
        if found := {element: takers for element, takers in pairs if takers}:
            return found
    return {}


def _common(first: Takers, second: Takers) -> Takers:
    return {verb: min(first[verb], second[verb]) for verb in first.keys() & second.keys()}


def _recounted(scope: Scope, readings: list[tuple[Slots, Takers]]) -> list[tuple[Slots, Takers]]:
    """The index knows only single elements, and only the whole corpus."""
    exact = [(slots, Takers()) for slots, _ in readings]
    for verb in sorted(set[str]().union(*(takers for _, takers in readings))):
        clauses = scope.concordance(queries.key_of(scope.store, Kind.PVCC, verb))
        for (slots, counts), (_, takers) in zip(exact, readings, strict=True):
            if verb in takers and (frequency := clauses.frequency(clauses.holders(slots))):
                counts[verb] = frequency
    return exact


def _ranked(
    scope: Scope, corpus: int, readings: list[tuple[Slots, Takers]], limit: int | None
) -> tuple[int, list[Match]]:
    verbs = [verb for _, takers in readings for verb in takers]
    owners = np.arange(len(readings)).repeat([len(takers) for _, takers in readings])
    counts = np.array([count for _, takers in readings for count in takers.values()], float)
    anywhere, sizes = np.bincount(owners, counts)[owners], np.maximum(scope.sizes(verbs), counts)
    others = np.maximum(corpus - sizes, anywhere - counts)
    scores = keyness(counts, sizes, anywhere - counts, others).round(1)
    ranks = np.where(counts > 1, scores, scores * ONCE)
    cut = np.sort(ranks)[-limit] if limit and len(verbs) > limit else -np.inf
    found = [
        Match(
            verbs[n],
            notation.in_reading_order(readings[owners[n]][0]),
            int(counts[n]),
            round(float(counts[n] / sizes[n]), 4),
            round(float(log_dice(counts[n], sizes[n], anywhere[n])), 2),
            float(scores[n]),
        )
        for n in np.flatnonzero(ranks >= cut).tolist()
    ]
    found.sort(
        key=lambda one: (
            -one.keyness * (1 if one.frequency > 1 else ONCE),
            -one.frequency,
            str(one),
        )
    )
    return len(verbs), found[:limit]


def _doubts(scope: Scope) -> list[str]:
    shards = range(scope.store.about.profile.shard_count)
    doubt = shard_leases.doubt(scope.store, scope.cursors, shards)
    return [doubt] if doubt else []
