"""The columns that each kind of record has in a sheet, for the commands and the API alike."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from verblattice.records.answers import Trends
from verblattice.records.batch import Kind
from verblattice.records.document import DocumentSummary
from verblattice.records.entry import Construction, Entry
from verblattice.records.findings import Line, Trend
from verblattice.records.notation import spell
from verblattice.views import summaries
from verblattice.views.summaries import equivalents, marked


class Column(NamedTuple):
    name: str
    value: Callable[[Any], object]


def fields(*names: str) -> list[Column]:
    """One that is None is left blank."""
    return [Column(name, partial(_field, attrgetter(name))) for name in names]


def _field(get: Callable[[Any], object], record: Any) -> object:
    return "" if (value := get(record)) is None else value


CONSTRUCTION = Column("construction", str)
_NAMES = (*fields("verb"), CONSTRUCTION)
_TRANSLATIONS = Column("translations", lambda record: equivalents(record.translations))

LISTS = {
    Kind.PVCC: [*_NAMES, *fields("frequency")],
    Kind.VPC: [*fields("verb", "particle", "frequency"), _TRANSLATIONS],
    Kind.TRANSLATION: [*_NAMES, *fields("citation", "frequency"), _TRANSLATIONS],
}
ENTRY = [Column(*pair) for pair in summaries.SHEET.items()]
MATCHES = [*_NAMES, *fields("frequency", "share", "log_dice", "keyness")]
CONTRASTS = [
    *_NAMES,
    *fields("frequency", "per_million", "against_frequency", "against_per_million"),
    *fields("log_ratio", "keyness", "documents", "against_documents"),
]
TRENDS = [
    *_NAMES,
    *fields("frequency", "trend", "since", "before_per_million", "after_per_million"),
    *fields("documents", "score"),
]
IDIOMS = [
    *_NAMES,
    *fields("citation", "frequency", "documents", "score", "fixedness", "figurativeness"),
    Column("example", lambda c: marked(c.example.text, c.example.marks) if c.example else ""),
]


def entry_rows(entry: Entry) -> Iterator[Construction]:
    return (line for one in (entry, *entry.phrasal) for line in one.constructions)


def for_trends(found: Trends) -> list[Column]:
    def rate(period: int, trend: Trend) -> float:
        return trend.periods[period].per_million

    periods = enumerate(found.periods)
    return [*TRENDS, *(Column(f"per_million_{p.period}", partial(rate, n)) for n, p in periods)]


def for_lines(verb: str) -> list[Column]:
    return [
        Column("before", lambda line: in_context(line)[0].strip()),
        Column("keyword", lambda line: in_context(line)[1]),
        Column("after", lambda line: in_context(line)[2].strip()),
        *fields("source", "document"),
        Column("clause", lambda line: spell(verb, line.slots)),
    ]


def in_context(line: Line) -> tuple[str, str, str]:
    """What stands before the verb, the verb, and what stands after it."""
    text, (start, end) = line.text or "", line.keyword or (0, 0)
    return marked(text, line.marks, 0, start), text[start:end], marked(text, line.marks, end)


def for_documents(found: Sequence[DocumentSummary]) -> list[Column]:
    """There is one for each name in the metadata."""

    def value(name: str, document: DocumentSummary) -> str:
        return document.meta.get(name, "")

    names = sorted({name for document in found for name in document.meta})
    own = fields("id", "file", "date", "sentences", "clauses")
    return [*own, *(Column(f"meta::{name}", partial(value, name)) for name in names)]
