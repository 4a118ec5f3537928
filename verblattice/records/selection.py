"""Choosing documents by their file, their id or their metadata."""

from calendar import monthrange
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.records.document import (
    Document,
    Listing,
    absolute,
    as_text,
    date_advice,
    read_date,
)

Where = Mapping[str, str | Sequence[str]]
"""From a name in the metadata to its value, or to several of which any will do."""

ALIGNED_PATHS = " + "
"""Stands between the three paths of aligned text."""


@dataclass(frozen=True)
class Selection:
    """A document must meet each kind of condition that is given."""

    paths: Sequence[str] = ()
    """Absolute."""
    ids: Sequence[str] = ()
    where: Where = field(default_factory=dict)
    since: str | None = None
    until: str | None = None
    """Each takes in the whole of its year, month or day. So must they a document's date."""
    unless: "Selection | None" = None

    def __bool__(self) -> bool:
        return any((self.paths, self.ids, self.where, self.since, self.until, self.unless))

    @classmethod
    def part(
        cls, where: Where | None = None, since: object = None, until: object = None
    ) -> "Selection":
        """A sub-corpus."""
        return cls(where=where or {}, since=_bound(since), until=_bound(until))

    @classmethod
    def requested(
        cls, files: Sequence[str | Path], ids: Iterable[str], where: Where | None
    ) -> "Selection":
        if not all(str(file).strip() for file in files):
            raise VerblatticeError("a file's name is empty")  # It would mean the current folder.
        return cls(list(map(absolute, files)), list(map(as_text, ids)), where or {})

    def among(self, listings: Iterable[Listing]) -> list[Listing]:
        """In the order of their ids. It raises if a path or an id is unknown, or is ambiguous."""
        found = sorted(listings, key=lambda listing: listing.document.id)
        if self.paths:
            found = _in_files(found, self.paths)
        if self.ids:
            found = _named(found, self.ids)
        for key, wanted in self.where.items():
            key, values = as_text(key), _alternatives(wanted)
            found = [one for one in found if _has(one.document, key, values)]
        if self.since:
            found = [one for one in found if first_day(one.document.date) >= first_day(self.since)]
        if self.until:
            found = [one for one in found if _last_day(one.document.date) <= _last_day(self.until)]
        if self.unless:
            others = {one.document.id for one in self.unless.among(found)}
            found = [one for one in found if one.document.id not in others]
        return found

    def why_none(self, listings: Sequence[Listing]) -> str:
        """For a selection that nothing meets."""
        if not listings:
            return "There are no documents."
        described = [one.document.meta | {"date": one.document.date} for one in listings]
        for key, wanted in self.where.items():
            if not Selection(where={key: wanted}).among(listings):
                if values := sorted({meta[key] for meta in described if key in meta}):
                    return f"No document has that {key}. There are: {_some(values)}."
                keys = sorted({name for meta in described for name in meta})
                return f"No document has the metadata {key!r}. There are: {_some(keys)}."
        if not Selection(since=self.since, until=self.until).among(listings):
            dates = [one.document.date for one in listings]
            return f"No document is within those dates. They go from {min(dates)} to {max(dates)}."
        return "No document meets all of the conditions."


EVERYTHING = Selection()


def paths_of(file: str | None) -> list[str]:
    return [file, *file.split(ALIGNED_PATHS)] if file else []


def _in_files(listings: list[Listing], paths: Sequence[str]) -> list[Listing]:
    known = {path for one in listings for path in paths_of(one.document.file)}
    for path in paths:
        if path not in known:
            name = "/" + path.rpartition("/")[2]
            near = [other for other in sorted(known) if other.endswith(name)]
            raise _unknown(f"no document comes from {path}", near)
    wanted = set(paths)
    return [one for one in listings if not wanted.isdisjoint(paths_of(one.document.file))]


def _named(listings: list[Listing], names: Sequence[str]) -> list[Listing]:
    """An id in full, a source for all of its documents, or the name that a file gives to one."""
    by_id: dict[str, list[str]] = {}
    by_name: dict[str, list[str]] = {}
    for document in (one.document for one in listings):
        source, _, name = document.id.partition("#")
        by_id.setdefault(document.id, []).append(document.id)
        if name and not document.is_named_by_user():
            by_id.setdefault(source, []).append(document.id)
            by_name.setdefault(name, []).append(document.id)
    chosen = set[str]()
    for name in names:
        if name not in by_id and len(by_name.get(name, ())) > 1:
            raise VerblatticeError(
                f"several files have a document {name!r}; name one in full: {_some(by_name[name])}"
            )
        source, mark, rest = name.partition("#")
        in_full = absolute(source) + mark + rest  # A table shows paths from the current folder.
        if not (ids := by_id.get(name) or by_name.get(name) or by_id.get(in_full)):
            near = get_close_matches(name, [*by_name, *by_id][:20_000], 3, 0.8)
            raise _unknown(f"there is no document {name!r}", near)
        chosen.update(ids)
    return [one for one in listings if one.document.id in chosen]


def _bound(given: object) -> str | None:
    if given is not None and not read_date(str(given)):
        raise VerblatticeError(date_advice(str(given)))
    return None if given is None else read_date(str(given))


def first_day(date: str) -> str:
    return (date + "-01-01")[:10]


def _last_day(date: str) -> str:
    if len(date) == len("2024-03"):
        return f"{date}-{monthrange(int(date[:4]), int(date[5:]))[1]}"
    return (date + "-12-31")[:10]


def _alternatives(wanted: object) -> tuple[str, ...]:
    return tuple(map(as_text, wanted if isinstance(wanted, list | tuple | set) else [wanted]))


def _has(document: Document, key: str, values: tuple[str, ...]) -> bool:
    """A year or a month stands for all of its days."""
    if key == "date" and any(document.date[:length] in values for length in (4, 7, 10)):
        return True
    return document.meta.get(key) in values


def _unknown(fault: str, near: list[str]) -> VerblatticeError:
    return VerblatticeError(f"{fault}; did you mean {_some(near)}?" if near else fault)


def _some(values: list[str]) -> str:
    shown = ", ".join(value[:200] for value in values[:12])
    return shown + ", …" if len(values) > 12 else shown


def read_pairs(pairs: Iterable[str], option: str) -> dict[str, list[str]]:
    """From `KEY=VALUE`. A key may come several times."""
    found: dict[str, list[str]] = {}
    for pair in pairs:
        key, equals, value = map(as_text, pair.partition("="))
        if not (key and equals):
            raise VerblatticeError(f"{option} takes KEY=VALUE, as in genre=news, not {pair[:60]!r}")
        found.setdefault(key, []).append(value)
    return found
