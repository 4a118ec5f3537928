"""The parameters of questions to the API."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from verblattice.errors import VerblatticeError
from verblattice.records.published import TOP
from verblattice.records.selection import Selection, read_pairs

LIMITS, OFFSETS = range(1, 10_001), range(10**15)
PART = ("where", "since", "until", "rest", "against")


class Parameter(NamedTuple):
    description: str
    schema: Mapping[str, Any] = {"type": "string"}


_SEVERAL = {"type": "array", "items": {"type": "string"}}
_FLAG = {"type": "string", "enum": ["", "true"]}

PARAMETERS = {
    "verb": Parameter("In any case, and in any form that the corpus has."),
    "construction": Parameter("As `OBJ:part + in`, in words, or as its `slots` in JSON."),
    "q": Parameter("What to look for."),
    "where": Parameter("Only the documents with this metadata, as `genre=news`.", _SEVERAL),
    "since": Parameter("Only the documents from this year, month or day on."),
    "until": Parameter("Only the documents up to this year, month or day."),
    "against": Parameter("The other side's metadata, for `compare` and `rest`.", _SEVERAL),
    "rest": Parameter("If it is given, the other side: the documents that are left out.", _FLAG),
    "without": Parameter("Only the uses that lack this slot.", _SEVERAL),
    "sort": Parameter("The slot by whose filler to sort."),
    "by": Parameter("The period.", {"type": "string", "enum": ["year", "month", "day"]}),
    "from": Parameter("The verb's language, to look the other way."),
    "all": Parameter("If it is given, the whole list.", _FLAG),
    "limit": Parameter(
        "The most to give.", {"type": "integer", "minimum": 1, "maximum": LIMITS[-1]}
    ),
    "offset": Parameter("How many to pass over.", {"type": "integer", "minimum": 0}),
    "output": Parameter("`csv` gives a sheet.", {"type": "string", "enum": ["json", "csv"]}),
}


@dataclass
class Query:
    values: Mapping[str, list[str]]
    """It has each of the question's parameters, given or not, and no other."""
    encoder: Path | None = None
    """The server's folder with the model that judges idioms."""

    def text(self, name: str) -> str:
        return self.values[name][-1]

    def optional(self, name: str) -> str | None:
        return self.text(name) if self.values[name] else None

    def several(self, name: str) -> list[str]:
        return self.values[name]

    def limit(self) -> int:
        return self._number("limit", TOP, LIMITS)

    def offset(self) -> int:
        return self._number("offset", 0, OFFSETS)

    def part(self) -> Selection:
        where = read_pairs(self.several("where"), "where")
        part = Selection.part(where, self.optional("since") or None, self.optional("until") or None)
        return Selection(where=self.against().where, unless=part) if self.several("rest") else part

    def against(self) -> Selection:
        return Selection(where=read_pairs(self.several("against"), "against"))

    def _number(self, name: str, default: int, allowed: range) -> int:
        if (given := self.optional(name)) is None:
            return default
        if not (given.isascii() and given.isdigit() and len(given) < 20 and int(given) in allowed):
            raise VerblatticeError(f"{name} must be a number from {allowed[0]} to {allowed[-1]:,}")
        return int(given)
