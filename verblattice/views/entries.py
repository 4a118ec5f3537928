"""Entries and explanations, from a store."""

import heapq
from collections.abc import Callable
from functools import partial
from operator import attrgetter

import msgspec

from verblattice.clauses.headwords import joined
from verblattice.entries.choosing import Background, Choice, Chooser
from verblattice.entries.citing import citations
from verblattice.entries.explaining import Explainer
from verblattice.errors import VerblatticeError
from verblattice.languages import language
from verblattice.lattice.concordance import Concordance
from verblattice.lattice.lattice import Clauses, Lattice
from verblattice.records import notation
from verblattice.records.batch import Example, Kind
from verblattice.records.entry import Entry, Explanation, Filler
from verblattice.records.published import Pvcc
from verblattice.store import lists, queries, shard_leases, snapshots
from verblattice.store.examples import Examples
from verblattice.store.store import Store
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import VerbKey, VerbState, each_state, get_state
from verblattice.views.background import background

CONSTRUCTIONS, PHRASAL_CONSTRUCTIONS, PHRASAL_HEADWORDS = 100, 5, 20
PVCCS_LOOKED_AT = 600
FILLERS, EXAMPLES, EXAMPLES_LOOKED_AT = 6, 3, 20
FEW = 10
"""Among more uses than this, a filler that comes once is not typical."""

_decode_example = msgspec.msgpack.Decoder(Example).decode


def entry(store: Store, verb: str) -> Entry:
    key, corpus = queries.known_key(store, verb), background(store)
    with store.reading() as cursors:
        found = _entry(store, cursors, key, corpus, CONSTRUCTIONS)
        for other in _phrasal_headwords(store, cursors, key):
            found.phrasal.append(_entry(store, cursors, other, corpus, PHRASAL_CONSTRUCTIONS))
    stem, _, particle = key.verb.partition(" ")
    found.vpcs = [
        v
        for v in queries.constructions(store, Kind.VPC, stem, None)
        if particle in ("", v.particle)
    ]
    found.notes = _notes(store, key)
    if doubt := shard_leases.caveat(store, range(store.about.profile.shard_count)):
        found.notes.append(f"logDice and the choice of frames span the corpus. {doubt}")
    return found


def explanation(store: Store, verb: str, construction: str) -> Explanation:
    key, thresholds = queries.known_key(store, verb), store.about.thresholds
    slots = notation.parse(key.verb, construction)
    with store.reading() as cursors:
        state = get_state(cursors, key) or VerbState()
        if state.suspended_at:
            raise VerblatticeError(f"{key.verb!r} is suspended, as it is past --max-vertices")
        lattice = snapshots.current(Lattice, cursors, key, state)
    lattice.rank(thresholds)
    explainer = Explainer(key.verb, lattice, thresholds)
    is_in_full = construction.strip().partition(" + ")[0] == key.verb
    found = explainer.explain(slots if is_in_full else explainer.with_subject(slots))
    found.notes = _notes(store, key)
    return found


def _notes(store: Store, key: VerbKey) -> list[str]:
    return list(queries.caveats(store, Kind.PVCC, key.verb, if_empty=False))


def _entry(store: Store, cursors: Cursors, key: VerbKey, corpus: Background, limit: int) -> Entry:
    state = get_state(cursors, key) or VerbState()
    clauses = Concordance(snapshots.current(Clauses, cursors, key, state))
    rows = heapq.nlargest(PVCCS_LOOKED_AT, lists.read(cursors, key), attrgetter("frequency", "key"))
    chooser = Chooser(key.verb, clauses, corpus, store.about.thresholds.stay)
    choices = chooser.choose([Pvcc.of(key.verb, row) for row in rows], limit)
    examples = Examples(key.shard)
    for choice in choices:
        _illustrate(choice, clauses, partial(examples.get, cursors))
    revision = state.ranked.revision if state.ranked else 0
    return Entry(
        key.verb, clauses.total, [choice.construction for choice in choices], revision=revision
    )


def _illustrate(
    choice: Choice, clauses: Concordance, example: Callable[[int], msgspec.Raw]
) -> None:
    construction = choice.construction
    for slot, filler in construction.slots.items():
        found = clauses.fillers(choice.holders, slot, FILLERS) if filler is None else []
        if typical := [
            Filler(*pair) for pair in found if pair[1] > 1 or construction.frequency < FEW
        ]:
            construction.fillers[slot] = typical
    packed = map(example, clauses.plainest_examples(choice.holders, EXAMPLES_LOOKED_AT))
    construction.examples = citations(construction, map(_decode_example, packed), EXAMPLES)


def _phrasal_headwords(store: Store, cursors: Cursors, key: VerbKey) -> list[VerbKey]:
    its_language = language(store.about.profile.language)
    found = dict(each_state(cursors, key.shard, Kind.PVCC, key.verb + " "))
    for particle in sorted(its_language.plain_particles) if its_language.fuses_particles else ():
        fused = queries.key_of(store, Kind.PVCC, joined(key.verb, particle, its_language))
        if state := get_state(cursors, fused):
            found[fused] = state
    present = (other for other, state in found.items() if state.is_present())
    return heapq.nlargest(PHRASAL_HEADWORDS, present, lambda other: found[other].occurrences)
