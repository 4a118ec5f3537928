"""A store's constructions, by how fixed and how figurative they are."""

import heapq
import re
from collections.abc import Callable, Iterable
from itertools import chain
from math import sqrt
from statistics import fmean

from verblattice.entries.examples import marks
from verblattice.entries.gathering import LEAST_FREQUENCY
from verblattice.entries.uses import Use
from verblattice.idioms.encoded import Encoded
from verblattice.idioms.models import HOW_TO_INSTALL, is_installed
from verblattice.idioms.validator import probability
from verblattice.records.answers import Idioms
from verblattice.records.batch import Kind
from verblattice.records.candidate import Candidate, Words
from verblattice.records.entry import Construction
from verblattice.records.findings import Idiom
from verblattice.records.notation import length
from verblattice.records.selection import Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey
from verblattice.views.each_verb import for_each_verb
from verblattice.views.entries import example_reader, lines_of
from verblattice.views.scope import Scope

VERBS, LINES = 2_000, 40
"""The best lines of the commonest verbs are looked at."""
RIVALS, USES = 3, 5
"""For each that is shown, so many of the most fixed have so many of their uses judged."""

_WORD = re.compile(r"\w+|\S")


def idioms(
    store: Store, encoder: Callable[[], Encoded], selection: Selection, limit: int | None
) -> Idioms:
    notes = list(queries.caveats(store, Kind.PVCC, None))
    encoded = encoder() if is_installed() else None
    states = heapq.nlargest(
        VERBS, queries.states(store, Kind.PVCC), lambda pair: pair[1].occurrences
    )
    verbs = [key.verb for key, state in states if state.occurrences >= LEAST_FREQUENCY]
    lines = _most_fixed(chain.from_iterable(for_each_verb(store, selection, _fixed_lines, verbs)))
    lines = lines[: limit and RIVALS * limit]
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        uses = [_uses(scope, line) if encoded else [] for line in lines]
    odds = iter(encoded.log_odds([one for own in uses for one in own]) if encoded else ())
    found = [
        _idiom(line, [probability(next(odds)) for _ in own])
        for line, own in zip(lines, uses, strict=True)
    ]
    if not found:
        notes.append(f"No verb has a typical filler {LEAST_FREQUENCY} times.")
    elif not encoded:
        notes.append(f"These go by fixedness alone. To judge their meaning: {HOW_TO_INSTALL}")
    return Idioms(sorted(found, key=lambda one: (-one.score, str(one)))[:limit], notes)


def _fixed_lines(scope: Scope, key: VerbKey) -> list[Construction]:
    return [one for one in lines_of(scope, key, LINES)[0] if one.fixedness and not one.alternatives]


def _most_fixed(lines: Iterable[Construction]) -> list[Construction]:
    """Of *take care* and *take care of*, only one."""
    best: dict[object, Construction] = {}
    for line in sorted(lines, key=lambda one: (-one.fixedness, -length(one.slots), one.spelling)):
        best.setdefault((line.verb, *(pair for pair in line.slots.items() if pair[1])), line)
    return list(best.values())


def _uses(scope: Scope, line: Construction) -> list[Candidate]:
    key = queries.key_of(scope.store, Kind.PVCC, line.verb)
    uses = scope.uses(key)
    drawn = uses.first(uses.cited(uses.clauses.holders(line.slots)), USES)
    found = (_candidate(line, use) for use in uses.read(drawn, example_reader(scope, key.shard)))
    return [candidate for candidate in found if candidate.span]


def _candidate(line: Construction, use: Use) -> Candidate:
    """An example keeps no tags, so long words stand in for those that carry meaning."""
    words, own = list(_WORD.finditer(use.text)), marks(line.verb, line.slots, use)
    span = [n for n, word in enumerate(words) if any(a <= word.start() < b for a, b in own)]
    verb = min(marks(line.verb, {}, use), default=(0, 0))[0]
    upos = ["VERB" if w.start() == verb else "NOUN" if len(w[0]) > 3 else "X" for w in words]
    forms = [word[0] for word in words]
    return Candidate(0, f"{line.citation} + ", span, Words(forms, forms, upos))


def _idiom(line: Construction, scores: list[float]) -> Idiom:
    figurativeness = round(fmean(scores), 3) if scores else None
    score = (
        line.fixedness
        if figurativeness is None
        else round(sqrt(line.fixedness * figurativeness), 3)
    )
    example = line.examples[0] if line.examples else None
    return Idiom(
        line.verb,
        line.slots,
        line.frequency,
        line.citation,
        line.documents,
        line.fixedness,
        figurativeness,
        score,
        example,
    )
