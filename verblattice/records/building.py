"""Gathering records into one batch for each shard."""

import time
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from verblattice.records.batch import LEDGER_VERSION, Batch, Chunk, Kind, Piece, Text, in_blocks
from verblattice.records.document import Withdrawal
from verblattice.records.limits import MAX_VERB
from verblattice.records.memo import remembered
from verblattice.records.origins import ORIGIN
from verblattice.records.postings import Indexed, postings_of
from verblattice.records.profile import Profile
from verblattice.records.runs import read_origins

BATCH_BYTES = 2**22


@dataclass(slots=True)
class OpenPiece:
    """A piece that is still being filled."""

    key: bytes
    generation: int
    number: int
    kind: Kind
    text: Text | None
    kept: list[tuple[bytes, bytes, Indexed]] = field(default_factory=list)
    """Its sentences or pairs, each after its origin, for the words shard."""
    twin: "OpenPiece | None" = None
    """The one for its records of a second kind."""

    def count_clauses(self, clauses: int) -> None:
        if self.text:
            self.text.clauses += clauses


class Builder:
    """Whoever fills it asks `is_full` between records, since each batch must fit a message."""

    def __init__(self, profile: Profile) -> None:
        self.shard_of = _shards(profile)
        self.size = 0
        self.words = Batch(LEDGER_VERSION, profile.words_shard, 0)
        """The words shard's batch, for what is not part of any piece."""
        self._received: float | None = None
        self._withdrawals: list[Withdrawal] = []
        self._pieces: list[OpenPiece] = []
        self._examples: dict[int, list[bytes]] = defaultdict(list)
        self._forms: dict[str, set[str]] = defaultdict(set)
        # The records stay in the order in which they came, each with the number of its log.
        next_number = count().__next__
        self._numbers = {kind: defaultdict[str, int](next_number) for kind in Kind}
        self._logs, self._origins, self._contents = array("i"), bytearray(), list[bytes]()

    @property
    def is_full(self) -> bool:
        return self.size >= BATCH_BYTES

    def open_piece(self, key: bytes, generation: int, kind: Kind, text: Text | None) -> OpenPiece:
        self._received = self._received or time.time()
        self._pieces.append(piece := OpenPiece(key, generation, len(self._pieces), kind, text))
        if text:
            self.size += 200 + sum(len(k) + len(v) for k, v in text.document.meta.items())
        return piece

    def add_record(self, kind: Kind, verb: str, origin: bytes, content: bytes) -> None:
        self._logs.append(self._numbers[kind][verb])
        self._origins += origin
        self._contents.append(content)
        self.size += ORIGIN.size + len(content)

    def add_clauses(
        self, verbs: Iterable[str], origins: bytes, contents: list[bytes], size: int
    ) -> None:
        """Ready-made ones, with about the bytes that their verbs and contents take."""
        self._logs.extend(map(self._numbers[Kind.PVCC].__getitem__, verbs))
        self._origins += origins
        self._contents += contents
        self.size += len(origins) + size

    def add_form(self, verb: str, form: str) -> None:
        """The verb must have a record too."""
        if form not in (forms := self._forms[verb]) and len(form) <= 2 * MAX_VERB:
            forms.add(form)
            self.size += 4 * len(form)

    def add_example(self, shard: int, packed: bytes) -> int:
        """Returns its number in the batch. Clauses in a row that have the same one share it."""
        examples = self._examples[shard]
        if not examples or examples[-1] != packed:
            examples.append(packed)
            self.size += len(packed)
        return len(examples) - 1

    def keep(
        self, piece: OpenPiece, origin: bytes, packed: bytes, indexed: Indexed = (0, ())
    ) -> None:
        piece.kept.append((origin, packed, indexed))
        self.size += len(packed)

    def add_withdrawals(self, withdrawals: list[Withdrawal]) -> None:
        self._withdrawals += withdrawals
        self.size += 40 * len(withdrawals)

    def batches(self) -> list[Batch]:
        """Those that have anything to say. Every shard hears of every withdrawal."""
        received = self._received or time.time()
        batches = [Batch(LEDGER_VERSION, shard, received) for shard in range(self.words.shard)]
        if self._contents:
            self._add_records(batches)
        batches.append(self._words_batch(received))
        for batch in batches:
            batch.withdrawals = self._withdrawals
        return [batch for batch in batches if batch != Batch(LEDGER_VERSION, batch.shard, received)]

    def _add_records(self, batches: list[Batch]) -> None:
        """Sorted by shard, and then by log."""
        logs = sorted(
            (self.shard_of(verb), number, kind, verb)
            for kind, numbers in self._numbers.items()
            for verb, number in numbers.items()
        )
        shards, numbers, kinds, verbs = zip(*logs, strict=True)
        places = np.argsort(numbers).astype(np.min_scalar_type(len(logs)))[np.asarray(self._logs)]
        order = places.argsort(kind="stable")
        origins = np.frombuffer(self._origins, f"V{ORIGIN.size}").take(order).tobytes()
        contents = list(map(self._contents.__getitem__, order.tolist()))
        sizes = np.bincount(places)
        starts = [0, *sizes.cumsum().tolist()]
        joined = [b"".join(contents[start:end]) for start, end in pairwise(starts)]
        chunks = list(map(Chunk, kinds, verbs, sizes.tolist(), joined))
        for chunk in chunks if self._forms else ():
            chunk.forms = sorted(self._forms.pop(chunk.verb, ()))
        first_logs = np.searchsorted(shards, range(len(batches) + 1)).tolist()
        for batch, (first, last) in zip(batches, pairwise(first_logs), strict=True):
            batch.chunks = chunks[first:last]
            batch.origins = origins[starts[first] * ORIGIN.size : starts[last] * ORIGIN.size]
            batch.examples = list(in_blocks(self._examples[batch.shard]))
        self._add_pieces(batches, places, np.array(shards), verbs)

    def _add_pieces(
        self,
        batches: list[Batch],
        places: NDArray[np.integer],
        shards: NDArray[np.integer],
        verbs: tuple[str, ...],
    ) -> None:
        """`places` has each record's log, as a place in the other two."""
        touches = read_origins(self._origins)["piece"].astype(np.int64) * len(verbs) + places
        touches.sort()
        pieces, logs = np.divmod(touches[np.diff(touches, prepend=-1) != 0], len(verbs))
        names = list(map(verbs.__getitem__, logs.tolist()))
        (starts,) = np.nonzero(np.diff(pieces * len(batches) + shards[logs], prepend=-1))
        bounds = pairwise([*starts.tolist(), len(names)])
        for number, shard, (start, end) in zip(
            pieces[starts].tolist(), shards[logs[starts]].tolist(), bounds, strict=True
        ):
            piece = self._pieces[number]
            batches[shard].pieces.append(
                Piece(piece.key, piece.generation, number, piece.kind, names[start:end])
            )

    def _words_batch(self, received: float) -> Batch:
        batch, kept = self.words, [one for piece in self._pieces for one in piece.kept]
        for piece in self._pieces:
            if piece.text:
                piece.text.sentences = len(piece.kept)
                whole = Piece(piece.key, piece.generation, piece.number, piece.kind, [], piece.text)
                batch.pieces.append(whole)
        origins, packed, indexed = zip(*kept, strict=True) if kept else ((), (), ())
        batch.received, batch.origins = received, b"".join(origins)
        batch.examples, batch.postings = list(in_blocks(packed)), postings_of(indexed)
        return batch


@lru_cache(maxsize=1)
def _shards(profile: Profile) -> Callable[[str], int]:
    """Kept from one builder to the next, as most verbs come again."""
    return remembered(2**17)(profile.shard_of)


def withdrawal_batches(profile: Profile, withdrawals: list[Withdrawal]) -> list[Batch]:
    builder = Builder(profile)
    builder.add_withdrawals(withdrawals)
    return builder.batches()
