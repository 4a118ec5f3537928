"""An always-current inventory of verb constructions, from a stream of parsed text."""

from verblattice.api import Corpus, subscribe
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.records.candidate import Verdict
from verblattice.records.entry import Entry, Explanation
from verblattice.records.published import Pvcc, VerbList, Vpc

__all__ = [
    "Broker",
    "Corpus",
    "Entry",
    "Explanation",
    "Pvcc",
    "VerbList",
    "VerblatticeError",
    "Verdict",
    "Vpc",
    "subscribe",
]
