"""Routing: checked records into one batch for each shard. It keeps no state between them."""

import os
from collections import defaultdict
from collections.abc import Iterable
from itertools import repeat

import msgspec
import numpy as np

from verblattice.clauses.extract import extract
from verblattice.languages import language
from verblattice.particles.evidence import Evidence, evidence
from verblattice.particles.finding import untreed_particles
from verblattice.records.alignment import Alignment
from verblattice.records.batch import Batch, Example, Highlight, Kind, Text
from verblattice.records.building import Builder, OpenPiece
from verblattice.records.candidate import content_of
from verblattice.records.clause import ClauseColumns
from verblattice.records.document import DOCUMENT_KEY, PIECE_KEY
from verblattice.records.intake import Intake, Tally
from verblattice.records.origins import (
    NO_EXAMPLE,
    NO_MARK,
    ORIGIN,
    READY_MADE,
    SMALL_DIGEST,
    analysis_of,
    place_citation,
    place_mark,
    small_digest,
    use_mark,
    words_digest,
)
from verblattice.records.profile import Profile
from verblattice.records.rules import Rules
from verblattice.records.runs import ORIGINS
from verblattice.records.sentence import Sentence
from verblattice.translations import pairing
from verblattice.translations.pairing import Paired, pairings

PIECE_SENTENCES = 256
"""A corrected lemma has each piece that holds it extracted again, so pieces are kept small."""
CLAUSES_BYTES = 2**21
"""What a batch takes at once. One that is nearly full then still fits the smallest message."""

_encode = msgspec.msgpack.Encoder().encode


def route(profile: Profile, rules: Rules, intakes: Iterable[Intake], tally: Tally) -> bytes:
    """The batches as MessagePack, which passes between processes faster than a pickle."""
    router = Router(profile, rules, tally)
    for intake in intakes:
        router.add(intake)
    return _encode(router.batches())


def leave_free(intake: Intake, fillers: frozenset[str]) -> None:
    for clause in intake.clauses if fillers else ():
        if not fillers.isdisjoint(clause.slots.values()):
            clause.slots = {s: None if f in fillers else f for s, f in clause.slots.items()}
            intake.columns = None


class Router:
    """For one commit, or one transaction."""

    def __init__(self, profile: Profile, rules: Rules, tally: Tally) -> None:
        self.profile, self.rules, self.tally = profile, rules, tally
        self.builder = Builder(profile)
        self._language = language(profile.language)
        self._free_fillers = frozenset(profile.free_fillers or ())
        self._sealed: list[Batch] = []
        self._open: dict[tuple[str, int, str], OpenPiece] = {}

    def add(self, intake: Intake) -> None:
        if intake.clauses:
            self._add_clauses(intake)
        places = intake.places or repeat(NO_MARK)
        for (record, digest), place in zip(intake.with_digests(), places, strict=False):
            if intake.sentences:
                self._add_sentence(self._piece(intake, "sentences"), record, digest)
            else:
                self._add_pair(self._piece(intake, "alignments"), record, digest, place)
        for candidate in intake.candidates:
            words = candidate.words
            words.lemmas = self.rules.corrected(words.lemmas, self.profile.language)
        self.builder.words.candidates += intake.candidates
        self.builder.words.notes += intake.notes
        self.builder.add_withdrawals(intake.withdrawals)

    @property
    def is_full(self) -> bool:
        return bool(self._sealed) or self.builder.is_full

    def batches(self) -> list[Batch]:
        return self._sealed + self.builder.batches()

    def _piece(self, intake: Intake, topic: str) -> OpenPiece:
        """The one that the next record joins."""
        # What is extracted can far outweigh its text, and must fit a message.
        if self.builder.is_full:
            self._sealed, self.builder, self._open = self.batches(), Builder(self.profile), {}
        assert intake.document
        piece = self._open.get(name := (intake.document.id, intake.generation, topic))
        if piece is None or len(piece.kept) >= PIECE_SENTENCES:
            key = intake.document.key() + os.urandom(PIECE_KEY - DOCUMENT_KEY)
            text = Text(intake.document, topic, None if topic == "clauses" else self.rules.digest)
            kind = Kind.VPC if topic == "alignments" else Kind.PVCC
            piece = self._open[name] = self.builder.open_piece(key, intake.generation, kind, text)
        return piece

    def _add_clauses(self, intake: Intake) -> None:
        leave_free(intake, self._free_fillers)
        columns = intake.columns = intake.columns or ClauseColumns.of(intake.clauses)
        examples = [_encode(Example(c.text, c.source)) for c in columns.cited.values()]
        size = len("".join(columns.verbs).encode()) + sum(map(len, columns.contents))
        if size + sum(map(len, examples)) + ORIGIN.size * len(columns.verbs) > CLAUSES_BYTES:
            for half in intake.halves():
                self._add_clauses(half)
            return
        piece, builder = self._piece(intake, "clauses"), self.builder
        places = np.fromiter(intake.places, np.uint64) if intake.places else NO_MARK
        rows = np.zeros(len(intake.clauses), ORIGINS)
        rows["mark"], rows["piece"], rows["count"] = places, piece.number, columns.counts
        rows["example"], rows["analysis"] = NO_EXAMPLE, READY_MADE
        if columns.cited:
            shards = (builder.shard_of(clause.verb) for clause in columns.cited.values())
            rows["example"][list(columns.cited)] = list(map(builder.add_example, shards, examples))
            rows["citation"][list(columns.cited)] = list(map(small_digest, examples))
        builder.add_clauses(columns.verbs, rows.tobytes(), columns.contents, size)
        piece.count_clauses(sum(columns.counts))

    def _add_sentence(self, piece: OpenPiece, sentence: Sentence, digest: int) -> None:
        builder = self.builder
        sentence.lemmas = self.rules.lemmas_of(sentence, self.profile.language)
        analysis = analysis_of("\0".join(sentence.lemmas + sentence.upos).encode())
        mark = NO_MARK if self.profile.count_repeats else digest
        origin = ORIGIN.pack(mark, piece.number, NO_EXAMPLE, 1, analysis, digest & SMALL_DIGEST)
        lemmas = set(content_of(sentence.lemmas, sentence.upos))
        builder.keep(piece, origin, _encode(sentence), (digest, lemmas))
        if not (clauses := extract(sentence, self._language, self.tally.skipped)):
            return
        self.tally.extracted["clauses"] += len(clauses)
        piece.count_clauses(len(clauses))
        if mark and self.profile.knows_by_text and _is_spelt_by_text(sentence):
            mark = words_digest(sentence.text)
        citation = small_digest(_encode((sentence.text, sentence.source)))
        by_shard: dict[int, list[Highlight]] = {}
        by_verb: dict[str, list[bytes]] = {}
        for clause in clauses:
            by_shard.setdefault(builder.shard_of(clause.verb), []).append(clause)
            by_verb.setdefault(clause.verb, []).append(_encode(clause.slots))
            builder.add_form(clause.verb, clause.form(sentence.text))
        examples = {
            shard: builder.add_example(shard, _encode(Example(sentence.text, sentence.source, own)))
            for shard, own in by_shard.items()
        }
        for verb, contents in by_verb.items():
            example = examples[builder.shard_of(verb)]
            analysis = analysis_of(b"".join(contents), len(contents))
            for nth, content in enumerate(contents):
                its_mark = mark and use_mark(mark, verb, nth)
                origin = ORIGIN.pack(its_mark, piece.number, example, 1, analysis, citation)
                builder.add_record(Kind.PVCC, verb, origin, content)

    def _add_pair(self, piece: OpenPiece, pair: Alignment, digest: int, place: int) -> None:
        pair.source.lemmas = self.rules.lemmas_of(pair.source, self.profile.language)
        pair.target.lemmas = self.rules.lemmas_of(pair.target, pair.target_language)
        mark = place if pair.count else NO_MARK if self.profile.count_repeats else digest
        citation = place_citation(place)

        def origin(its_mark: int, count: int, analysis: int) -> bytes:
            analysis = READY_MADE if pair.count else analysis
            return ORIGIN.pack(its_mark, piece.number, NO_EXAMPLE, count, analysis, citation)

        packed = _encode(pair)
        self.builder.keep(piece, origin(mark, 1, analysis_of(packed)), packed)
        untreed, source = untreed_particles(pair.source, self._language), pair.source.digest()
        found_clauses = pairings(pair, self.profile.language or "", untreed)
        clauses = [
            (one, pairing.packed(one.source, one.target, source ^ one.verb))
            for one in found_clauses
        ]
        if clauses and pair.count is None:
            self._add_pairings(piece, clauses, mark, citation)
        by_verb: dict[str, list[Evidence]] = defaultdict(list)
        for verb, found in evidence(pair, self._language, clauses):
            found.pair = None if self.profile.count_repeats else found.pair
            by_verb[verb].append(found)
            self.tally.extracted["particle uses"] += 1
        # Other links may add a translation. The counting sees to it that they add no frequency.
        linked = mark ^ small_digest(_encode(sorted(pair.links))) << 8 if by_verb else NO_MARK
        for verb, uses in by_verb.items():
            analysis = analysis_of(_encode(uses), len(uses))
            for nth, found in enumerate(uses):
                its_mark = (
                    place_mark(mark, nth) if pair.count else mark and use_mark(linked, verb, nth)
                )
                self.builder.add_record(
                    Kind.VPC, verb, origin(its_mark, found.count, analysis), _encode(found)
                )

    def _add_pairings(
        self, piece: OpenPiece, clauses: list[tuple[Paired, bytes]], mark: int, citation: int
    ) -> None:
        builder = self.builder
        by_verb: dict[str, list[bytes]] = {}
        # A piece is of one kind. This one has the same key, so the two are withdrawn together.
        twin = piece.twin = piece.twin or builder.open_piece(
            piece.key, piece.generation, Kind.TRANSLATION, None
        )
        for one, content in clauses:
            assert one.source.clause
            by_verb.setdefault(verb := one.source.clause.verb, []).append(content)
            for form in pairing.forms(one.source, one.target):
                builder.add_form(verb, form)
        for verb, contents in by_verb.items():
            analysis = analysis_of(b"".join(contents), len(contents))
            for nth, content in enumerate(contents):
                its_mark = mark and use_mark(mark, verb, nth)
                origin = ORIGIN.pack(its_mark, twin.number, NO_EXAMPLE, 1, analysis, citation)
                builder.add_record(Kind.TRANSLATION, verb, origin, content)
        self.tally.extracted["aligned clauses"] += len(clauses)


def _is_spelt_by_text(sentence: Sentence) -> bool:
    """Contractions make a text a little shorter than its words. A placeholder is far from it."""
    return 0.7 <= len(sentence.text.replace(" ", "")) / max(sum(map(len, sentence.forms)), 1) <= 1.3
