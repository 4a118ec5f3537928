"""What the daemon's judging helper does. It keeps the store and the encoder between batches."""

import os
from functools import cache, lru_cache, partial
from pathlib import Path

from verblattice.formats import idiom_models
from verblattice.records.candidate import Verdict
from verblattice.store.pending_candidates import Pending
from verblattice.store.store import Store
from verblattice.store.words import Moment
from verblattice.views.verdicts import Judge

NICENESS = 10
"""Input comes first, when the cores are busy."""


def verdicts(path: Path, encoder: Path | None, batches: list[Pending]) -> list[Verdict]:
    language, found = _store(path).stored_about().profile.language, []
    for batch in batches:
        judge = _judge(path, encoder, language, Moment(batch.sentences, batch.toggles))
        found += judge.verdicts(batch.candidates)
    return found


@cache
def _store(path: Path) -> Store:
    os.nice(NICENESS)
    return Store(path)


@lru_cache(maxsize=1)
def _judge(path: Path, encoder: Path | None, language: str | None, moment: Moment) -> Judge:
    store = _store(path)
    store.about = store.stored_about()
    return Judge(store, partial(idiom_models.load, language, encoder), moment=moment)
