"""The parameters of a question to the API."""

from collections.abc import Mapping
from dataclasses import dataclass

from verblattice.errors import VerblatticeError
from verblattice.records.published import TOP
from verblattice.records.selection import Selection, read_pairs

MAX_LIMIT = 10_000


@dataclass
class Query:
    values: Mapping[str, list[str]]

    def text(self, name: str) -> str:
        if (found := self.optional(name)) is None:
            raise VerblatticeError(f"the parameter {name} is missing")
        return found

    def optional(self, name: str) -> str | None:
        return self.values[name][-1] if name in self.values else None

    def several(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def number(self, name: str, default: int, allowed: range) -> int:
        if (given := self.optional(name)) is None:
            return default
        if not (given.isascii() and given.isdigit() and len(given) < 20 and int(given) in allowed):
            raise VerblatticeError(f"{name} must be a number from {allowed[0]} to {allowed[-1]:,}")
        return int(given)

    def limit(self) -> int:
        return self.number("limit", TOP, range(1, MAX_LIMIT + 1))

    def part(self) -> Selection:
        where = read_pairs(self.several("where"), "where")
        return Selection.part(where, self.optional("since") or None, self.optional("until") or None)
