"""What the API answers. It runs in helper processes, so that a slow answer stalls nothing."""

import heapq
import logging
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from verblattice.errors import UnknownVerbError, VerblatticeError
from verblattice.records.batch import Kind
from verblattice.records.published import TOP
from verblattice.records.selection import Selection, read_pairs
from verblattice.store import queries, recent_changes, shard_leases
from verblattice.store.store import Store
from verblattice.views.documents import listed
from verblattice.views.lists import pvccs
from verblattice.views.status import status
from verblattice.views.verbs import as_meant, headword, known_key
from verblattice.views.vpcs import vpcs
from verblattice.web.parameters import Query

logger = logging.getLogger(__name__)

LISTED_VERBS = 40
ENCODER_VARIABLE = "VERBLATTICE_ENCODER"
SLOW_SECONDS, KEPT_BYTES = 0.1, 2**24

_kept: dict[object, bytes] = {}

Lane = Literal["lookup", "verb", "corpus"]
"""How much a question reads: what is stored ready, one verb's clauses, or many verbs'."""


class Question(NamedTuple):
    answer: Callable[[Store, Query], object]
    lane: Lane


def lane_of(question: str, query: Query) -> Lane:
    is_part = any(map(query.optional, ("where", "since", "until")))
    if question == "find" and (is_part or "+" in (query.optional("q") or "")):
        return "corpus"
    return "verb" if is_part and question in ("pvcc", "vpc") else QUESTIONS[question].lane


def answer(path: Path, question: str, query: Query) -> tuple[int, bytes]:
    """The HTTP status, and the JSON."""
    try:
        with Store(path) as store:
            return 200, _answer(store, question, query)
    except UnknownVerbError as error:
        return 404, msgspec.json.encode({"error": str(error), "near": error.near})
    except VerblatticeError as error:
        return 400, msgspec.json.encode({"error": str(error)})
    except Exception as error:  # The helper must live to answer the next question.
        logger.exception("The answer to %s failed.", question)
        fault = f"This answer failed with {type(error).__name__}. The server's log has the details."
        return 500, msgspec.json.encode({"error": fault})


def _answer(store: Store, question: str, query: Query) -> bytes:
    """An answer that took long is kept, until the store changes."""
    doubt = shard_leases.caveat(store, range(store.about.profile.words_shard + 1))
    name, started = (store.version(), doubt, question, repr(query)), time.monotonic()
    if name in _kept:
        return _kept[name]
    body = msgspec.json.encode(QUESTIONS[question].answer(store, query))
    if time.monotonic() - started > SLOW_SECONDS and QUESTIONS[question].lane != "lookup":
        _kept[name] = body
        while sum(map(len, _kept.values())) > KEPT_BYTES:
            del _kept[next(iter(_kept))]
    return body


def _verbs(store: Store, query: Query) -> object:
    start = (query.optional("q") or "").strip()
    counts = {k.verb: s.occurrences for k, s in queries.states(store, Kind.VPC) if s.listed}
    for kind in (Kind.TRANSLATION, Kind.PVCC):
        counts |= {key.verb: state.occurrences for key, state in queries.states(store, kind)}
    fitting = [verb for verb in counts if queries.folded(verb).startswith(queries.folded(start))]
    meant = [verb for verb in [start and headword(store, start)] if verb]
    found = [*dict.fromkeys(meant + heapq.nlargest(LISTED_VERBS, fitting, counts.__getitem__))]
    doubt = shard_leases.caveat(store, range(store.about.profile.shard_count))
    verbs = [
        {"verb": verb, "frequency": counts.get(verb, 0)}
        for verb in found or queries.near_matches(store, start)
    ]
    return {"verbs": verbs, "total": len(counts), "notes": [doubt] if doubt else []}


def _entry(store: Store, query: Query) -> object:
    from verblattice.views.entries import entry

    return entry(store, query.text("verb"), query.part())


def _explain(store: Store, query: Query) -> object:
    from verblattice.views.entries import explanation

    return explanation(store, query.text("verb"), query.text("construction"))


def _lines(store: Store, query: Query) -> object:
    from verblattice.views.lines import lines

    page = lines(
        store,
        query.text("verb"),
        query.optional("construction") or "",
        query.part(),
        query.several("without"),
        query.optional("sort") or None,
        query.number("offset", 0, range(10**15)),
        query.limit(),
    )
    return page._asdict() | {"lines": list(page.lines)}


def _find(store: Store, query: Query) -> object:
    from verblattice.views.finding import find

    return find(store, query.text("q"), query.part(), query.limit())


def _compare(store: Store, query: Query) -> object:
    from verblattice.views.comparing import compare

    against = Selection(where=read_pairs(query.several("against"), "against"))
    return compare(store, query.optional("verb"), query.part(), against, query.limit())


def _trends(store: Store, query: Query) -> object:
    from verblattice.views.trends import trends

    return trends(
        store, query.optional("verb"), query.optional("by") or None, query.part(), query.limit()
    )


def _translate(store: Store, query: Query) -> object:
    from verblattice.views.translating import translate

    asked = query.text("verb"), query.optional("construction"), query.optional("from")
    return translate(store, *asked, query.part(), query.limit())


def _idioms(store: Store, query: Query) -> object:
    from verblattice.formats import idiom_models
    from verblattice.views.idioms import idioms

    folder = os.environ.get(ENCODER_VARIABLE)
    load = partial(
        idiom_models.load, store.about.profile.language, Path(folder) if folder else None
    )
    return idioms(store, load, query.part(), query.limit())


def _pvcc(store: Store, query: Query) -> object:
    verb, limit = known_key(store, query.text("verb")).verb, None if query.several("all") else TOP
    found, notes = pvccs(store, verb, limit, query.part())
    return {"constructions": list(found), "notes": notes}


def _vpc(store: Store, query: Query) -> object:
    verb, limit = query.text("verb"), None if query.several("all") else TOP
    found, notes = vpcs(store, verb, limit, selection=query.part())
    if not found:
        known_key(store, verb)
    return {"constructions": found, "notes": notes}


def _changes(store: Store, query: Query) -> object:
    keys = [
        queries.key_of(store, kind, as_meant(store, query.optional("verb")) or "") for kind in Kind
    ]
    states = [queries.state_of(store, key) for key in keys]
    revision = sum(state.ranked.revision for state in states if state and state.ranked)
    with store.reading() as cursors:
        return {"revision": revision, "changes": recent_changes.latest(cursors)}


def _documents(store: Store, query: Query) -> object:
    return listed(store, read_pairs(query.several("where"), "where"))._asdict()


QUESTIONS = {
    "verbs": Question(_verbs, "lookup"),
    "entry": Question(_entry, "verb"),
    "explain": Question(_explain, "verb"),
    "lines": Question(_lines, "verb"),
    "find": Question(_find, "verb"),
    "compare": Question(_compare, "corpus"),
    "trends": Question(_trends, "corpus"),
    "translate": Question(_translate, "verb"),
    "idioms": Question(_idioms, "corpus"),
    "pvcc": Question(_pvcc, "lookup"),
    "vpc": Question(_vpc, "lookup"),
    "changes": Question(_changes, "lookup"),
    "documents": Question(_documents, "lookup"),
    "status": Question(lambda store, _: status(store), "lookup"),
}
