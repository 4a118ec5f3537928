"""What a corpus knows of the files at each path."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

import msgspec

from verblattice.consumers.format1_files import OldFiles
from verblattice.consumers.repeats import Index
from verblattice.records.document import PIECE_KEY, SOURCE_KEY, next_generation, source_key
from verblattice.records.file_progress import Archive, Book, FileProgress, Note
from verblattice.records.refusals import Refusals

_decode = msgspec.msgpack.Decoder(FileProgress).decode


class Versions:
    """For one command, or one daemon."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._index: Index | None = None
        self._unindexed: dict[str, FileProgress] = {}

    def at(self, path: str) -> tuple[FileProgress | None, str]:
        """The latest file to have lain there, and the name that another would get."""
        latest, plain = None, path.replace("#", "%23")  # An id's first # ends its source.
        for number in count(1):
            name = plain if number == 1 else f"{plain}@{number}"
            if not (notes := self.archive.notes(Book.FILES, source_key(name))):
                break
            (file,) = map(_decode, notes.values())
            latest = file if file.path == path else latest
        return latest, name

    def all(self) -> Iterator[FileProgress]:
        return map(_decode, self.archive.notes(Book.FILES).values())

    def is_removed(self, file: FileProgress) -> bool:
        return SOURCE_KEY in self._withdrawn_key_lengths(file)

    def lacks_documents(self, file: FileProgress) -> bool:
        """Whether any of it was removed. A piece is withdrawn only to be extracted again."""
        return bool(self._withdrawn_key_lengths(file) - {PIECE_KEY})

    def may_have_gaps(self, file: FileProgress) -> bool:
        """Whether some of it may be missing, though nobody asked for that."""
        return file.losses != self.archive.losses or (file.rests_on_format_1 and not self.old_files)

    def next_generation(self, name: str, earlier: FileProgress | None) -> int:
        withdrawn = [one.generation for one in self.archive.withdrawals(source_key(name))]
        return next_generation([*withdrawn, earlier.generation if earlier else 0])

    def refusals(self, path: str) -> Refusals:
        return next(self.all_refusals(source_key(path)), Refusals(path))

    def all_refusals(self, prefix: bytes = b"") -> Iterator[Refusals]:
        notes = self.archive.notes(Book.REFUSALS, prefix).values()
        return (msgspec.msgpack.decode(note, type=Refusals) for note in notes)

    def stale_prints(self, source: bytes, kept: bytes | None = None) -> list[Note]:
        """Deletions of all of a source's prints, but for those whose keys start with `kept`."""
        keys = self.archive.notes(Book.PRINTS, source)
        return [Note(Book.PRINTS, key, None) for key in keys if not (kept and key.startswith(kept))]

    @cached_property
    def old_files(self) -> OldFiles:
        return OldFiles(self.archive.notes(Book.FORMAT_1_FILES).values())

    def index(self) -> Index:
        """It reads the prints of all the corpus's files, once."""
        if self._index is None:
            self._index = Index(self.archive)
            self._unindexed = {f.name: f for f in self.all() if not self.is_removed(f)}
        if files := [file for file in self._unindexed.values() if file.has_places]:
            self._index.learn(files)
        self._unindexed = {}
        return self._index

    def was_read(self, file: FileProgress) -> None:
        self._unindexed[file.name] = file

    def _withdrawn_key_lengths(self, file: FileProgress) -> set[int]:
        withdrawals = self.archive.withdrawals(file.key())
        return {len(one.key) for one in withdrawals if one.generation > file.generation}
