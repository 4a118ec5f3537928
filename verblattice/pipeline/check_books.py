"""`check` on the small tables: the settings, the shards' totals, notes and candidates."""

from collections.abc import Iterator

from msgspec.msgpack import decode

from verblattice.consumers.format1_files import OldFile
from verblattice.consumers.sinks import Progress
from verblattice.pipeline.checking import Fault, all_shards, rows, unreadable
from verblattice.records.batch import Kind
from verblattice.records.document import source_key
from verblattice.records.file_progress import Book, FileProgress, Prints
from verblattice.records.refusals import Refusals
from verblattice.store import recent_changes, shard_leases
from verblattice.store.pending_candidates import Pending
from verblattice.store.shards import get_totals
from verblattice.store.store import Store
from verblattice.store.verb_state import each_state

NOTE_TYPES: dict[Book, type] = {
    Book.FORMAT_1_FILES: OldFile,
    Book.FILES: FileProgress,
    Book.PRINTS: Prints,
    Book.REFUSALS: Refusals,
}
_OF_VERB_SHARDS = ("elements", "forms", "verbs", "log", "snapshots", "lists")
_OF_ALL_SHARDS = ("owners", "shards", "examples", "pieces", "withdrawals")


def meta(store: Store, _: Progress) -> Iterator[Fault]:
    """The version and the settings were read when the store was opened."""
    with store.reading() as cursors:
        found = [
            *unreadable("meta", "the recent changes", recent_changes.latest, cursors),
            *unreadable("meta", "the lease", shard_leases.standing, store, cursors, 0),
        ]
    yield from found


def shards(store: Store, _: Progress) -> Iterator[Fault]:
    """The other totals are compared where their tables are read."""
    words_shard = store.about.profile.words_shard
    with store.reading() as cursors:
        ends = dict.fromkeys(_OF_VERB_SHARDS, words_shard)
        ends |= dict.fromkeys(_OF_ALL_SHARDS, words_shard + 1)
        strays = [t for t, end in ends.items() if getattr(cursors, t).set_range(bytes((end,)))]
    for table in strays:
        yield Fault(table, "it has rows of a shard that cannot have any")
    for shard in all_shards(store):
        with store.reading() as cursors:
            total = get_totals(cursors, shard).clauses
            clauses = sum(state.occurrences for _, state in each_state(cursors, shard, Kind.PVCC))
        if total != clauses:
            yield Fault(
                "shards", f"shard {shard} says {total:,} clauses, and its verbs {clauses:,}"
            )


def notes(store: Store, _: Progress) -> Iterator[Fault]:
    for key, value in rows(store, "notes"):
        yield from unreadable("notes", f"the note {key.hex()}", _read_note, key, value)


def candidates(store: Store, _: Progress) -> Iterator[Fault]:
    for key, value in rows(store, "candidates"):
        pending = decode(value, type=Pending)
        with store.reading() as cursors:
            totals = get_totals(cursors, store.about.profile.words_shard)
        if key != pending.offset.to_bytes(8):
            yield Fault("candidates", f"those of offset {pending.offset} lie under another")
        if pending.sentences > totals.examples or pending.toggles > totals.toggles:
            yield Fault("candidates", f"those of offset {pending.offset} follow lost sentences")


def _read_note(key: bytes, value: bytes) -> None:
    note: object = decode(value, type=NOTE_TYPES[Book(key[0])])
    if (isinstance(note, FileProgress) and note.key() != key[1:]) or (
        isinstance(note, Refusals) and source_key(note.source) != key[1:]
    ):
        raise ValueError("it lies under the key of another")
