"""Files as text, in blocks of whole records."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from xopen import xopen

from verblattice.errors import RecordError, VerblatticeError
from verblattice.records.document import Document, absolute
from verblattice.records.limits import MAX_MESSAGE_BYTES

PIECE = 2**18
STANDARD_INPUT = "-"

_UNDECODED = re.compile("[\udc80-\udcff\x00]")


class TruncatedError(VerblatticeError):
    """A compressed file ends early, as one does while it is being written."""


@dataclass
class TextFile:
    """Plain or compressed. Its text has no byte order mark, and LF for every line end."""

    name: str
    encoding: str = "utf-8"
    position: int = 0
    """The bytes of the file that have been read."""

    def is_rereadable(self) -> bool:
        return self.name != STANDARD_INPUT and Path(self.name).is_file()

    def paths(self) -> str:
        """What tells it from another file."""
        return absolute(self.name)

    def naming(self, error: VerblatticeError) -> str:
        """The error's message, with the file's name in it."""
        return str(error) if Path(self.name).name in str(error) else f"{self.name}: {error}"

    def size(self) -> int | None:
        return Path(self.name).stat().st_size if self.is_rereadable() else None

    def pieces(self) -> Iterator[str]:
        """Bytes that the encoding cannot explain come through as lone surrogates."""
        gathered, size = list[str](), 0
        try:
            for text in self.as_it_comes():
                gathered.append(text)
                if (size := size + len(text)) >= PIECE // 2:
                    yield "".join(gathered)
                    gathered, size = [], 0
        except VerblatticeError:
            if size:  # What came before the damage is good.
                yield "".join(gathered)
            raise
        if size:
            yield "".join(gathered)

    def as_it_comes(self) -> Iterator[str]:
        """As `pieces`, but it never waits for more than there is."""
        try:
            is_utf8 = codecs.lookup(self.encoding).name == "utf-8"
            "".encode(self.encoding)  # Some codecs are not for text.
        except LookupError:
            raise VerblatticeError(f"unknown --encoding {self.encoding}") from None
        decoder = codecs.getincrementaldecoder("utf-8-sig" if is_utf8 else self.encoding)
        decode = io.IncrementalNewlineDecoder(decoder("surrogateescape"), translate=True).decode
        try:
            # xopen would go by a name's ending. Given none, it goes by the content.
            with os.fdopen(self._descriptor(), "rb") as raw, xopen(raw, "rb", threads=0) as opened:
                stream: Any = opened
                # A decompressor that meets the end of a cut file gives nothing of that read.
                while data := stream.read1(PIECE if opened is raw else min(PIECE, 2**13)):
                    self.position = raw.tell() if raw.seekable() else 0
                    yield decode(data)
                yield decode(b"", final=True)
        except EOFError:
            raise TruncatedError(f"{self.name}: the compressed file ends early") from None
        except Exception as error:  # Each codec has errors of its own.
            cause = getattr(error, "strerror", None) or error
            raise VerblatticeError(f"cannot read {self.name}: {cause}") from None

    def _descriptor(self) -> int:
        if self.name == STANDARD_INPUT:
            return os.dup(sys.stdin.fileno())
        return os.open(self.name, os.O_RDONLY)


def check_encoding(name: str, opening: str) -> None:
    """A stray byte costs one record. Many mean a wrong encoding, and a count of the ASCII alone."""
    if ("\0" in opening or not opening.isascii()) and _UNDECODED.search(opening):
        lines = [line for line in opening.split("\n") if "\0" in line or not line.isascii()]
        bad = [line for line in lines if _UNDECODED.search(line)]
        if len(bad) > 1 and 2 * len(bad) > len(lines):
            raise VerblatticeError(
                f"{name} is not text in the encoding that was assumed. If it is text at all, "
                "give it by itself with its --encoding, such as latin2, cp1252 or utf-16"
            )


def check_decoded(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise RecordError("encoding", "it holds bytes that are not valid text") from None


def text_files(names: Iterable[str | Path], encoding: str) -> list[TextFile]:
    """A mistyped name stops the work before any of it is done."""
    files = [TextFile(str(name), encoding) for name in names]
    for path in (Path(file.name) for file in files if file.name != STANDARD_INPUT):
        if not path.exists() or path.is_dir():
            cause = "it is a folder" if path.is_dir() else "there is no such file"
            raise VerblatticeError(f"cannot read {path}: {cause}")
    return files


class Layout(NamedTuple):
    """What parts a format's records."""

    separator: re.Pattern[str]
    up_to_last_separator: re.Pattern[str]

    @classmethod
    def parted_by(cls, pattern: str) -> "Layout":
        return cls(re.compile(pattern), re.compile(f"(?s).*(?={pattern})"))


LINES = Layout.parted_by(r"\n")
# The exception is for a word that is itself a line break, as spaCy writes them.
PARAGRAPHS = Layout.parted_by(r"\n[ \t]*\n(?!\t[^\t])")


class Block(NamedTuple):
    """Blocks, joined, are the text without its trailing space. Each ends where a record does."""

    text: str
    first_line: int
    closed: bool = True
    """False for a last record that nothing follows, which its writer may not have finished."""
    overlong: bool = False
    """It is part of one record that is past the limit. Only the first part has a line number."""
    document: Document | None = None
    warning: str | None = None
    """About its document's description."""

    def split(self, at: int) -> tuple["Block", "Block"]:
        line = self.first_line and self.first_line + self.text.count("\n", 0, at)
        first = self._replace(text=self.text[:at], closed=self.closed or not self.overlong)
        return first, self._replace(text=self.text[at:], first_line=line, warning=None)


PAUSE = Block("", 0)
"""Stands where a pipe went quiet. An empty piece of text becomes one."""


def blocks(pieces: Iterable[str], layout: Layout, line: int = 1) -> Iterator[Block]:
    pending, skipping = "", False
    for piece in pieces:
        if not piece:
            yield PAUSE
        pending += piece
        if skipping and (separator := layout.separator.search(pending)):
            end, skipping = separator.start(), False
            yield Block(pending[:end], 0, overlong=True)
            line, pending = line + pending.count("\n", 0, end), pending[end:]
        whole = None if skipping else layout.up_to_last_separator.match(pending)
        if whole and (text := whole.group().rstrip()):
            yield Block(text, line)
        elif len(pending) > (PIECE if skipping else MAX_MESSAGE_BYTES):
            text = pending[:-80]
            start = line + text.count("\n", 0, len(text) - len(text.lstrip()))
            yield Block(text, 0 if skipping else start, closed=False, overlong=True)
            skipping = True
        else:
            continue
        line, pending = line + text.count("\n"), pending[len(text) :]
    if text := pending.rstrip():
        yield Block(text, 0 if skipping else line, closed=False, overlong=skipping)
