"""What producers wrap round a message's records: a registry's header, an envelope, or lines."""

import codecs
import re

import msgspec
from msgspec import Raw, Struct

from verblattice.errors import RecordError

# A zero byte and the schema's id. JSON in UTF-16 also starts with a zero byte, and is not meant.
_REGISTRY_HEADER = re.compile(rb"\0(?![{\[]\0)(.{4})", re.DOTALL)
# An Avro string's length can look like white space, so none may come first.
_JSON_START = re.compile(rb'\{\s*["}]|\[\s*[{\]]|".*"\Z')
_AVRO_STARTS = (b"Obj\x01", b"\xc3\x01")
"""Those of Avro's own container file, and of its single-object encoding."""
_ENVELOPE_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(schema|payload)"')
_READ_INSTEAD = "which is not read; have the producer write JSON, with or without a schema"


class _Envelope(Struct, forbid_unknown_fields=True):
    """Kafka Connect's JSON converter writes exactly these two fields."""

    schema: Raw
    payload: Raw


def unframed(value: bytes) -> bytes:
    """What is inside a schema registry's framing or Kafka Connect's envelope, or else the value.

    It raises one of `DECODING_ERRORS` for a framing whose content cannot be read.
    """
    if header := _REGISTRY_HEADER.match(value):
        if not _JSON_START.match(value, header.end()):
            schema = int.from_bytes(header[1])
            detail = f"it is Avro or Protobuf from a schema registry (schema {schema})"
            raise RecordError("malformed", f"{detail}, {_READ_INSTEAD}")
        value = _unquoted(value[header.end() :])
    elif value.startswith(_AVRO_STARTS):
        raise RecordError("malformed", f"it is Avro, {_READ_INSTEAD}")
    return _payload(value) if _ENVELOPE_START.match(value) else value


def _payload(value: bytes) -> bytes:
    try:
        envelope = msgspec.json.decode(value.removeprefix(codecs.BOM_UTF8), type=_Envelope)
    except msgspec.DecodeError:
        return value
    payload = bytes(envelope.payload)
    if payload == b"null":
        raise RecordError("invalid", "it is a Kafka Connect envelope whose payload is null")
    return _unquoted(payload)


def _unquoted(payload: bytes) -> bytes:
    """A connector that reads files or queues passes each line or message on as one string."""
    return msgspec.json.decode(payload, type=str).encode() if payload[:1] == b'"' else payload


def json_lines(value: bytes) -> list[tuple[int, bytes]]:
    """The lines and their numbers if the value is JSON Lines, and nothing if it is one JSON text.

    Within one JSON text, an object comes only after `[`, `,` or `:`. So a text that was printed
    on many lines and then cut short is never taken for the records that happen to be whole in it.
    """
    if b"\n" not in value:
        return []
    stripped = (line.removeprefix(codecs.BOM_UTF8).strip() for line in value.split(b"\n"))
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line]
    previous = b""
    for _, line in lines:
        if not previous.endswith((b"[", b",", b":")) and _is_object(line):
            return lines
        previous = line
    return []


def _is_object(line: bytes) -> bool:
    try:
        return line.startswith(b"{") and bool(msgspec.json.decode(line, type=Raw))
    except (msgspec.DecodeError, RecursionError):
        return False
