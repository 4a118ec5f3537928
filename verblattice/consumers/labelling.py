"""Which document each block of a text belongs to."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
import xxhash

from verblattice.formats.base import Format, Heading
from verblattice.formats.text import PAUSE, Block
from verblattice.records.document import DATE_NAMES, Description, Document, date_advice, today
from verblattice.records.file_progress import FileProgress
from verblattice.records.limits import MAX_METADATA, MAX_SOURCE

UNTITLED = Heading(0, None, {})


class Labeller(ABC):
    """For one reading of one text, from its start."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._unnamed = 0

    def labelled(self, file_format: Format, blocks: Iterable[Block]) -> Iterator[Block]:
        """The same text, cut where a document starts."""
        document, is_start = self.document(UNTITLED), True
        for block in blocks:
            if block is PAUSE:
                yield block
                continue
            text, line, start = block.text, block.first_line, 0
            document, warning = self._renewed(document), None
            for heading in () if block.overlong else file_format.headings(text, is_start):
                if heading.start > start:
                    yield Block(text[start : heading.start], line, True, False, document, warning)
                    line, start = line + text.count("\n", start, heading.start), heading.start
                document, warning = self.document(heading), self.fault(heading)
            is_start = False
            yield Block(text[start:], line, block.closed, block.overlong, document, warning)

    def document(self, heading: Heading) -> Document:
        meta = heading.meta if _size(heading.meta) <= MAX_METADATA else {}
        name = heading.name and heading.name[:MAX_SOURCE]
        if name == "":
            self._unnamed += 1
            name = str(self._unnamed)
        return self._named(name, self._description.date_of(meta), meta | self._description.meta)

    def fault(self, heading: Heading) -> str | None:
        if _size(heading.meta) > MAX_METADATA:
            return f"its document's metadata is over {MAX_METADATA:,} characters, and is left out"
        written = next(filter(None, map(heading.meta.get, DATE_NAMES)), None)
        if written and not self._description.date_of(heading.meta):
            return f"{date_advice(written)}. Its document is dated by its arrival"
        return None

    @abstractmethod
    def _named(self, name: str | None, date: str | None, meta: dict[str, str]) -> Document: ...

    def _renewed(self, document: Document) -> Document:
        """The latest document, as a further block goes on with it."""
        return document


class FileLabeller(Labeller):
    """An id in a file never names another file's document, nor another of its own."""

    def __init__(self, progress: FileProgress, day: str) -> None:
        super().__init__(progress.description)
        self._progress, self._day = progress, day
        self._seen = Counter[str]()

    def _named(self, name: str | None, date: str | None, meta: dict[str, str]) -> Document:
        file, its_id = self._progress, self._progress.name
        if name is not None:
            self._seen[name] += 1
            its_id += f"#{name}" if self._seen[name] == 1 else f"#{name}@{self._seen[name]}"
        return Document(its_id, file.path, date or self._day, meta, file.generation)


class StreamLabeller(Labeller):
    """For a topic or a pipe. Its documents are the day's, so that a bad day can be taken out."""

    def __init__(self, stream: str, description: Description) -> None:
        super().__init__(description)
        self._stream, self._day = stream, today()

    def _named(self, name: str | None, date: str | None, meta: dict[str, str]) -> Document:
        self._latest, self._day = (name, date, meta), today()
        parts = [] if name is None else [name]
        if date or meta:  # Text that is described otherwise must not join the same document.
            parts.append(
                xxhash.xxh32_hexdigest(msgspec.msgpack.encode((date, meta), order="sorted"))
            )
        its_id = f"{self._stream}/{self._day}"
        return Document(
            f"{its_id}#{'@'.join(parts)}" if parts else its_id, None, date or self._day, meta
        )

    def _renewed(self, document: Document) -> Document:
        return self._named(*self._latest)


def _size(meta: dict[str, str]) -> int:
    return sum(map(len, meta)) + sum(map(len, meta.values()))
