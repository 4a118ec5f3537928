"""Routing: checked records into one batch for each shard. It keeps no state between them."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable

import msgspec

from verblattice.clauses.extract import extract
from verblattice.clauses.languages import language
from verblattice.particles.evidence import evidence
from verblattice.records.batch import LEDGER_VERSION, Batch, Chunk, Example, Kind, LoggedClause
from verblattice.records.candidate import Candidate, Words
from verblattice.records.clause import Clause
from verblattice.records.intake import Intake, Tally
from verblattice.records.profile import Profile
from verblattice.records.sentence import Sentence

BATCH_BYTES = 2**22

_encode = msgspec.msgpack.Encoder().encode


def route(profile: Profile, intakes: Iterable[Intake], tally: Tally) -> bytes:
    """The batches as MessagePack, which passes between processes faster than a pickle."""
    router = Router(profile, tally)
    for intake in intakes:
        router.add(intake)
    return _encode(router.batches())


def leave_free(clauses: list[Clause], fillers: frozenset[str]) -> None:
    for clause in clauses if fillers else ():
        if not fillers.isdisjoint(clause.slots.values()):
            clause.slots = {s: None if f in fillers else f for s, f in clause.slots.items()}


class Router:
    def __init__(self, profile: Profile, tally: Tally) -> None:
        self.profile, self.tally = profile, tally
        self._language = language(profile.language)
        self._free_fillers = frozenset(profile.free_fillers or ())
        self._received: float | None = None
        self._sealed: list[Batch] = []
        self._open()

    def _open(self) -> None:
        self._records: dict[Kind, dict[str, list[bytes]]] = {k: defaultdict(list) for k in Kind}
        self._repeats: Counter[tuple[Kind, str]] = Counter()
        self._examples: dict[int, list[bytes]] = defaultdict(list)
        self._words: list[bytes] = []
        self._candidates: list[Candidate] = []
        self._size = 0

    def add(self, intake: Intake) -> None:
        self._received = self._received or time.time()
        leave_free(intake.clauses, self._free_fillers)
        self._add_clauses(intake.clauses)
        for sentence in intake.sentences:
            self._add_sentence(sentence)
            self.seal_if_full()
        self._candidates += intake.candidates
        for alignment in intake.alignments:
            for verb, found in evidence(alignment, self._language):
                self.add_record(Kind.VPC, verb, _encode(found), found.count)
                self.tally.extracted["particle uses"] += 1
            self.seal_if_full()

    def seal_if_full(self) -> bool:
        """Between records. What is extracted can far outweigh its text, and must fit a message."""
        if is_full := self._size >= BATCH_BYTES:
            self._sealed = self.batches()
            self._open()
        return is_full

    def batches(self) -> list[Batch]:
        chunks: dict[int, list[Chunk]] = defaultdict(list)
        for kind, by_verb in self._records.items():
            for verb, records in by_verb.items():
                occurrences = len(records) + self._repeats.get((kind, verb), 0)
                chunk = Chunk(kind, verb, len(records), occurrences, b"".join(records))
                chunks[self.profile.shard_of(verb)].append(chunk)
        received, words = self._received or time.time(), self.profile.words_shard
        batches = [
            Batch(LEDGER_VERSION, shard, received, chunks[shard], self._examples[shard])
            for shard in sorted(chunks)
        ]
        if self._words or self._candidates:
            batches.append(
                Batch(LEDGER_VERSION, words, received, [], self._words, self._candidates)
            )
        return self._sealed + batches

    def add_words(self, packed: bytes) -> None:
        self._words.append(packed)
        self._size += len(packed)

    def _add_clauses(self, clauses: list[Clause]) -> None:
        by_verb = self._records[Kind.PVCC]
        for clause in clauses:
            example = None
            if clause.text or clause.source:
                shard = self.profile.shard_of(clause.verb)
                example = self.add_example(shard, _encode(Example(clause.text, clause.source)))
            # `add_record` and `LoggedClause`, written out: this loop runs for every clause.
            if clause.count > 1:
                self._repeats[Kind.PVCC, clause.verb] += clause.count - 1
            by_verb[clause.verb].append(_encode((clause.slots, clause.count, example)))

    def _add_sentence(self, sentence: Sentence) -> None:
        self.add_words(_encode(Words(sentence.forms, sentence.lemmas, sentence.upos)))
        by_shard = defaultdict(list)
        for clause in extract(sentence, self._language, self.tally.skipped):
            by_shard[self.profile.shard_of(clause.verb)].append(clause)
        for shard, clauses in by_shard.items():
            packed = _encode(Example(sentence.text, sentence.source, clauses))
            example = self.add_example(shard, packed)
            self.tally.extracted["clauses"] += len(clauses)
            for clause in clauses:
                self.add_record(
                    Kind.PVCC, clause.verb, _encode(LoggedClause(clause.slots, 1, example)), 1
                )

    def add_record(self, kind: Kind, verb: str, packed: bytes, count: int) -> None:
        self._records[kind][verb].append(packed)
        self._size += len(packed)
        if count > 1:
            self._repeats[kind, verb] += count - 1

    def add_example(self, shard: int, packed: bytes) -> int:
        """The clauses of one sentence come together, and share it."""
        examples = self._examples[shard]
        if not examples or examples[-1] != packed:
            examples.append(packed)
            self._size += len(packed)
        return len(examples) - 1
