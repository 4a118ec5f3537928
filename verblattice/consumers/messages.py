"""What the input topics' messages may hold."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from verblattice.errors import VerblatticeError
from verblattice.formats.conllu import Conllu
from verblattice.formats.json_lines import JsonLines
from verblattice.records.decoding import Problem
from verblattice.records.intake import DECODERS, Intake, Tally
from verblattice.records.limits import MAX_MESSAGE_BYTES
from verblattice.records.profile import Profile

SENT_BYTES = 2**19
_CONLLU_START = re.compile(rb"(\xef\xbb\xbf)?\s*[#1]")


def message_reader(topic: str, profile: Profile) -> Callable[[bytes, Intake], None]:
    """The reader never raises: what is wrong with a message goes to the intake's problems."""
    decoder = DECODERS[topic]

    def read_records(value: bytes, intake: Intake) -> None:
        decoder.read_message(value, getattr(intake, topic), intake.problems)

    def read_sentences(value: bytes, intake: Intake) -> None:
        if len(value) > MAX_MESSAGE_BYTES or not _CONLLU_START.match(value):
            read_records(value, intake)
        else:
            text = value.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
            Conllu(text, None).read(text, 1, intake)

    try:
        JsonLines(topic).admit(profile, "the daemon")
    except VerblatticeError as error:
        cause = str(error)
        return lambda value, intake: intake.problems.append(Problem(0, "language", cause, value))
    return read_sentences if topic == "sentences" else read_records


def as_messages(intakes: Iterable[Intake], _: Tally) -> list[tuple[str, bytes]]:
    """Each with its topic."""
    return [
        (topic, value)
        for intake in intakes
        for topic in DECODERS
        for value in _packed([record.wire() for record in getattr(intake, topic)])
    ]


def _packed(records: Sequence[object]) -> Iterator[bytes]:
    if not records:
        return
    value = msgspec.msgpack.encode(records)
    if len(value) <= SENT_BYTES or len(records) == 1:
        yield value
    else:
        yield from _packed(records[: len(records) // 2])
        yield from _packed(records[len(records) // 2 :])
