"""The whole corpus, or a part of it, which answers as a store of just those documents would."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from verblattice.entries.uses import Owners, Uses
from verblattice.errors import VerblatticeError
from verblattice.lattice.concordance import Concordance
from verblattice.lattice.digests import Digested
from verblattice.lattice.lattice import Clauses
from verblattice.lattice.tables import Table
from verblattice.pipeline.job import counts_type
from verblattice.records.batch import Kind
from verblattice.records.document import Listing
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import Run, are_counted
from verblattice.records.selection import EVERYTHING, Selection
from verblattice.store import documents, lists, log, pieces, queries, shard_leases, snapshots
from verblattice.store.shards import get_totals
from verblattice.store.snapshots import Counts, Loaded
from verblattice.store.store import Store
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import Edition, VerbKey, VerbState, get_state, occurrences
from verblattice.views.background import Index

C = TypeVar("C", bound=Counts)

KEPT_VERBS, KEPT_BYTES = 30, 100 * 2**20
"""Of the latest verbs' clauses, besides the very latest, for the next page or the next question."""


@dataclass
class _Kept:
    loaded: Loaded[Clauses]
    uses: Uses
    listed: tuple[Edition | None, Table] | None = None


_kept: OrderedDict[object, _Kept] = OrderedDict()


class Scope:
    """It is good while its transaction lasts."""

    def __init__(self, store: Store, cursors: Cursors, selection: Selection) -> None:
        """It raises if no document is selected."""
        self.store, self.cursors, self.is_whole = store, cursors, not selection
        self._wanted, self._scale = frozenset[bytes](), 1.0
        self._masks: dict[int, Table] = {}
        if selection:
            selected, every = self.listings(selection), self.listings(EVERYTHING)
            self._wanted = frozenset(one.document.key() for one in selected)
            self._scale = sum(one.clauses for one in selected) / (
                sum(one.clauses for one in every) or 1
            )

    def listings(self, selection: Selection) -> list[Listing]:
        """Of the whole corpus, in the order of their ids. It raises if none is selected."""
        if not (selected := selection.among(self._listings)):
            words_shard = self.store.about.profile.words_shard
            doubt = shard_leases.doubt(self.store, self.cursors, [words_shard])
            raise VerblatticeError(
                " ".join(filter(None, (selection.why_none(self._listings), doubt)))
            )
        return selected

    def index(self) -> Index:
        """A part's rates are taken to be the whole's."""
        return Index(self.cursors, self.store.about.profile.shard_count, self._scale)

    def state(self, key: VerbKey) -> VerbState:
        return get_state(self.cursors, key) or VerbState()

    def log(self, key: VerbKey) -> Run:
        state = self.state(key)
        whole = log.read(self.cursors, key, state, 0, state.records)
        return whole if self.is_whole else whole.within(self._mask(key.shard))

    def occurrences(self, key: VerbKey) -> int:
        if self.is_whole:
            return self.state(key).occurrences
        origins = self.log(key).rows()
        return int(origins["count"][are_counted(origins)].sum())

    def sizes(self, verbs: list[str]) -> list[int]:
        """Each one's clauses."""
        if not self.is_whole:
            sizes = {
                v: self.occurrences(queries.key_of(self.store, Kind.PVCC, v)) for v in set(verbs)
            }
        else:
            sizes = {}
            for shard in range(self.store.about.profile.shard_count):
                sizes |= occurrences(self.cursors, shard, Kind.PVCC)
        return [sizes.get(verb, 0) for verb in verbs]

    def listed(self, key: VerbKey) -> Table:
        """The digests of the verb's pVCCs."""
        kept = self._keep(key)
        edition = (
            self.state(key).changed if self.is_whole else Edition(0, self.store.about.thresholds)
        )
        if not kept.listed or kept.listed[0] != edition:
            changes = lists.changes(self.cursors, key) if self.is_whole else [self._ranked(key)]
            kept.listed = edition, Digested.listed([changes]).wholes
        return kept.listed[1]

    def counts(self, kind: type[C], key: VerbKey) -> C:
        """They are not ranked."""
        if self.is_whole:
            return snapshots.current(kind, self.cursors, key, self.state(key))
        counts = kind.empty(int(np.count_nonzero((run := self.log(key)).rows()["count"])))
        counts.merge(run)
        return counts

    def rows(self, key: VerbKey) -> list[Row]:
        """The verb's list."""
        return lists.read(self.cursors, key) if self.is_whole else self._ranked(key).unpack()

    def _ranked(self, key: VerbKey) -> Rows:
        """A suspended verb has no list in a part."""
        if self.state(key).suspended_at:
            return Rows.of(())
        return self.counts(counts_type(key.kind), key).rank(self.store.about.thresholds)

    def concordance(self, key: VerbKey) -> Concordance:
        return Concordance(self.counts(Clauses, key))

    def uses(self, key: VerbKey) -> Uses:
        return self._keep(key).uses

    def _keep(self, key: VerbKey) -> _Kept:
        state = self.state(key)
        kept = _kept.pop(name := (self.store.lineage(), key, self._wanted), None)
        if not kept or kept.loaded.edition != Edition(state.records):
            if self.is_whole:
                loaded, tail = snapshots.start_for(
                    Clauses, self.cursors, key, state, state.records, kept.loaded if kept else None
                )
                loaded.counts.merge(tail)
            else:
                loaded = Loaded(self.counts(Clauses, key), None)
            loaded.edition = Edition(state.records)
            owners = partial(pieces.owners, self.cursors, key.shard)
            kept = _Kept(loaded, Uses(key.verb, Concordance(loaded.counts), owners))
        while (
            len(_kept) > KEPT_VERBS
            or sum(one.loaded.counts.nbytes for one in _kept.values()) > KEPT_BYTES
        ):
            _kept.popitem(last=False)
        _kept[name] = kept
        return kept

    def document_id(self, key: bytes) -> str | None:
        listing = documents.get(self.cursors, key)
        return listing.document.id if listing else None

    def owners(self, shard: int) -> Owners:
        """Of all of the shard's pieces."""
        numbers = range(get_totals(self.cursors, shard).pieces + 1)
        return Owners(pieces.owners(self.cursors, shard, numbers))

    @cached_property
    def _listings(self) -> list[Listing]:
        return documents.listings(self.cursors)

    def _mask(self, shard: int) -> Table:
        if shard not in self._masks:
            owners = self.owners(shard)
            self._masks[shard] = np.array([key in self._wanted for key in owners.keys.tolist()])[
                owners.of_piece
            ]
        return self._masks[shard]
