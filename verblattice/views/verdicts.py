"""Verdicts on candidates: by an encoder, or on a store's counts."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from verblattice.errors import VerblatticeError
from verblattice.idioms.counts import Postings
from verblattice.idioms.encoded import Encoded
from verblattice.idioms.models import HOW_TO_INSTALL, is_installed
from verblattice.idioms.validator import Validator, probability, verdict
from verblattice.records.candidate import Candidate, Verdict, Words, decode_words
from verblattice.records.postings import POSTING_STEP
from verblattice.store import pieces, shard_leases, words
from verblattice.store.examples import Examples
from verblattice.store.shards import get_totals
from verblattice.store.store import Store
from verblattice.store.words import Moment

KEPT_LEMMAS, KEPT_BLOCKS = 2**16, 8_000


class Judge:
    """Each candidate gets the method that it names, or else `method`."""

    def __init__(
        self,
        store: Store | None,
        encoder: Callable[[], Encoded],
        method: str = "default",
        moment: Moment | None = None,
    ) -> None:
        """`encoder` loads one, and is called only when one is needed."""
        self._store, self._encoder, self.moment = store, encoder, moment
        self._default = "encoder" if is_installed() else "counts"
        self._is_default = method == "default"
        self.method = self._default if method == "default" else method

    def notes(self) -> list[str]:
        """It raises if its method cannot be used."""
        if self.method == "encoder":
            self._encoder()
            return []
        advice = f"These verdicts are by counts. An encoder's are far better: {HOW_TO_INSTALL}"
        return list(filter(None, (self._counted.caveat(), advice * self._is_default)))

    def verdicts(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        # What this installation lacks, or this release does not know, is judged as the others are.
        known = ("paper", "counts", self._default)
        methods = [
            one.method if one.method and one.method in known else self.method for one in candidates
        ]
        each = {
            method: iter(
                self._by(
                    method, [c for c, m in zip(candidates, methods, strict=True) if m == method]
                )
            )
            for method in set(methods)
        }
        return [next(each[method]) for method in methods]

    def _by(self, method: str, candidates: list[Candidate]) -> list[Verdict]:
        if method != "encoder":
            return self._counted.verdicts(candidates, method)
        pairs = zip(candidates, self._encoder().log_odds(candidates), strict=True)
        return [
            verdict(c, method, probability(odds), {method: round(odds, 4)}, 0) for c, odds in pairs
        ]

    @cached_property
    def _counted(self) -> "Counted":
        if not self._store:
            way = "give --method encoder" if is_installed() else HOW_TO_INSTALL
            raise VerblatticeError(
                f"judging by counts needs a --store. An encoder needs none: {way}"
            )
        return Counted(self._store, self.moment)


class Counted:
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
        self._validator = Validator(self, store.language)

    def caveat(self) -> str | None:
        if doubt := shard_leases.caveat(self._store, [self._shard]):
            return f"{doubt} That is the shard of the word counts."
        with self._store.reading() as cursors:
            held = (one.piece.text for one in pieces.each(cursors, self._shard))
            has_any = any(text and text.topic == "sentences" and text.sentences for text in held)
        return None if has_any else "The store has no sentences to judge by; ingest some."

    def verdicts(self, candidates: Iterable[Candidate], method: str) -> list[Verdict]:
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
