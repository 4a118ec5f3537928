"""Batches into a store. A shard's logs depend on its batches, and not on the commits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from verblattice.records import format1
from verblattice.records.batch import Batch, Kind, Piece
from verblattice.records.origins import NO_EXAMPLE, ORIGIN, WITHDRAWN_CONTENT, withdrawal_of
from verblattice.records.runs import read_origins
from verblattice.store import examples, forms, log, notes, pending_candidates, pieces, words
from verblattice.store.pieces import Held
from verblattice.store.shards import Totals, get_totals, put_totals
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import VerbKey, each_state, get_states, put_states

Offsets = list[tuple[int, Batch]]
"""Batches, each after its offset in the ledger. Only those that have candidates need a true one."""


@dataclass
class Appended:
    changed: dict[VerbKey, float] = field(default_factory=dict)
    """Each log that has grown, with the time at which its oldest new record came in."""
    reduced: set[VerbKey] = field(default_factory=set)
    """The logs that have had records withdrawn."""
    records: int = 0
    known: Counter[str] = field(default_factory=Counter)
    """The sentences and pairs that the store had already, by topic."""


def append(cursors: Cursors, words_shard: int, batches: Iterable[tuple[int, Batch]]) -> Appended:
    appended, by_shard = Appended(), defaultdict[int, Offsets](list)
    for offset, batch in batches:
        by_shard[batch.shard].append((offset, batch))
    for shard, its_batches in by_shard.items():
        totals = get_totals(cursors, shard)
        if shard == words_shard:
            _append_words(cursors, totals, its_batches, appended)
        else:
            _append_records(cursors, totals, [batch for _, batch in its_batches], appended)
        put_totals(cursors, shard, totals)
    return appended


def _append_records(cursors: Cursors, totals: Totals, batches: list[Batch], done: Appended) -> None:
    """The batches' chunks are joined into one for each log."""
    shard = batches[0].shard
    logs: dict[tuple[Kind, str], tuple[bytearray, bytearray]]
    logs = defaultdict(lambda: (bytearray(), bytearray()))
    for batch in batches:
        rows, start = memoryview(_add_pieces_and_examples(cursors, totals, batch)), 0
        for chunk in batch.chunks:
            origins, contents = logs[chunk.kind, chunk.verb]
            origins += rows[start : (start := start + chunk.records * ORIGIN.size)]
            contents += chunk.contents
            if chunk.forms:
                forms.add(cursors, shard, chunk.verb, chunk.forms)
        for held in _withdraw(cursors, totals, batch):
            for name in _logs_of(cursors, shard, held.piece, logs):
                origins, contents = logs[name]
                origins += withdrawal_of(held.piece.number)
                contents += WITHDRAWN_CONTENT
                done.reduced.add(VerbKey(shard, *name))
    keys, chunks = [VerbKey(shard, *name) for name in logs], []
    states = get_states(cursors, keys)
    for key, state, (origins, contents) in zip(keys, states, logs.values(), strict=True):
        size = len(origins) // ORIGIN.size
        chunks.append(
            log.chunk((state.last_chunk, state.records, key.kind, size), origins, contents)
        )
        state.last_chunk, state.records = totals.chunks, state.records + size
        state.content_bytes += len(contents)
        if state.suspended_at and key in done.reduced:
            state.suspended_at = 0  # What made it too large may be gone.
        totals.chunks += 1
        done.records += size
    log.put_chunks(cursors, shard, totals.chunks - len(chunks), chunks)
    put_states(cursors, keys, states)
    done.changed |= dict.fromkeys(keys, batches[0].received)


def _logs_of(
    cursors: Cursors, shard: int, piece: Piece, unsaved: Iterable[tuple[Kind, str]]
) -> Iterable[tuple[Kind, str]]:
    """Those that hold its records. Format 1's piece names no verbs, and is taken out of all."""
    if piece.number != format1.NUMBER:
        return ((piece.kind, verb) for verb in piece.verbs)
    stored = (key for kind in Kind for key, _ in each_state(cursors, shard, kind))
    return {*unsaved, *((key.kind, key.verb) for key in stored)}


def _add_pieces_and_examples(cursors: Cursors, totals: Totals, batch: Batch) -> bytes:
    """Returns the batch's origins, with the shard's own numbers for both."""
    numbers = np.zeros(max((piece.number for piece in batch.pieces), default=0) + 1, np.int32)
    for piece in batch.pieces:
        in_batch = piece.number
        numbers[in_batch] = pieces.add(cursors, batch.shard, totals, Held(piece))
    rows = read_origins(batch.origins).copy()
    rows["piece"] = numbers[rows["piece"]]
    # An origin has 31 bits for the example. Past those a clause still counts, but shows none.
    numbered = rows["example"].astype(np.int64) + totals.examples
    fits = (rows["example"] != NO_EXAMPLE) & (numbered < 2**31)
    rows["example"] = np.where(fits, numbered, NO_EXAMPLE)
    examples.add(cursors, batch.shard, totals, batch.examples)
    return rows.tobytes()


def _append_words(cursors: Cursors, totals: Totals, batches: Offsets, done: Appended) -> None:
    indexer = words.Indexer(cursors, totals)
    for offset, batch in batches:
        indexer.index(batch.postings, totals.examples)
        start = 0
        for piece in batch.pieces:
            assert piece.text
            end = start + piece.text.sentences
            origins = batch.origins[start * ORIGIN.size : end * ORIGIN.size]
            pieces.add(
                cursors, batch.shard, totals, held := Held(piece, totals.examples + start, origins)
            )
            done.known[piece.text.topic] += indexer.hold(held)
            start = end
        examples.add(cursors, batch.shard, totals, batch.examples)
        for held in _withdraw(cursors, totals, batch):
            indexer.release(held)
        for key, rules in batch.confirmed.items():
            pieces.confirm(cursors, batch.shard, key, rules)
        notes.write(cursors, batch.notes)
        for refusals in batch.refusals:
            notes.add_refusals(cursors, refusals)
        if batch.candidates:
            pending = pending_candidates.Pending(
                offset, totals.examples, batch.candidates, totals.toggles
            )
            pending_candidates.add(cursors, pending)
    indexer.finish()


def _withdraw(cursors: Cursors, totals: Totals, batch: Batch) -> Iterator[Held]:
    """After the batch's pieces are in, so that what is only replaced never stops counting."""
    overtaken = pieces.overtaken(cursors, batch.shard, batch.pieces)
    for withdrawal in (*overtaken, *batch.withdrawals):
        for held in pieces.withdraw(cursors, batch.shard, withdrawal):
            totals.withdrawn_pieces += 1
            yield held
