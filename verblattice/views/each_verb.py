"""The same question for many verbs, on every core."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from verblattice.processes import Pool, cores
from verblattice.records.batch import Kind
from verblattice.records.selection import Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey
from verblattice.views.scope import Scope

T = TypeVar("T")
Question = Callable[[Scope, VerbKey], T]

VERBS_AT_ONCE = 50
"""So many are answered in one transaction."""
LEAST_SHARED = 500
"""Fewer verbs are done before helper processes have loaded."""


def for_each_verb(
    store: Store, selection: Selection, question: Question[T], verbs: list[str]
) -> Iterator[T]:
    """In their order. The question and its answers must be fit to pickle."""
    tasks = (verbs[start : start + VERBS_AT_ONCE] for start in range(0, len(verbs), VERBS_AT_ONCE))
    if len(verbs) < LEAST_SHARED or cores() == 1:
        for task in tasks:
            yield from _answers(store, selection, question, task)
        return
    with Pool(cores()) as pool:
        in_a_helper = partial(_answers_at, store.path.resolve(), selection, question)
        for _, answers in pool.in_order(in_a_helper, tasks):
            yield from answers


def _answers_at(
    path: Path, selection: Selection, question: Question[T], verbs: list[str]
) -> list[T]:
    with Store(path) as store:
        return _answers(store, selection, question, verbs)


def _answers(
    store: Store, selection: Selection, question: Question[T], verbs: list[str]
) -> list[T]:
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        return [question(scope, queries.key_of(store, Kind.PVCC, verb)) for verb in verbs]
