"""Every sentence's words, and an index from each lemma to its sentences.

Counts of words and of pairs both come from the index, which is far smaller than a table of pairs.
It only ever grows at the end, so it can also answer as of any earlier number of sentences.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from verblattice.records.candidate import POSTING_STEP, Words, word_length
from verblattice.records.limits import MAX_VERB
from verblattice.store.store import Cursors
from verblattice.store.verb_state import each_under

FULL_BYTES = 1_500
_OPEN = b"\xff" * 8
"""Ends the key of a lemma's last run of postings, which is rewritten until it is full."""

decode_words = msgspec.msgpack.Decoder(Words).decode


def index(cursors: Cursors, sentences: Iterable[bytes], first: int) -> None:
    postings: dict[str, list[int]] = defaultdict(list)
    for number, packed in enumerate(sentences, first):
        lemmas = set(decode_words(packed).content())
        posting = number * POSTING_STEP + word_length(lemmas)
        for lemma in lemmas:
            postings[lemma].append(posting)
    get, put = cursors.postings.get, cursors.postings.put
    for lemma in sorted(lemma for lemma in postings if 0 < len(lemma) <= MAX_VERB):
        prefix, new = _prefix(lemma), postings[lemma]
        run = bytes(get(prefix + _OPEN) or b"") + array("q", new).tobytes()
        if len(run) >= FULL_BYTES:
            put(prefix + new[-1].to_bytes(8), run)
            run = b""
        put(prefix + _OPEN, run)


def holding(cursors: Cursors, lemma: str) -> bytes:
    """Its postings, as 64-bit integers."""
    runs = each_under(cursors.postings, _prefix(lemma[: MAX_VERB + 1]))
    return b"".join(run for _, run in runs)


def _prefix(lemma: str) -> bytes:
    return lemma.encode() + b"\xff"
