"""Reading the kept trees again, by today's rules and a corpus's corrections to lemmas."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from verblattice.consumers.route import Router
from verblattice.consumers.sinks import Progress
from verblattice.errors import RecordError
from verblattice.records.alignment import Alignment
from verblattice.records.batch import Batch
from verblattice.records.document import FORMAT_1, Withdrawal
from verblattice.records.intake import Intake, Tally
from verblattice.records.origins import ORIGIN, READY_MADE, Origin
from verblattice.records.rules import Rules
from verblattice.records.sentence import Sentence
from verblattice.store import documents, pieces
from verblattice.store.examples import Examples
from verblattice.store.pieces import Held
from verblattice.store.store import Store

CONFIRMED_BYTES = 50
MOST_SOUGHT = 40
"""Looking for more lemmas in packed sentences takes longer than unpacking those."""

_DECODERS: dict[str, Callable[[msgspec.Raw], Any]] = {
    "sentences": msgspec.msgpack.Decoder(Sentence).decode,
    "alignments": msgspec.msgpack.Decoder(Alignment).decode,
}


class Reextraction(msgspec.Struct):
    documents: int = 0
    """Those that had been read by other rules, and are now read by these."""
    corrected: int = 0
    """The sentences and pairs in which a lemma has changed."""
    corrections: int = 0
    """The size of the corpus's table."""
    has_format_1: bool = False
    """Whether the corpus has text from before trees were kept."""


def reextract(
    store: Store, former: Rules, commit: Callable[[list[Batch]], object], progress: Progress
) -> Reextraction:
    """Of the store it reads only the words shard, and the rules. It is safe to stop at any time.

    A piece is replaced by itself, at its own generation, so that a removal still reaches it. One
    that the `former` rules read is passed over, unless it holds a lemma that they had otherwise.
    """
    profile, rules = store.about.profile, store.about.rules
    with store.reading() as cursors:
        stale = [
            held
            for held in pieces.each(cursors, profile.words_shard)
            if held.piece.text and held.piece.text.rules not in (None, rules.digest)
        ]
        has_format_1 = any(one.document.id == FORMAT_1 for one in documents.listings(cursors))
    ids = {held.piece.text.document.id for held in stale if held.piece.text}
    outcome = Reextraction(len(ids), 0, rules.size, has_format_1)
    examples, router = Examples(profile.words_shard), Router(profile, rules, Tally())
    sought = list(map(msgspec.msgpack.encode, rules.overturned(former)))
    for done, held in enumerate(sorted(stale, key=lambda held: held.first), 1):
        text = held.piece.text
        assert text and text.rules is not None
        with store.reading() as cursors:
            kept = [examples.get(cursors, held.first + at) for at in range(text.sentences)]
        is_spared = text.rules == former.digest and _lacks_all(kept, sought)
        records = [] if is_spared else list(map(_DECODERS[text.topic], kept))
        changed = sum(_clean_anew(record, rules, profile.language) for record in records)
        outcome.corrected += changed
        if changed or not rules.differs_in_lemmas_only(text.rules):
            intake = Intake(
                document=text.document, generation=held.piece.generation, places=_places(held)
            )
            intake.withdrawals = [Withdrawal(held.piece.key, held.piece.generation + 1)]
            setattr(intake, text.topic, records)
            router.add(intake)
        else:
            router.builder.words.confirmed[held.piece.key] = rules.digest
            router.builder.size += CONFIRMED_BYTES
        if router.is_full or done == len(stale):
            commit(router.batches())
            router = Router(profile, rules, Tally())
        progress("Extracting", done, len(stale))
    return outcome


def _lacks_all(kept: list[msgspec.Raw], sought: list[bytes]) -> bool:
    """False is always safe."""
    if len(sought) > MOST_SOUGHT:
        return False
    packed = b"".join(kept)
    return not any(lemma in packed for lemma in sought)


def _clean_anew(record: Sentence | Alignment, rules: Rules, language: str | None) -> bool:
    """Clean its lemmas from those that were written. Returns whether the rules then change any."""
    if isinstance(record, Alignment):
        source_differs = _clean_anew(record.source, rules, language)
        return _clean_anew(record.target, rules, record.target_language) or source_differs
    before = record.lemmas
    with suppress(RecordError):  # What was once taken stays, even if later rules are stricter.
        record.check()
    return rules.lemmas_of(record, language) != before


def _places(held: Held) -> list[int]:
    """As much of them as the records of an aligned pair hold."""
    origins = map(Origin._make, ORIGIN.iter_unpack(held.origins))
    return [one.mark if one.analysis == READY_MADE else one.citation for one in origins]
