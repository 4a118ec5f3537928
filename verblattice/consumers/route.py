"""Routing: checked records into one batch for each shard. It keeps no state between them."""

import time
from collections import Counter, defaultdict

import msgspec

from verblattice.records.batch import LEDGER_VERSION, Batch, Chunk, Example, Kind, LoggedClause
from verblattice.records.clause import Clause
from verblattice.records.intake import Intake
from verblattice.records.profile import Profile

_encode = msgspec.msgpack.Encoder().encode


class Router:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._received: float | None = None
        self._records: dict[Kind, dict[str, list[bytes]]] = {k: defaultdict(list) for k in Kind}
        self._repeats: Counter[tuple[Kind, str]] = Counter()
        self._examples: dict[int, list[bytes]] = defaultdict(list)

    def add(self, intake: Intake) -> None:
        self._received = self._received or time.time()
        self._add_clauses(intake.clauses)

    def drain(self) -> list[Batch]:
        """Everything added since the last call."""
        chunks: dict[int, list[Chunk]] = defaultdict(list)
        for kind, by_verb in self._records.items():
            for verb, records in by_verb.items():
                occurrences = len(records) + self._repeats.get((kind, verb), 0)
                chunk = Chunk(kind, verb, len(records), occurrences, b"".join(records))
                chunks[self.profile.shard_of(verb)].append(chunk)
        batches = [
            Batch(LEDGER_VERSION, shard, self._received or 0, chunks[shard], self._examples[shard])
            for shard in sorted(chunks)
        ]
        self._start_afresh()
        return batches

    def _add_clauses(self, clauses: list[Clause]) -> None:
        by_verb = self._records[Kind.PVCC]
        for clause in clauses:
            example = None
            if clause.text or clause.source:
                shard = self.profile.shard_of(clause.verb)
                example = self._add_example(shard, _encode(Example(clause.text, clause.source)))
            if clause.count > 1:
                self._repeats[Kind.PVCC, clause.verb] += clause.count - 1
            by_verb[clause.verb].append(_encode(LoggedClause(clause.slots, clause.count, example)))

    def _add_example(self, shard: int, packed: bytes) -> int:
        """The clauses of one sentence come together, and share it."""
        examples = self._examples[shard]
        if not examples or examples[-1] != packed:
            examples.append(packed)
        return len(examples) - 1
