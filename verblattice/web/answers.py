"""Answering a question, in a helper process, so that a slow answer stalls nothing."""

import logging
import time
from pathlib import Path
from typing import NamedTuple

import msgspec

from verblattice.errors import UnknownVerbError, VerblatticeError
from verblattice.records.answers import Failure
from verblattice.store import shard_leases
from verblattice.store.store import Store
from verblattice.views.exporting import sheet
from verblattice.web.parameters import Query
from verblattice.web.questions import QUESTIONS, Question

logger = logging.getLogger(__name__)

JSON, CSV = "application/json", "text/csv"
SLOW_SECONDS, KEPT_BYTES = 0.1, 2**24


class Answer(NamedTuple):
    status: int
    body: bytes
    media_type: str = JSON


_kept: dict[object, Answer] = {}


def answer(path: Path, name: str, query: Query) -> Answer:
    try:
        with Store(path) as store:
            return _kept_or_made(store, name, query)
    except UnknownVerbError as error:
        return failure(404, str(error), error.near)
    except VerblatticeError as error:
        return failure(400, str(error))
    except Exception as error:  # The helper must live to answer the next question.
        logger.exception("The answer to %s failed.", name)
        cause = type(error).__name__
        return failure(500, f"This answer failed with {cause}. The server's log has the details.")


def failure(status: int, error: str, near: list[str] | None = None) -> Answer:
    return Answer(status, msgspec.json.encode(Failure(error, near)))


def _kept_or_made(store: Store, name: str, query: Query) -> Answer:
    """An answer that took long is kept, until the store changes."""
    doubt = shard_leases.caveat(store, range(store.about.profile.words_shard + 1))
    key, started = (store.version(), doubt, name, repr(query)), time.monotonic()
    if key in _kept:
        return _kept[key]
    made = _made(store, QUESTIONS[name], query)
    if time.monotonic() - started > SLOW_SECONDS:
        _kept[key] = made
        while sum(len(one.body) for one in _kept.values()) > KEPT_BYTES:
            del _kept[next(iter(_kept))]
    return made


def _made(store: Store, question: Question, query: Query) -> Answer:
    if missing := [name for name in question.required if not query.several(name)]:
        raise VerblatticeError(f"the parameter {missing[0]} is missing")
    if not question.sheet or query.optional("output") in (None, "json"):
        return Answer(200, msgspec.json.encode(question.answer(store, query)))
    if query.optional("output") != "csv":
        raise VerblatticeError("output must be json or csv")
    columns, records = question.sheet(question.answer(store, query))
    rows = ([column.value(record) for column in columns] for record in records)
    return Answer(200, b"".join(sheet([column.name for column in columns], rows, "csv")), CSV)
