"""The idiom validator, on a store's counts."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from verblattice.clauses.languages import language
from verblattice.idioms.counts import Postings
from verblattice.idioms.validator import Validator
from verblattice.records.candidate import POSTING_STEP, Candidate, Method, Verdict, Words
from verblattice.store import log, shard_leases, words
from verblattice.store.store import Store

KEPT_LEMMAS = 2**16


class Judge:
    """Judges on a store's first so many sentences: by default, all that it has now."""

    def __init__(self, store: Store, sentences: int | None = None) -> None:
        self._store, self._shard = store, store.about.profile.words_shard
        if sentences is None:
            with store.reading() as cursors:
                sentences = log.get_shard(cursors, self._shard).examples
        self.sentences = sentences
        self.holding: Any = lru_cache(KEPT_LEMMAS)(self._holding)
        self._validator = Validator(self, language(store.about.profile.language))

    def caveat(self) -> str | None:
        if doubt := shard_leases.caveat(self._store, [self._shard]):
            return f"{doubt} That is the shard of the word counts."
        return None if self.sentences else "The store has no sentences to judge by; ingest some."

    def verdicts(
        self, candidates: Iterable[Candidate], method: Method = "default"
    ) -> list[Verdict]:
        with self._store.reading() as self._cursors:
            return [self._validator.judge(candidate, method) for candidate in candidates]

    def _holding(self, lemma: str) -> Postings:
        postings = np.frombuffer(words.holding(self._cursors, lemma), np.int64)
        return postings[: postings.searchsorted(self.sentences * POSTING_STEP)]

    def words(self, posting: int) -> Words:
        number = posting // POSTING_STEP
        return words.decode_words(log.packed_example(self._cursors, self._shard, number))
