"""A store's records as batches again, without those that were withdrawn."""

from collections.abc import Iterator
from copy import copy
from itertools import islice
from typing import NamedTuple

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from verblattice.records import format1
from verblattice.records.batch import Batch, Example, Kind, decode_example
from verblattice.records.building import Builder, OpenPiece
from verblattice.records.candidate import decode_words
from verblattice.records.document import Withdrawal
from verblattice.records.origins import NO_EXAMPLE, ORIGIN, Origin
from verblattice.records.profile import Profile
from verblattice.records.runs import Run
from verblattice.store import log, pieces
from verblattice.store.examples import Examples
from verblattice.store.pieces import Held
from verblattice.store.store import Store
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import VerbKey, each_state
from verblattice.translations import pairing

KEPT_BLOCKS = 4_000
"""The chunks of one commit draw on all of its examples, in no order."""
OLD_SENTENCES = 100
"""Format 1's pieces may be of any size, so they go in parts of so many."""


class Reach(Struct, omit_defaults=True):
    """How far a shard has been replayed, in terms that hold for any copy of it."""

    revisions: dict[str, int] = {}
    """For each log, by its `log_name`."""
    pieces: int = 0
    """In the words shard, the number of the last piece."""
    old_sentences: int = 0
    """In the words shard, those of format 1, whose pieces have no numbers."""

    def add(self, other: "Reach") -> None:
        for name, revision in other.revisions.items():
            self.revisions[name] = max(revision, self.revisions.get(name, 0))
        self.pieces = max(self.pieces, other.pieces)
        self.old_sentences = max(self.old_sentences, other.old_sentences)


def log_name(key: VerbKey) -> str:
    """A digest, so that a verb that was removed leaves no trace in a new deployment."""
    return xxh3_64_hexdigest(key.packed())


class Step(NamedTuple):
    batches: list[Batch]
    reach: Reach
    """What these batches add."""
    records: int


class Replay:
    """Of one shard, as it is when this is made. The store may grow meanwhile."""

    def __init__(self, store: Store, shard: int, profile: Profile) -> None:
        """`profile` is that of the corpus that the batches are for."""
        self._store, self._shard, self._profile = store, shard, profile
        self._examples = Examples(shard, KEPT_BLOCKS)
        with store.reading() as cursors:
            self._held = sorted(
                pieces.each(cursors, shard), key=lambda h: (h.piece.number, h.first)
            )
            verbs = [pair for kind in Kind for pair in each_state(cursors, shard, kind)]
            owners = log.chunk_owners(cursors, shard, [state for _, state in verbs])
            self._owners = [verbs[place][0] for place in owners]
            self.withdrawals: list[Withdrawal] = list(pieces.withdrawals(cursors, shard))
        self._live = {held.piece.number: held for held in self._held}
        self._begin()

    def steps(self, done: Reach) -> Iterator[Step]:
        """What lies past `done`. Each step fits a transaction."""
        has_words = self._shard == self._store.about.profile.words_shard
        for _ in self._add_words(done) if has_words else self._add_records(done):
            yield self._step()
        if self._reach != Reach():
            yield self._step()

    def reach_of_chunks(self, chunks: int) -> Reach:
        """Format 1's `carry` counted chunks and, in the words shard, sentences."""
        reach = Reach(old_sentences=chunks)
        with self._store.reading() as cursors:
            for number, key in enumerate(self._owners[:chunks]):
                header, _ = log.get_chunk(cursors, self._shard, number)
                reach.revisions[log_name(key)] = header.first + header.records
        return reach

    def _add_records(self, done: Reach) -> Iterator[None]:
        """Yields whenever the builder is full."""
        reached, number = dict(done.revisions), 0
        while number < len(self._owners):
            with self._store.reading() as cursors:
                while number < len(self._owners) and not self._builder.is_full:
                    name = log_name(key := self._owners[number])
                    header, run = log.get_chunk(cursors, self._shard, number)
                    start = max(reached.get(name, 0) - header.first, 0)
                    if start < header.records:
                        start += self._add_run(cursors, key, run, start)
                        reached[name] = self._reach.revisions[name] = header.first + start
                    number += start >= header.records
            if self._builder.is_full:
                yield

    def _add_run(self, cursors: Cursors, key: VerbKey, run: Run, start: int) -> int:
        """From that record on, until the builder is full. Returns how many it has passed."""
        (_, kind, verb), builder, passed = key, self._builder, 0
        records = zip(ORIGIN.iter_unpack(run.origins), run.each_content(), strict=True)
        for (mark, old, example, count, analysis, citation), content in islice(
            records, start, None
        ):
            passed += 1
            if old not in self._live:
                continue
            piece = self._pieces.get((old, kind)) or self._open(self._live[old], kind)
            shown = example if example == NO_EXAMPLE else self._add_example(cursors, verb, example)
            if kind == Kind.PVCC:
                piece.count_clauses(count)
            elif kind == Kind.TRANSLATION:
                sides = pairing.decode_sides(pairing.decode_pairing(content).sides)
                for form in pairing.forms(*sides):
                    builder.add_form(verb, form)
            origin = ORIGIN.pack(mark, piece.number, shown, count, analysis, citation)
            builder.add_record(kind, verb, origin, content)
            self._records += 1
            if builder.is_full:
                break
        return passed

    def _add_example(self, cursors: Cursors, verb: str, example: int) -> int:
        """Returns its number in the batch."""
        if example not in self._shown:
            packed = bytes(self._examples.get(cursors, example))
            number = self._builder.add_example(self._builder.shard_of(verb), packed)
            self._shown[example] = number, decode_example(packed)
        number, shown = self._shown[example]
        for clause in shown.highlights:
            if clause.verb == verb:
                self._builder.add_form(verb, clause.form(shown.text or ""))
        return number

    def _open(self, held: Held, kind: Kind) -> OpenPiece:
        """Only format 1's piece is described outside the words shard."""
        old, text = held.piece, held.piece.text
        text = text and msgspec.structs.replace(text, clauses=0)
        piece = self._builder.open_piece(old.key, old.generation, kind, text)
        self._pieces[old.number, kind] = piece
        return piece

    def _add_words(self, done: Reach) -> Iterator[None]:
        """Yields whenever the builder is full."""
        for held in self._held:
            size = len(held.origins) // ORIGIN.size
            if held.piece.key == format1.KEY:
                for start in range(max(done.old_sentences - held.first, 0), size, OLD_SENTENCES):
                    self._add_piece(held, start, stop := min(start + OLD_SENTENCES, size))
                    self._reach.old_sentences = held.first + stop
                    if self._builder.is_full:
                        yield
            elif held.piece.number > done.pieces:
                self._add_piece(held, 0, size)
                self._reach.pieces = held.piece.number
                if self._builder.is_full:
                    yield

    def _add_piece(self, held: Held, start: int, stop: int) -> None:
        old = held.piece
        piece = self._builder.open_piece(old.key, old.generation, old.kind, copy(old.text))
        with self._store.reading() as cursors:
            for at in range(start, stop):
                origin = held.origins[at * ORIGIN.size : (at + 1) * ORIGIN.size]
                packed, lemmas = bytes(self._examples.get(cursors, held.first + at)), set[str]()
                if old.text and old.text.topic == "sentences":
                    lemmas.update(decode_words(packed).content())
                self._builder.keep(
                    piece, origin, packed, (Origin(*ORIGIN.unpack(origin)).citation, lemmas)
                )

    def _step(self) -> Step:
        step = Step(self._builder.batches(), self._reach, self._records)
        self._begin()
        return step

    def _begin(self) -> None:
        self._builder, self._reach, self._records = Builder(self._profile), Reach(), 0
        self._pieces: dict[tuple[int, Kind], OpenPiece] = {}
        self._shown: dict[int, tuple[int, Example]] = {}
