"""What the API answers. It runs in a helper process, so that a slow entry stalls nothing."""

import heapq
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from verblattice.errors import UnknownVerbError, VerblatticeError
from verblattice.records.batch import Kind
from verblattice.records.published import TOP
from verblattice.records.selection import read_pairs
from verblattice.store import queries, recent_changes, shard_leases
from verblattice.store.store import Store
from verblattice.views.documents import listed
from verblattice.views.status import status

LISTED_VERBS = 40

Query = Mapping[str, list[str]]
"""Each parameter's values."""


def answer(path: Path, question: str, query: Query) -> tuple[int, bytes]:
    """The HTTP status, and the JSON."""
    try:
        with Store(path) as store:
            return 200, msgspec.json.encode(QUESTIONS[question](store, query))
    except UnknownVerbError as error:
        return 404, msgspec.json.encode({"error": str(error), "near": error.near})
    except VerblatticeError as error:
        return 400, msgspec.json.encode({"error": str(error)})


def _verbs(store: Store, query: Query) -> object:
    start = _given(query, "q", "").strip()
    counts = {key.verb: state.occurrences for key, state in queries.states(store, Kind.VPC)}
    counts |= {key.verb: state.occurrences for key, state in queries.states(store, Kind.PVCC)}
    fitting = (
        [verb for verb in counts if queries.folded(verb).startswith(queries.folded(start))]
        if start
        else counts
    )
    found = heapq.nlargest(LISTED_VERBS, fitting, counts.__getitem__) or queries.near_matches(
        store, start
    )
    doubt = shard_leases.caveat(store, range(store.about.profile.shard_count))
    verbs = [{"verb": verb, "frequency": counts.get(verb, 0)} for verb in found]
    return {"verbs": verbs, "total": len(counts), "notes": [doubt] if doubt else []}


def _entry(store: Store, query: Query) -> object:
    from verblattice.views.entries import entry

    return entry(store, _given(query, "verb"))


def _explain(store: Store, query: Query) -> object:
    from verblattice.views.entries import explanation

    return explanation(store, _given(query, "verb"), _given(query, "construction"))


def _list(kind: Kind) -> Callable[[Store, Query], object]:
    def its_list(store: Store, query: Query) -> object:
        verb = queries.known_key(store, _given(query, "verb")).verb
        found = queries.constructions(store, kind, verb, None if "all" in query else TOP)
        return {"constructions": list(found), "notes": list(queries.caveats(store, kind, verb))}

    return its_list


def _changes(store: Store, query: Query) -> object:
    keys = [queries.key_of(store, kind, _given(query, "verb", "")) for kind in Kind]
    states = [queries.state_of(store, key) for key in keys]
    revision = sum(state.ranked.revision for state in states if state and state.ranked)
    with store.reading() as cursors:
        return {"revision": revision, "changes": recent_changes.latest(cursors)}


def _documents(store: Store, query: Query) -> object:
    return listed(store, read_pairs(query.get("where", ()), "where"))._asdict()


def _given(query: Query, name: str, default: str | None = None) -> str:
    if name in query:
        return query[name][-1]
    if default is None:
        raise VerblatticeError(f"the parameter {name} is missing")
    return default


QUESTIONS: dict[str, Callable[[Store, Query], object]] = {
    "verbs": _verbs,
    "entry": _entry,
    "explain": _explain,
    "pvcc": _list(Kind.PVCC),
    "vpc": _list(Kind.VPC),
    "changes": _changes,
    "documents": _documents,
    "status": lambda store, _: status(store),
}
