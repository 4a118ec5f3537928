"""`check` on the words shard: which sentences count, and the index, against a recount."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from verblattice.consumers.sinks import Progress
from verblattice.pipeline.check_logs import blocks
from verblattice.pipeline.checking import Fault, pages
from verblattice.records.alignment import Alignment
from verblattice.records.candidate import decode_words
from verblattice.records.limits import MAX_VERB
from verblattice.records.origins import ALWAYS, NO_MARK, READY_MADE
from verblattice.records.postings import POSTING_STEP, postings_of
from verblattice.records.runs import ORIGINS, Origins, read_origins
from verblattice.store import pieces
from verblattice.store.shards import Totals, get_totals
from verblattice.store.store import Store
from verblattice.store.tables import NUMBERED, Cursors, each_under

_HOLDERS = np.dtype([("mark", ">u8"), ("analysis", ">u4"), ("number", ">u8")])
"""The keys of the `sentences` table."""

_decode_pair = msgspec.msgpack.Decoder(Alignment).decode


class _Kept(NamedTuple):
    """Each array has a row for every sentence or pair that the shard ever took."""

    totals: Totals
    origins: Origins
    is_live: NDArray[np.bool_]
    is_pair: NDArray[np.bool_]


def counting(store: Store, _: Progress) -> Iterator[Fault]:
    with store.reading() as cursors:
        kept, stored = _kept(store, cursors), bytearray()
        for key, _value in each_under(cursors.sentences, b""):
            stored += key
        runs = [(key, bytes(run)) for key, run in each_under(cursors.toggles, b"")]
    origins = kept.origins
    is_marked = kept.is_live & (origins["mark"] != NO_MARK) & (origins["analysis"] != READY_MADE)
    numbers = np.flatnonzero(is_marked)
    numbers = numbers[np.lexsort([origins[name][numbers] for name in ("analysis", "mark")])]
    holders = np.empty(len(numbers), _HOLDERS)
    holders["mark"], holders["analysis"] = origins["mark"][numbers], origins["analysis"][numbers]
    holders["number"] = numbers
    if holders.tobytes() != stored:
        yield Fault("sentences", "it does not name the sentences that the pieces hold")

    beaten = numbers[1:][holders["mark"][1:] == holders["mark"][:-1]]
    is_out = ~kept.is_live
    is_out[beaten] = origins["analysis"][beaten] != ALWAYS
    toggles = np.frombuffer(b"".join(run for _, run in runs), np.int64)
    ends = np.cumsum([len(run) // toggles.itemsize for _, run in runs]).tolist()
    if len(toggles) != kept.totals.toggles or ends != [int.from_bytes(key) for key, _ in runs]:
        yield Fault("toggles", f"there are {len(toggles):,}, unlike their keys or their total")
    elif np.any((toggles < 0) | (toggles >= len(is_out))):
        yield Fault("toggles", "one names a sentence that the store lacks")
    elif wrong := np.count_nonzero(np.bincount(toggles, minlength=len(is_out)) % 2 != is_out):
        yield Fault("toggles", f"sentences that count and should not, or the reverse: {wrong:,}")


def index(store: Store, progress: Progress) -> Iterator[Fault]:
    """Each sentence's postings are summed to a digest, once from the index and once from its words.

    Those of withdrawn sentences stay in the index, but are in no answer.
    """
    shard = store.about.profile.words_shard
    with store.reading() as cursors:
        kept = _kept(store, cursors)
    total = kept.totals.examples
    stored, recounted = np.zeros(total, np.uint64), np.zeros(total, np.uint64)
    last, highest = (b"", -1), -1
    for page in pages(store, "postings"):
        runs = []
        for key, run in page:
            lemma, _, end = key.partition(b"\xff")
            postings = np.frombuffer(run, np.int64)
            earlier = last[1] if last[0] == lemma else -1
            if end not in (b"\xff" * 8, run[-8:][::-1]) or (
                run and (postings[0] <= earlier or np.any(postings[1:] <= postings[:-1]))
            ):
                yield Fault("postings", f"those of {lemma.decode()!r} are out of order")
            elif run:
                last, highest = (lemma, postings[-1]), max(highest, postings[-1])
                runs.append((lemma, run))
        _add_digests(stored, runs, 0)
    with store.reading() as cursors:
        if highest // POSTING_STEP >= get_totals(cursors, shard).examples:
            yield Fault("postings", "one names a sentence that the store lacks")
    for first, items in blocks(store, shard, total):
        found = postings_of(
            _indexed(kept, number, item) for number, item in enumerate(items, first)
        )
        runs = [(lemma.encode(), run) for lemma, run in found.items() if 0 < len(lemma) <= MAX_VERB]
        _add_digests(recounted, runs, first)
        progress("Recounting words", first + len(items), total)
    if wrong := np.count_nonzero(kept.is_live & (stored != recounted)):
        yield Fault("postings", f"sentences whose postings are not those of their words: {wrong:,}")


def _kept(store: Store, cursors: Cursors) -> _Kept:
    shard = store.about.profile.words_shard
    totals = get_totals(cursors, shard)
    if totals.examples and not cursors.examples.set_key(NUMBERED.pack(shard, totals.examples - 1)):
        raise ValueError("the words shard lacks sentences that its totals name")
    size = totals.examples
    kept = _Kept(totals, np.zeros(size, ORIGINS), np.zeros(size, bool), np.zeros(size, bool))
    for held in pieces.each(cursors, shard):
        origins, text = read_origins(held.origins), held.piece.text
        its = slice(held.first, held.first + len(origins))
        if not text or text.sentences != len(origins) or its.stop > size or kept.is_live[its].any():
            raise ValueError(f"piece {held.piece.number} names sentences that are not its own")
        kept.origins[its], kept.is_live[its] = origins, True
        kept.is_pair[its] = text.topic == "alignments"
    return kept


def _indexed(kept: _Kept, number: int, packed: msgspec.Raw) -> tuple[int, set[str]]:
    if not kept.is_live[number]:
        return 0, set()
    if kept.is_pair[number]:
        _decode_pair(packed)
        return 0, set()
    return int(kept.origins["citation"][number]), set(decode_words(packed).content())


def _add_digests(sums: NDArray[np.uint64], runs: list[tuple[bytes, bytes]], first: int) -> None:
    """`runs` are lemmas with postings, numbered from `first`. Those past `sums` came later."""
    postings = np.frombuffer(b"".join(run for _, run in runs), np.int64)
    lemmas = np.array([xxh3_64_intdigest(lemma) for lemma, _ in runs], np.uint64)
    lemmas = lemmas.repeat([len(run) // postings.itemsize for _, run in runs])
    numbers, details = np.divmod(postings, POSTING_STEP)
    is_known = numbers + first < len(sums)
    digests = lemmas * (2 * details + 1).astype(np.uint64)
    np.add.at(sums, numbers[is_known] + first, digests[is_known])
