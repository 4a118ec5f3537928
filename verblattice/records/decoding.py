"""Typed records from JSON and MessagePack. One bad record never costs its neighbours."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar
from unicodedata import is_normalized

import msgspec
from msgspec import Raw, Struct

from verblattice.errors import RecordError
from verblattice.records.framings import json_lines, unframed
from verblattice.records.limits import MAX_MESSAGE_BYTES, MAX_MESSAGE_RECORDS

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class Written(Protocol[R_co]):
    """A record as users write it."""

    def checked(self, plain: bool) -> R_co:
        """The form in which it is worked on. `plain` says that `is_plain` holds for its text."""


DECODING_ERRORS = (RecordError, msgspec.DecodeError, UnicodeError, RecursionError, TypeError)
# Every MessagePack map or array starts with a byte from this range, and no JSON text does.
_MESSAGEPACK_STARTS = range(0x80, 0xE0)
_OUTER_SPACE = re.compile(r' (?:(?<=" )|"[,:}])')


class Problem(Struct, gc=False):
    """What was wrong with a record, which is refused unless `kept`."""

    place: int
    """Its line in a text, or its index in a message."""
    reason: str
    detail: str
    record: bytes = b""
    kept: bool = False
    records: int = 1
    """How many records in a row it stands for."""

    @classmethod
    def of(cls, place: int, error: BaseException, record: bytes = b"") -> "Problem":
        detail = str(error)[:500]
        if isinstance(error, RecordError):
            reason = error.reason
        elif isinstance(error, UnicodeError):
            reason, detail = "encoding", "it holds bytes that are not valid text"
        elif isinstance(error, RecursionError):
            reason, detail = "limit", "it is nested too deeply"
        elif isinstance(error, msgspec.ValidationError):
            reason = "limit" if " <= " in detail else "invalid"
        else:
            reason = "malformed"
        return cls(place, reason, detail, record)


def is_plain(json_text: str) -> bool:
    """Whether every string in it is sure to be in NFC, with no space at either end."""
    if "\\" in json_text and re.search(r"\\[^\"]", json_text):
        return False
    is_padded = _OUTER_SPACE.search(json_text) or "\xa0" in json_text
    return not is_padded and is_normalized("NFC", json_text)


def is_messagepack(value: bytes) -> bool:
    return bool(value) and value[0] in _MESSAGEPACK_STARTS


class Decoder(Generic[R]):
    """Each method adds the good records to one list, and what was wrong to another."""

    def __init__(self, kind: type[Written[R]]) -> None:
        # Not strict, so that a count exported as 3.0 or "3" is 3.
        either: Any = kind | list[kind]  # type: ignore[valid-type]
        self._lines = msgspec.json.Decoder(kind, strict=False)
        self._json = msgspec.json.Decoder(either, strict=False).decode
        self._messagepack = msgspec.msgpack.Decoder(either, strict=False).decode
        self._single = msgspec.msgpack.Decoder(kind, strict=False).decode

    def read_lines(self, text: str, first_line: int, good: list[R], bad: list[Problem]) -> None:
        decode, plain = self._lines.decode, is_plain(text)
        with suppress(*DECODING_ERRORS):
            # All at once is twice as fast, and is the same unless a record has other than one line.
            records = self._lines.decode_lines(text)
            if len(records) == text.count("\n", 1) + 1:
                good += [record.checked(plain) for record in records]
                return

        def parse(line: str) -> Written[R]:
            return decode(line.lstrip("\ufeff"))

        read_each_line(text, first_line, parse if "\ufeff" in text else decode, plain, good, bad)

    def read_message(self, value: bytes, good: list[R], bad: list[Problem]) -> None:
        """A message holds one record, an array of them, or a record on each line."""
        try:
            check_size(value)
            packed = is_messagepack(value)
            try:
                decoded = self._messagepack(value) if packed else self._json(value)
                records = decoded if type(decoded) is list else [decoded]
                _check_number(records)
                good += _checked(records)
            except DECODING_ERRORS:
                self._read_one_by_one(value, packed, good, bad)
        except DECODING_ERRORS as error:
            bad.append(Problem.of(0, error, value))

    def read_singles(self, values: list[bytes]) -> list[R] | None:
        """None unless each message is one good record, and all are in one encoding."""
        if sum(map(len, values)) > MAX_MESSAGE_BYTES:
            return None
        try:
            if is_messagepack(values[0]):
                return _checked(list(map(self._single, values)))
            plain = is_plain(b"".join(values).decode())
            return [record.checked(plain) for record in map(self._lines.decode, values)]
        except DECODING_ERRORS:
            return None

    def _read_one_by_one(
        self, value: bytes, packed: bool, good: list[R], bad: list[Problem]
    ) -> None:
        codec = msgspec.msgpack if packed else msgspec.json
        value = value.removeprefix(codecs.BOM_UTF8)
        parts = [] if packed else json_lines(value)
        try:
            parts = parts or list(enumerate(map(bytes, codec.decode(value, type=list[Raw]))))
        except msgspec.ValidationError:
            parts = [(0, value)]
        _check_number(parts)
        decode = self._single if packed else self._lines.decode
        for place, part in parts:
            try:
                good.append(decode(part if packed else unframed(part)).checked(False))
            except DECODING_ERRORS as error:
                bad.append(Problem.of(place, error, part))


def read_each_line(
    text: str,
    first_line: int,
    parse: Callable[[str], Written[R]],
    plain: bool,
    good: list[R],
    bad: list[Problem],
) -> None:
    """For every format that has a record on each line. Blank lines are passed over."""
    for number, line in enumerate(text.split("\n"), first_line):
        try:
            good.append(parse(line).checked(plain))
        except DECODING_ERRORS as error:
            if line.strip("\ufeff").strip():
                bad.append(Problem.of(number, error))


def check_size(message: bytes) -> None:
    if len(message) > MAX_MESSAGE_BYTES:
        raise RecordError("limit", f"the message is over {MAX_MESSAGE_BYTES:,} bytes")


def _checked(records: list[Written[R]]) -> list[R]:
    plain = is_plain(msgspec.json.encode(records).decode())
    return [record.checked(plain) for record in records]


def _check_number(records: list[Any]) -> None:
    if len(records) > MAX_MESSAGE_RECORDS:
        raise RecordError("limit", f"the message holds over {MAX_MESSAGE_RECORDS:,} records")
