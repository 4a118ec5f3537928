"""An always-current inventory of verb constructions, from a stream of parsed text."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verblattice.api import Corpus, subscribe, validate
    from verblattice.errors import VerblatticeError
    from verblattice.kafka.broker import Broker
    from verblattice.records.candidate import Verdict
    from verblattice.records.document import DocumentSummary
    from verblattice.records.entry import Entry, Explanation
    from verblattice.records.findings import Contrast, Idiom, Line, Match, Trend
    from verblattice.records.published import Pvcc, Translated, VerbList, Vpc

__all__ = [
    "Broker",
    "Contrast",
    "Corpus",
    "DocumentSummary",
    "Entry",
    "Explanation",
    "Idiom",
    "Line",
    "Match",
    "Pvcc",
    "Translated",
    "Trend",
    "VerbList",
    "VerblatticeError",
    "Verdict",
    "Vpc",
    "subscribe",
    "validate",
]


def __getattr__(name: str) -> object:
    """The Python interface loads on first use, since commands and helpers need none of it."""
    if name not in __all__:
        raise AttributeError(f"module 'verblattice' has no attribute {name!r}")
    import verblattice.api

    return getattr(verblattice.api, name)


def __dir__() -> list[str]:
    return __all__
