"""The format of the jump-and-stay paper's corpus: `its text stem@@verb ACC@@filler INS@@NULL`."""

import re

from verblattice.errors import RecordError
from verblattice.formats.base import Format
from verblattice.formats.json_lines import CASE_SUBJECT, FREE, case_clause
from verblattice.formats.text import check_decoded
from verblattice.records.clause import Clause
from verblattice.records.decoding import read_each_line
from verblattice.records.intake import Intake

VERB = re.compile(r"(?<!\S)stem@@")


class Mazsola(Format):
    subject = CASE_SUBJECT

    def read(self, text: str, first_line: int, intake: Intake) -> None:
        read_each_line(text, first_line, _parse, False, intake.clauses, intake.problems)


def _parse(line: str) -> Clause:
    check_decoded(line)
    text, marker, rest = line.lstrip("\ufeff").rpartition("stem@@")
    if not marker or not rest[:1].strip():
        raise RecordError("malformed", "the line names no verb with stem@@")
    verb, *elements = rest.split()
    slots: dict[str, object] = {}
    for element in elements:
        slot, marker, filler = element.partition("@@")
        if not marker:
            raise RecordError("malformed", f"{element[:40]!r} is not slot@@filler")
        # The corpus gives a nameless slot to words whose case it could not tell.
        if slot and slots.get(slot, FREE) == FREE:
            slots[slot] = filler or FREE
    return case_clause(verb, slots, 1, text=text.strip() or None)
