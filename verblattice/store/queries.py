"""What readers ask of a store. Nothing here loads the compiler."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any
from unicodedata import combining, normalize

from verblattice.records.batch import Kind
from verblattice.records.limits import MAX_VERB
from verblattice.records.published import ranked
from verblattice.store import forms, lists, shard_leases
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey, VerbState, each_state, get_state

NEAR_MATCHES = 5


def key_of(store: Store, kind: Kind, verb: str) -> VerbKey:
    """For a verb as a user typed it. One that no record could hold is cut to one that none does."""
    verb = normalize("NFC", verb.encode(errors="replace").decode())[: MAX_VERB + 1]
    return VerbKey(store.about.profile.shard_of(verb), kind, verb)


def state_of(store: Store, key: VerbKey) -> VerbState | None:
    with store.reading() as cursors:
        state = get_state(cursors, key)
    return state if state and state.is_present() else None


def states(store: Store, kind: Kind) -> list[tuple[VerbKey, VerbState]]:
    """Of all verbs, in their order."""
    with store.reading() as cursors:
        shards = range(store.about.profile.shard_count)
        found = [pair for shard in shards for pair in each_state(cursors, shard, kind)]
    return sorted((pair for pair in found if pair[1].is_present()), key=lambda pair: pair[0].verb)


def keys(store: Store, kind: Kind, verb: str | None) -> list[VerbKey]:
    """One verb's, or every verb's."""
    return [key for key, _ in states(store, kind)] if verb is None else [key_of(store, kind, verb)]


def near_matches(store: Store, verb: str) -> list[str]:
    by_folded = {folded(key.verb): key.verb for kind in Kind for key, _ in states(store, kind)}
    alike = get_close_matches(folded(verb)[:MAX_VERB], by_folded, NEAR_MATCHES, 0.7)
    with store.reading() as cursors:
        shards = range(store.about.profile.shard_count) if len(verb) > 2 else ()
        begun = [one for shard in shards for one in forms.with_ending(cursors, shard, verb.lower())]
    near = (by_folded.get(one) for one in (*map(folded, begun), *alike))
    return [*dict.fromkeys(filter(None, near))][:NEAR_MATCHES]


def folded(verb: str) -> str:
    """Without case or accents."""
    if verb.isascii():
        return verb.lower()
    return "".join(c for c in normalize("NFD", verb.casefold()) if not combining(c))


def nothing_on(verb: str, near: list[str]) -> str:
    lack = f"The store has nothing on {verb!r}."
    return f"{lack} Near matches: {', '.join(near)}." if near else lack


def caveats(store: Store, kind: Kind, verb: str | None, if_empty: bool = True) -> Iterator[str]:
    """Why an answer may be less than it seems."""
    shards = range(store.about.profile.shard_count)
    doubt = shard_leases.caveat(
        store, shards if verb is None else [key_of(store, kind, verb).shard]
    )
    if doubt:
        yield doubt
    if verb is None:
        asked = states(store, kind)
    elif state := state_of(store, key := key_of(store, kind, verb)):
        asked = [(key, state)]
    else:
        if if_empty:
            is_known = any(state_of(store, key._replace(kind=other)) for other in Kind)
            lack = f"The store has no {kind.label} list for {verb!r}."
            yield lack if is_known else nothing_on(verb, near_matches(store, verb))
        return
    if suspended := [key.verb for key, state in asked if state.suspended_at]:
        yield f"Past --max-vertices, and so not up to date: {', '.join(suspended[:20])}."
    thresholds = store.about.thresholds
    if behind := sum(not (h.suspended_at or h.is_current(thresholds)) for _, h in asked):
        yield f"Lists that `run` or `ingest` has yet to bring up to date: {behind:,}."
    elif if_empty and verb and not any(state.listed or state.suspended_at for _, state in asked):
        yield f"The published list of {verb!r} is empty, at f = {asked[0][1].occurrences:,}."


def constructions(store: Store, kind: Kind, verb: str | None, limit: int | None) -> Iterator[Any]:
    """The top of one verb's list, or of every verb's."""
    if verb is None:
        keys = [key for key, state in states(store, kind) if state.listed]
    else:
        keys = [key_of(store, kind, verb)]
    for key in keys:
        with store.reading() as cursors:
            rows = lists.read(cursors, key)
        for _, record in ranked(kind, key.verb, rows, limit):
            yield record
