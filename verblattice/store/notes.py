"""The store's books: how far files were read, and what was refused."""

from collections.abc import Iterable

import msgspec

from verblattice.records.document import source_key
from verblattice.records.file_progress import Book, Note
from verblattice.records.refusals import Refusals
from verblattice.store.tables import Cursors, delete, each_under


def read(cursors: Cursors, book: Book, prefix: bytes = b"") -> dict[bytes, bytes]:
    return {
        key[1:]: bytes(note) for key, note in each_under(cursors.notes, bytes((book,)) + prefix)
    }


def write(cursors: Cursors, notes: Iterable[Note]) -> None:
    for note in notes:
        if note.value is None:
            delete(cursors.notes, bytes((note.book,)) + note.key)
        else:
            cursors.notes.put(bytes((note.book,)) + note.key, note.value)


def refusals(cursors: Cursors, prefix: bytes = b"") -> list[Refusals]:
    notes = read(cursors, Book.REFUSALS, prefix).values()
    return [msgspec.msgpack.decode(note, type=Refusals) for note in notes]


def add_refusals(cursors: Cursors, later: Refusals) -> None:
    (whole,) = refusals(cursors, source_key(later.source)) or [Refusals(later.source)]
    whole.add(later)
    write(cursors, [whole.as_note()])
