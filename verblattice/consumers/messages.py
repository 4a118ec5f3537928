"""What the input topics' messages may hold."""

import codecs
import re
import struct
from itertools import product

import msgspec

from verblattice.consumers.labelling import UNTITLED, StreamLabeller
from verblattice.consumers.languages import language_fault, own_sentences, refuse_foreign
from verblattice.errors import RecordError, VerblatticeError
from verblattice.formats.conllu import WORD_LINE, Conllu
from verblattice.formats.headings import headings
from verblattice.formats.json_lines import JsonLines
from verblattice.formats.text import Block
from verblattice.records.decoding import DECODING_ERRORS, Problem, check_size, is_messagepack
from verblattice.records.document import (
    Description,
    Document,
    Withdrawal,
    as_text,
    document_key,
    today,
)
from verblattice.records.framings import json_lines, unframed
from verblattice.records.intake import DECODERS, Intake
from verblattice.records.limits import MAX_MESSAGE_BYTES, MAX_METADATA, MAX_SOURCE
from verblattice.records.messages import CONTENTS, DocumentRecord, Part
from verblattice.records.profile import Profile

_CONLLU_START = re.compile(rb"(\xef\xbb\xbf)?\s*(#|\d+([-.]\d+)?[\t ])")
_ONE_LINE = re.compile(rb"[^\n]*\n?")
_LINE_BY_LINE = (
    "it is one line of CoNLL-U: the producer seems to send each line as a message, as kcat and "
    "the console producer do with their input. Put whole sentences in a message, or use "
    "`verblattice send`. A sentence of one word needs the blank line that ends it"
)
_TELLING_LINES = 20
"""The kind of a document in JSON Lines is that of the first good record among so many."""
_ABSENT = (b"", b"null", b"\xc0")
"""A field that is left out, or is null in JSON or in MessagePack."""


class MessageReader:
    """For a topic of records. It never raises: what is wrong goes to an intake's problems."""

    def __init__(self, topic: str, profile: Profile, generation: int) -> None:
        self._topic, self._profile, self._generation = topic, profile, generation
        self._refusal = _refusal(topic, profile)
        self._day = StreamLabeller(topic, Description()).document(UNTITLED)

    def read(self, value: bytes) -> list[Intake]:
        """One intake for each document that the message has records of."""
        if self._refusal:
            return [Intake(problems=[Problem(0, "language", self._refusal, value)])]
        try:
            check_size(value)
            content = unframed(value)
            is_text = self._is_text(content)
        except DECODING_ERRORS as error:
            return [Intake(problems=[Problem.of(0, error, value)])]
        if is_text:
            intakes = self._read_text(_as_text(content))
        else:
            intakes = [intake := Intake(document=self._day, generation=self._generation)]
            records = getattr(intake, self._topic)
            DECODERS[self._topic].read_message(content, records, intake.problems)
        if self._profile.language:
            for intake in intakes:
                refuse_foreign(intake, self._profile.language, 0, value)
        return intakes

    def read_if_simple(self, values: list[bytes]) -> Intake | None:
        """Many small messages at once, if each is one good record."""
        records = None if self._refusal else DECODERS[self._topic].read_singles(values)
        if records is None:
            return None
        intake = Intake(document=self._day, generation=self._generation)
        setattr(intake, self._topic, records)
        language = self._profile.language
        is_foreign = language and any(
            language_fault([one], language) for one in own_sentences(intake)
        )
        return None if is_foreign else intake

    def _is_text(self, content: bytes) -> bool:
        if self._topic == "sentences":
            return _is_conllu(content)
        if _CONLLU_START.match(content) and WORD_LINE.search(_as_text(content)):
            detail = "it is CoNLL-U, which only the topics `sentences` and `documents` take"
            raise RecordError("malformed", detail)
        return False

    def _read_text(self, text: str) -> list[Intake]:
        conllu, intakes, whole = Conllu(text, None), [], Block(text, 1, document=self._day)
        is_described = "newdoc" in text or "meta::" in text
        labeller = StreamLabeller(self._topic, Description())
        for block in labeller.labelled(conllu, [whole]) if is_described else [whole]:
            intakes.append(intake := Intake(document=block.document, generation=self._generation))
            conllu.read(block.text, block.first_line, intake)
        return intakes


def read_document(
    key: bytes | None, value: bytes | None, generation: int, profile: Profile
) -> Intake:
    """A message of the `documents` topic. One that gives nothing but problems replaces nothing."""
    intake = Intake(generation=generation)
    try:
        if value is not None and len(value) > MAX_MESSAGE_BYTES:
            detail = f"the message is over {MAX_MESSAGE_BYTES:,} bytes; `send` takes any size"
            raise RecordError("limit", detail)
        record = None if value is None else _record_of(unframed(value))
        if record and record.verblattice:
            _read_part(record, record.verblattice, profile, intake)
            return intake
        name = _id_of(key)
        if record:
            _read_content(record, profile, intake)
            intake.document = _described(name, record, generation)
            if profile.language:
                refuse_foreign(intake, profile.language, 0, value or b"")
        if intake.records() or all(problem.kept for problem in intake.problems):
            intake.withdrawals = [Withdrawal(document_key(name), generation)]
    except DECODING_ERRORS as error:
        return Intake(problems=[Problem.of(0, error, value or b"")])
    return intake


def _id_of(key: bytes | None) -> str:
    name = as_text((key or b"").decode())
    if not name or len(name) > MAX_SOURCE:
        raise RecordError(
            "invalid", f"its key must be the document's id, of 1 to {MAX_SOURCE:,} characters"
        )
    return name


def _is_conllu(value: bytes) -> bool:
    """A lone line is refused, as the first word of a longer sentence can pass for a whole one."""
    if not _CONLLU_START.match(value):
        return False
    if _ONE_LINE.fullmatch(value):
        raise RecordError("malformed", _LINE_BY_LINE)
    return True


def _record_of(value: bytes) -> DocumentRecord:
    if _is_conllu(value):
        heading = next(headings(_as_text(value), is_start=True), UNTITLED)
        return DocumentRecord(meta=heading.meta, sentences=msgspec.Raw(value))
    if is_messagepack(value):
        return msgspec.msgpack.decode(value, type=DocumentRecord)
    try:
        record = msgspec.json.decode(value.removeprefix(codecs.BOM_UTF8), type=DocumentRecord)
    except DECODING_ERRORS:
        if lines := _record_of_lines(value):
            return lines
        raise
    is_empty = not (record.verblattice or any(getattr(record, topic) for topic in CONTENTS))
    return (is_empty and _record_of_lines(value)) or record


def _record_of_lines(value: bytes) -> DocumentRecord | None:
    """A file of JSON Lines is a document, as one of CoNLL-U is.

    A record with no line end is not: sent a line a message, each would replace the one before.
    """
    for (_, line), topic in product(json_lines(value)[:_TELLING_LINES], CONTENTS):
        DECODERS[topic].read_message(line, good := list[object](), [])
        if good:
            return msgspec.structs.replace(DocumentRecord(), **{topic: msgspec.Raw(value)})
    return None


def _read_content(record: DocumentRecord, profile: Profile, intake: Intake) -> None:
    contents = {topic: bytes(getattr(record, topic)) for topic in CONTENTS}
    given = {topic: content for topic, content in contents.items() if content not in _ABSENT}
    if len(given) != 1:
        raise RecordError(
            "invalid", "a document has one of `sentences`, `clauses` and `alignments`"
        )
    ((topic, content),) = given.items()
    if refusal := _refusal(topic, profile):
        raise RecordError("language", refusal)
    if topic == "sentences" and _CONLLU_START.match(content):
        text = _as_text(content)
        Conllu(text, None).read(text, 1, intake)
    else:
        DECODERS[topic].read_message(content, getattr(intake, topic), intake.problems)


def _read_part(record: DocumentRecord, part: Part, profile: Profile, intake: Intake) -> None:
    intake.withdrawals, intake.notes = part.withdrawals, part.notes
    if part.document:
        intake.document, intake.generation = part.document, part.generation
        _read_content(record, profile, intake)
        refused = {problem.place for problem in intake.problems}
        places = (place for (place,) in struct.iter_unpack("<Q", part.places))
        intake.places = [place for index, place in enumerate(places) if index not in refused]
        if intake.places and len(intake.places) != len(intake.records()):
            raise RecordError("invalid", "its records and their places differ in number")


def _described(name: str, record: DocumentRecord, generation: int) -> Document:
    meta = {as_text(k): as_text(v) for k, v in (record.meta or {}).items() if v is not None}
    if sum(map(len, meta)) + sum(map(len, meta.values())) > MAX_METADATA:
        raise RecordError("limit", f"its metadata is over {MAX_METADATA:,} characters")
    try:
        date = Description.requested(record.date, None).date_of(meta)
    except VerblatticeError as error:
        raise RecordError("invalid", str(error)) from None
    return Document(name, None, date or today(), meta, generation)


def _refusal(topic: str, profile: Profile) -> str | None:
    try:
        JsonLines(topic).admit(profile, "the daemon")
    except VerblatticeError as error:
        return str(error)
    return None


def _as_text(value: bytes) -> str:
    return value.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
