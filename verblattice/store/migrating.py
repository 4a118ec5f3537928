"""From store format 1 to 2. The old file is only read, until the new one takes its place.

Chunks and examples keep their numbers, and each verb its revision, since published editions and
`carry` name those. Snapshots are left behind, and are written again as their verbs change.
"""

import fcntl
import logging
import struct
from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from verblattice.errors import VerblatticeError
from verblattice.records import format1
from verblattice.records.batch import Kind, decode_example, in_blocks
from verblattice.records.file_progress import Book, Note
from verblattice.records.runs import Run
from verblattice.store import elements, environment, examples, forms, log, notes, pieces, snapshots
from verblattice.store.appending import append
from verblattice.store.shards import Totals, get_totals, put_totals
from verblattice.store.store import About, Store, successor
from verblattice.store.tables import NUMBERED, each_under
from verblattice.store.verb_state import NO_CHUNK, VerbKey, decode_state, each_state, put_state

logger = logging.getLogger(__name__)

T = TypeVar("T")

COMMIT_ROWS = 20_000
_TABLES = "meta shards heads log examples lists files questions".split()
_LINK = struct.Struct(">qqB")
"""What a chunk started with: the chunk before it, the revision that one reached, and its kind."""


def migrate(path: Path) -> None:
    """Of several processes that come at once, one migrates, and the others wait for it."""
    try:
        turn = (path / "migration.lock").open("a")
    except OSError as error:
        raise VerblatticeError(
            f"the store {path} has format 1, and cannot be migrated where it is "
            f"({error.strerror}). Copy it first: verblattice restore {path} --store NEW"
        ) from None
    with turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        with environment.opened(path, write=False) as old:
            if environment.format_version(old, path) != 1:
                return
            with environment.locked(path), environment.explained(path, is_writer=True):
                logger.warning("Migrating the store %s to format 2. This happens once.", path)
                tables = {name: old.table(name) for name in _TABLES}
                with old.reading() as transaction:
                    _copy(path, {name: transaction.cursor(tables[name]) for name in _TABLES})


def _copy(path: Path, old: dict[str, Any]) -> None:
    about = msgspec.msgpack.decode(old["meta"].get(b"about"), type=About)
    shards = {key[0]: msgspec.msgpack.decode(row, type=Totals) for key, row in old["shards"]}
    if shards:
        about.profile = about.profile.after_format_1()
    written = (path / environment.DATA_FILE).stat().st_mtime
    with successor(path, about) as new:
        for shard, totals in shards.items():
            if shard == about.profile.words_shard:
                _copy_words(old, new, shard, totals.position, written)
            else:
                _copy_verbs(old, new, shard, totals, written)
        for rows in _commits(each_under(old["lists"], b"")):
            with new.writing() as cursors:
                cursors.lists.putmulti(rows)
        with new.writing() as cursors:
            cursors.candidates.putmulti(each_under(old["questions"], b""))
            cursors.meta.putmulti(each_under(old["meta"], b"news"))
            marks = each_under(old["files"], b"")
            notes.write(cursors, (Note(Book.FORMAT_1_FILES, key, bytes(m)) for key, m in marks))


def _copy_words(old: dict[str, Any], new: Store, shard: int, position: int, written: float) -> None:
    for sentences in _commits(_examples(old, shard)):
        with new.writing() as cursors:
            append(cursors, shard, [(0, format1.words_batch(shard, written, sentences))])
    with new.writing() as cursors:
        totals = get_totals(cursors, shard)
        totals.position = position
        put_totals(cursors, shard, totals)


def _copy_verbs(
    old: dict[str, Any], new: Store, shard: int, totals: Totals, written: float
) -> None:
    digests, totals.examples = array("Q"), 0
    for some in _commits(_examples(old, shard)):
        digests.extend(map(format1.sentence_digest, some))
        with new.writing() as cursors:
            examples.add(cursors, shard, totals, in_blocks(some))
            for example in map(decode_example, some):
                for clause in example.highlights:
                    forms.add(cursors, shard, clause.verb, [clause.form(example.text or "")])
    verbs = {}
    with new.writing() as cursors:
        for packed_key, packed in each_under(old["heads"], bytes((shard,))):
            key = VerbKey(shard, Kind(packed_key[1]), packed_key[2:].decode())
            state = decode_state(packed)
            state.snapshot, state.tail, number = None, state.records, state.last_chunk
            put_state(cursors, key, state)
            while number != NO_CHUNK:
                verbs[number] = key.verb
                number, _, _ = _LINK.unpack_from(old["log"].get(NUMBERED.pack(shard, number)))
        if totals.chunks:
            piece = format1.piece(written, clauses=totals.clauses)
            pieces.add(cursors, shard, totals, pieces.Held(piece))
        put_totals(cursors, shard, totals)
    for numbers in _commits(range(totals.chunks)):
        with new.writing() as cursors:
            for number in numbers:
                chunk = bytes(old["log"].get(NUMBERED.pack(shard, number)))
                previous, first, kind = _LINK.unpack_from(chunk)
                records = chunk[_LINK.size :]
                run = Run(*format1.read_records(kind, verbs[number], records, digests.__getitem__))
                chunk = log.chunk((previous, first, kind, run.size), run.origins, run.contents)
                log.put_chunks(cursors, shard, number, [chunk])
    _index_elements(new, shard)


def _index_elements(new: Store, shard: int) -> None:
    with new.reading() as cursors:
        waiting = deque(each_state(cursors, shard, Kind.PVCC))
    while waiting:
        with new.writing() as cursors:
            changes, records = {}, 0
            while waiting and records < COMMIT_ROWS:
                key, state = waiting.popleft()
                ranked = state.ranked.revision if state.ranked else 0
                changes[key.verb] = snapshots.element_changes(cursors, key, state, 0, ranked)
                records += ranked
            elements.add(cursors, shard, changes)


def _examples(old: dict[str, Any], shard: int) -> Iterator[bytes]:
    return (bytes(packed) for _, packed in each_under(old["examples"], bytes((shard,))))


def _commits(rows: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, COMMIT_ROWS)), [])
