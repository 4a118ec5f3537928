"""Files as text, in blocks of whole records."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import zstandard

from verblattice.errors import RecordError, VerblatticeError
from verblattice.records.limits import MAX_MESSAGE_BYTES

PIECE = 2**18
STANDARD_INPUT = "-"

_OPENERS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstandard.open,
}
_UNDECODED = re.compile("[\udc80-\udcff\x00]")
_DAMAGE = (OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError, UnicodeError)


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
        return str(Path(self.name).resolve()).encode(errors="backslashreplace").decode()

    def size(self) -> int | None:
        return Path(self.name).stat().st_size if self.is_rereadable() else None

    def pieces(self) -> Iterator[str]:
        """Bytes that the encoding cannot explain come through as lone surrogates."""
        try:
            with ExitStack() as stack:
                raw: Any = sys.stdin.buffer
                if self.name != STANDARD_INPUT:
                    raw = stack.enter_context(Path(self.name).open("rb"))
                start, stream = raw.peek(8), raw
                for magic, opener in _OPENERS.items():
                    if start.startswith(magic):
                        stream = stack.enter_context(opener(raw, "rb"))
                is_utf8 = codecs.lookup(self.encoding).name == "utf-8"
                codec = "utf-8-sig" if is_utf8 else self.encoding
                text = io.TextIOWrapper(stream, codec, "surrogateescape")
                stack.callback(text.detach)
                while piece := text.read(PIECE):
                    self.position = raw.tell() if raw.seekable() else 0
                    yield piece
        except LookupError:
            raise VerblatticeError(f"unknown --encoding {self.encoding}") from None
        except EOFError:
            raise TruncatedError(f"{self.name}: the compressed file ends early") from None
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or error
            raise VerblatticeError(f"cannot read {self.name}: {cause}") from None


def check_encoding(name: str, opening: str) -> None:
    """A stray byte costs one record. Many mean a wrong encoding, and a count of the ASCII alone."""
    if _UNDECODED.search(opening):
        lines = [line for line in opening.split("\n") if "\0" in line or not line.isascii()]
        bad = [line for line in lines if _UNDECODED.search(line)]
        if len(bad) > 1 and 2 * len(bad) > len(lines):
            raise VerblatticeError(
                f"{name} is not text in the encoding that was assumed; "
                "name the right one with --encoding, such as latin2, cp1252 or utf-16"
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


def blocks(pieces: Iterable[str], layout: Layout, line: int = 1) -> Iterator[Block]:
    pending, skipping = "", False
    for piece in pieces:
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
