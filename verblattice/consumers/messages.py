"""What the input topics' messages may hold."""

import re
from collections.abc import Iterable, Iterator, Sequence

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


class MessageReader:
    """It never raises: what is wrong with a message goes to the intake's problems."""

    def __init__(self, topic: str, profile: Profile) -> None:
        self._topic, self._decoder = topic, DECODERS[topic]
        self._refusal = None
        try:
            JsonLines(topic).admit(profile, "the daemon")
        except VerblatticeError as error:
            self._refusal = str(error)

    def read(self, value: bytes) -> Intake:
        intake = Intake()
        is_text = self._topic == "sentences" and _CONLLU_START.match(value)
        if self._refusal:
            intake.problems.append(Problem(0, "language", self._refusal, value))
        elif is_text and len(value) <= MAX_MESSAGE_BYTES:
            text = value.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
            Conllu(text, None).read(text, 1, intake)
        else:
            self._decoder.read_message(value, getattr(intake, self._topic), intake.problems)
        return intake

    def read_if_simple(self, values: list[bytes]) -> Intake | None:
        """Many small messages at once, if each is one good record."""
        records = None if self._refusal else self._decoder.read_singles(values)
        return None if records is None else Intake(**{self._topic: records})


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
