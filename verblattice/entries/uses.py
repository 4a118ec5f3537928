"""A verb's clauses, each with its document and its sentence."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verblattice.lattice.concordance import Concordance
from verblattice.lattice.tables import Table
from verblattice.records.batch import Example, Highlight
from verblattice.records.document import DOCUMENT_KEY
from verblattice.records.origins import NO_EXAMPLE, SMALL_DIGEST

FEW_DOCUMENTS = 5
"""Fewer are whole corpora rather than topics."""

_NO_TEXT = Example(None, None)


class Use(NamedTuple):
    number: int
    """In the concordance."""
    text: str
    source: str | None
    document: bytes
    """Its key."""
    clause: Highlight | None
    """None for a ready-made clause."""


class Owners:
    """The documents of some pieces, numbered in the order of their keys."""

    def __init__(self, keys: bytes) -> None:
        self.keys, self.of_piece = np.unique(
            np.frombuffer(keys, f"V{DOCUMENT_KEY}"), return_inverse=True
        )
        words = self.keys.view(np.uint32).reshape(-1, DOCUMENT_KEY // 4)
        self.digests = (words[:, 0] ^ words[:, -1]).astype(np.int64) & SMALL_DIGEST

    def key(self, number: int) -> bytes:
        return bytes(self.keys[number])


class Uses:
    """Nothing here depends on the order in which documents came."""

    def __init__(
        self, verb: str, clauses: Concordance, owners: Callable[[list[int]], bytes]
    ) -> None:
        """`owners` gives the keys of some pieces' documents."""
        self.verb, self.clauses = verb, clauses
        (twins, twin_pieces), pieces = clauses.twins(), clauses.clauses["piece"]
        is_met = np.zeros(max(pieces.max(initial=0), twin_pieces.max(initial=0)) + 1, np.bool_)
        is_met[pieces] = is_met[twin_pieces] = True
        self._owners = Owners(owners(np.flatnonzero(is_met).tolist()))
        of_piece = np.zeros(len(is_met), np.int32)
        of_piece[is_met] = self._owners.of_piece
        self._documents = of_piece[pieces]
        # A sentence that several documents hold counts for one of them.
        np.minimum.at(self._documents, twins, of_piece[twin_pieces])
        self._shuffle = clauses.clauses["citation"] ^ self._owners.digests[self._documents]

    def documents(self, holders: Table) -> int:
        if len(self._owners.keys) == 1:
            return min(len(holders), 1)
        is_met = np.zeros(len(self._owners.keys), np.bool_)
        is_met[self._documents[holders]] = True
        return int(np.count_nonzero(is_met))

    def spread(self, holders: Table) -> float:
        """From 0, for uses in one document, to 1, for as many as chance would give the verb's."""
        shares, numbers = self._document_shares
        expected = float(numbers @ (1 - (1 - shares) ** len(holders)))
        is_telling = expected > 1.5 and len(self._owners.keys) >= FEW_DOCUMENTS
        return min((self.documents(holders) - 1) / (expected - 1), 1) if is_telling else 1

    def first(self, holders: Table, limit: int, ranks: Table | None = None) -> Table:
        """By their ranks, and then in a fixed order that is as good as random."""
        keys = self._shuffle[holders] if ranks is None else ranks << 31 | self._shuffle[holders]
        if len(keys) > limit:
            early = np.flatnonzero(keys <= np.partition(keys, limit)[limit])
            holders, keys = holders[early], keys[early]
        return np.asarray(holders[keys.argsort(kind="stable")[:limit]])

    def cited(self, holders: Table) -> Table:
        """Those that have an example."""
        return holders if self._all_are_cited else holders[self._is_cited[holders]]

    def read(self, numbers: Table, example: Callable[[int], Example]) -> list[Use]:
        found, examples = [], self.clauses.clauses["example"][numbers].tolist()
        keys = self._owners.keys[self._documents[numbers]].tolist()
        for number, its_example, key in zip(numbers.tolist(), examples, keys, strict=True):
            shown = _NO_TEXT if its_example == NO_EXAMPLE else example(its_example)
            own = [clause for clause in shown.highlights if clause.verb == self.verb]
            clause = self._among(own, number) if len(own) > 1 else own[0] if own else None
            found.append(Use(number, shown.text or "", shown.source, key, clause))
        return found

    def _among(self, rivals: list[Highlight], number: int) -> Highlight | None:
        """A sentence's clauses lie in a row, in their order."""
        examples, slots = self.clauses.clauses["example"], self.clauses.clause(number)
        alike = [clause for clause in rivals if clause.slots == slots]
        first = number
        while len(alike) > 1 and first and examples[first - 1] == examples[number]:
            first -= 1
        earlier = sum(self.clauses.clause(other) == slots for other in range(first, number))
        return alike[earlier % len(alike)] if alike else None

    @cached_property
    def _is_cited(self) -> Table:
        return np.asarray(self.clauses.clauses["example"] != NO_EXAMPLE)

    @cached_property
    def _all_are_cited(self) -> bool:
        return bool(self._is_cited.all())

    @cached_property
    def _document_shares(self) -> tuple[Table, Table]:
        """Each share of the verb's clauses that a document has, and how many have it."""
        sizes, numbers = np.unique(np.bincount(self._documents), return_counts=True)
        return sizes / len(self._documents), numbers
