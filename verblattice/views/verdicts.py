"""The idiom validator, on a store's counts."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from verblattice.idioms.counts import Postings
from verblattice.idioms.validator import Validator
from verblattice.languages import language
from verblattice.records.candidate import Candidate, Method, Verdict, Words, decode_words
from verblattice.records.postings import POSTING_STEP
from verblattice.store import pieces, shard_leases, words
from verblattice.store.examples import Examples
from verblattice.store.shards import get_totals
from verblattice.store.store import Store
from verblattice.store.words import Moment

KEPT_LEMMAS, KEPT_BLOCKS = 2**16, 8_000


class Judge:
    """Judges on the sentences that counted at some moment: by default, now."""

    def __init__(self, store: Store, moment: Moment | None = None) -> None:
        self._store, self._shard = store, store.about.profile.words_shard
        with store.reading() as cursors:
            self.moment = moment or Moment.of(get_totals(cursors, self._shard))
            toggles = np.frombuffer(words.toggles(cursors), np.int64)[: self.moment.toggles]
        self._is_out = np.zeros(self.moment.sentences if len(toggles) else 0, np.uint8)
        np.bitwise_xor.at(self._is_out, toggles, 1)
        self._sentences = Examples(self._shard, KEPT_BLOCKS)
        self.holding: Any = lru_cache(KEPT_LEMMAS)(self._holding)
        self._validator = Validator(self, language(store.about.profile.language))

    def caveat(self) -> str | None:
        if doubt := shard_leases.caveat(self._store, [self._shard]):
            return f"{doubt} That is the shard of the word counts."
        with self._store.reading() as cursors:
            held = (one.piece.text for one in pieces.each(cursors, self._shard))
            has_any = any(text and text.topic == "sentences" and text.sentences for text in held)
        return None if has_any else "The store has no sentences to judge by; ingest some."

    def verdicts(
        self, candidates: Iterable[Candidate], method: Method = "default"
    ) -> list[Verdict]:
        with self._store.reading() as self._cursors:
            return [self._validator.judge(candidate, method) for candidate in candidates]

    def _holding(self, lemma: str) -> Postings:
        postings = np.frombuffer(words.holding(self._cursors, lemma), np.int64)
        postings = postings[: postings.searchsorted(self.moment.sentences * POSTING_STEP)]
        return (
            postings[self._is_out[postings // POSTING_STEP] == 0] if len(self._is_out) else postings
        )

    def words(self, posting: int) -> Words:
        return decode_words(self._sentences.get(self._cursors, posting // POSTING_STEP))
