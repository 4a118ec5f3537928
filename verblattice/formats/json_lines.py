"""JSON Lines: our own records, and the clauses of the jump-and-stay paper's author."""

import msgspec

from verblattice.formats.base import Format
from verblattice.records.clause import Clause
from verblattice.records.decoding import DECODING_ERRORS, read_each_line
from verblattice.records.intake import DECODERS, Intake

CASE_SUBJECT = "NOM"
FREE = "NULL"


class JsonLines(Format):
    topic: str

    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.needs_language = topic in ("sentences", "alignments")
        self.subject = "SBJ" if topic == "sentences" else None

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        records = getattr(intake, self.topic)
        DECODERS[self.topic].read_lines(text, first_line, records, intake.problems)

    def is_finished(self, last_record: str, is_quiet: bool) -> bool:
        return as_object(last_record) is not None


class OneVerb(JsonLines):
    """`{"fq": 3, "ACC": "idő", "INS": "NULL"}`: one verb a file."""

    def __init__(self, verb: str) -> None:
        super().__init__("clauses")
        self.verb, self.subject = verb, CASE_SUBJECT

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        read_each_line(text, first_line, self._parse, False, intake.clauses, intake.problems)

    def _parse(self, line: str) -> Clause:
        slots = msgspec.json.decode(line.lstrip("\ufeff"), type=dict[str, object])
        if "fq" not in slots:
            raise msgspec.ValidationError("Object missing required field `fq`")
        return case_clause(self.verb, slots, slots.pop("fq"))


def case_clause(verb: str, slots: dict[str, object], count: object, **more: object) -> Clause:
    """A clause as the author writes them. Hungarian drops subjects, so each gets a free one."""
    slots = {slot: None if filler == FREE else filler for slot, filler in slots.items()}
    record = {"verb": verb, "slots": {CASE_SUBJECT: None} | slots, "count": count}
    return msgspec.convert(record | more, Clause, strict=False)


def as_object(line: str) -> dict[str, object] | None:
    try:
        return msgspec.json.decode(line.strip().lstrip("\ufeff"), type=dict[str, object])
    except DECODING_ERRORS:
        return None
