"""Counts of many verbs' constructions, by groups of documents, straight from their logs."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from verblattice.lattice.digests import Digested, frequent
from verblattice.lattice.tables import Table
from verblattice.lattice.tallying import DOCUMENT, tally
from verblattice.processes import cores
from verblattice.records.batch import Kind
from verblattice.records.document import Listing
from verblattice.records.notation import in_reading_order
from verblattice.records.origins import NO_MARK
from verblattice.records.published import Pvcc
from verblattice.records.rows import Rows
from verblattice.records.runs import Origins, are_counted
from verblattice.store import lists
from verblattice.store.shards import get_totals
from verblattice.store.sweeping import Logs, all_logs, one_log
from verblattice.store.verb_state import VerbKey
from verblattice.views.scope import Scope

T = TypeVar("T")
P = TypeVar("P", bound=Pvcc)

LEFT_OUT = -1
"""The group of a document that is not asked about."""
BATCHES_AHEAD = 24
LEAST_FREQUENCY = 3
"""Of a frame or a whole clause, for it to be counted beside the verb's list."""


class Tallied(NamedTuple):
    """Some verbs' constructions."""

    verbs: list[str]
    constructions: Digested
    tallies: Table
    """For each, a `TALLY` for each group."""

    def record(self, number: int) -> Pvcc:
        (slots,) = self.constructions.only(np.array([number])).unpack()
        verb = self.verbs[self.constructions.verbs[number]]
        frequency = self.tallies["count"][number].sum()
        return Pvcc(verb, in_reading_order(slots), int(frequency))

    def only(self, numbers: Table) -> "Tallied":
        return Tallied(self.verbs, self.constructions.only(numbers), self.tallies[numbers])


class Tallier:
    """A sentence counts once in each period, or side, that holds it."""

    def __init__(self, scope: Scope, listings: list[Listing], periods: Table) -> None:
        """`periods` has each listing's, or `LEFT_OUT`."""
        assert scope.is_whole
        self._scope, self._shards = scope, range(scope.store.about.profile.shard_count)
        # Documents that are not listed, as they were withdrawn, come last.
        self._periods = np.append(periods, LEFT_OUT)
        self._places = {one.document.key(): place for place, one in enumerate(listings)}
        self._of_piece: dict[int, Table] = {}
        sizes = np.array([*(one.clauses for one in listings), 0], float)
        if sizes.sum() != sum(get_totals(scope.cursors, n).clauses for n in self._shards):
            # There are repeats.
            each = self._each(None, lambda logs, of_piece: partial(self._sizes, logs, of_piece))
            sizes = sum(each, np.zeros_like(sizes))
        self._document_sizes, asked = sizes, (self._periods != LEFT_OUT) & (sizes > 0)
        self.sizes = np.bincount(self._periods[asked], sizes[asked], periods.max() + 1)
        self.documents = np.bincount(self._periods[asked], minlength=periods.max() + 1)
        """Each period's clauses, and its documents that have any."""

    def each(self, verb: VerbKey | None, groups: Table, use: Callable[[Tallied], T]) -> Iterator[T]:
        """For the listed constructions, and for frequent frames and whole clauses.

        `groups` has each period's. `use` is called on other threads.
        """

        def prepare(logs: Logs, of_piece: Table) -> Callable[[], T]:
            changes = [lists.changes(self._scope.cursors, key) for key in logs.keys]
            return lambda: use(
                self._tallied(logs, of_piece, groups, partial(_worth_counting, changes))
            )

        return self._each(verb, prepare)

    def by_period(self, wanted: list[P]) -> Iterator[tuple[P, Table]]:
        """Each with its count in each period."""
        for verb in {one.verb for one in wanted}:
            key = VerbKey(self._scope.store.about.profile.shard_of(verb), Kind.PVCC, verb)
            own = [one for one in wanted if one.verb == verb]
            logs = one_log(key, self._scope.log(key))
            given = Digested.of([one.slots for one in own])
            found = self._tallied(
                logs, self._documents(key.shard), np.arange(len(self.sizes)), given
            )
            yield from zip(own, found.tallies["count"], strict=True)

    def _each(
        self, verb: VerbKey | None, prepare: Callable[[Logs, Table], Callable[[], T]]
    ) -> Iterator[T]:
        """This thread reads the store, while others count."""
        every = (logs for n in self._shards for logs in all_logs(self._scope.cursors, n, Kind.PVCC))
        with ThreadPoolExecutor(cores(), "tally") as threads:
            waiting = deque[Future[T]]()
            for logs in [one_log(verb, self._scope.log(verb))] if verb else every:
                waiting.append(threads.submit(prepare(logs, self._documents(logs.keys[0].shard))))
                if len(waiting) > BATCHES_AHEAD:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)

    def _documents(self, shard: int) -> Table:
        """Each piece's place among the listings."""
        if shard not in self._of_piece:
            owners, unlisted = self._scope.owners(shard), len(self._places)
            places = np.array([self._places.get(key, unlisted) for key in owners.keys.tolist()])
            self._of_piece[shard] = places[owners.of_piece]
        return self._of_piece[shard]

    def _counts(self, origins: Origins, of_piece: Table) -> tuple[Table, Table]:
        """Each record's count, which is 0 if it does not count, and its document."""
        documents, rows = of_piece[origins["piece"]], origins.copy()
        periods = self._periods[documents]
        salts = periods.astype(np.uint64) << np.uint64(48)
        rows["mark"] = np.where(rows["mark"] == NO_MARK, rows["mark"], rows["mark"] ^ salts)
        rows["citation"] = documents  # Of equal records, that of the first document counts.
        return np.where(are_counted(rows) & (periods != LEFT_OUT), rows["count"], 0), documents

    def _sizes(self, logs: Logs, of_piece: Table) -> Table:
        counts, documents = self._counts(logs.read()[0].rows(), of_piece)
        return np.bincount(documents, counts, len(self._periods))

    def _tallied(
        self,
        logs: Logs,
        of_piece: Table,
        groups: Table,
        wanted: Digested | Callable[[Digested, Table], Digested],
    ) -> Tallied:
        """`wanted` may be worked out from the clauses and their counts."""
        run, verbs = logs.read()
        counts, owners = self._counts(run.rows(), of_piece)
        clauses = Digested(run.contents, verbs, with_freed=True)
        constructions = wanted if isinstance(wanted, Digested) else wanted(clauses, counts)
        documents = np.empty(len(self._periods), DOCUMENT)
        documents["group"] = np.append(groups, 0)[self._periods]
        documents["weight"] = 1 / np.maximum(self._document_sizes, 1)
        tallies = tally(constructions, clauses, counts, owners, documents, groups.max() + 1)
        return Tallied([key.verb for key in logs.keys], constructions, tallies)


def _worth_counting(lists: list[list[Rows]], clauses: Digested, counts: Table) -> Digested:
    """The walk jumps over frames such as *look at*, and lists no clause that nothing extends."""
    wholes = clauses.only(frequent(clauses.wholes, counts, LEAST_FREQUENCY))
    filled = clauses.only(frequent(clauses.frames, counts, LEAST_FREQUENCY))
    frames = Digested.of(list(map(dict.fromkeys, filled.unpack())), filled.verbs)
    return Digested.distinct([Digested.listed(lists), wholes, frames])
