"""A verb's new list: what subscribers are told of it, and what is stored."""

from dataclasses import dataclass
from typing import Any, Protocol

from verblattice.records.element_counts import ElementChanges
from verblattice.records.published import TOP, VerbList, ranked
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import are_counted
from verblattice.store import lists, log, snapshots
from verblattice.store.snapshots import Counts, Loaded, element_changes
from verblattice.store.tables import Cursors
from verblattice.store.verb_state import Edition, VerbKey, VerbState, put_state


class Ranking(Protocol):
    def rows(self, top: int | None = None) -> Rows: ...
    @property
    def size(self) -> int: ...
    @property
    def listed(self) -> int: ...
    @property
    def occurrences(self) -> int: ...


@dataclass(slots=True)
class Update:
    """What subscribers must be told of one verb."""

    key: VerbKey
    edition: Edition
    message: VerbList[Any]
    changes: list[Row]


@dataclass(slots=True)
class Outcome:
    key: VerbKey
    state: VerbState
    since: Edition | None
    """What readers hold."""
    edition: Edition
    ranking: Ranking
    changes: Rows
    gain: int
    element_changes: ElementChanges | None
    """Once it is saved, what the element index lacks."""
    loaded: Loaded[Counts] | None = None
    """Unless the counts are not worth keeping."""

    def update(self) -> Update:
        (_, kind, verb), changes = self.key, self.changes.unpack()
        known = self.loaded.top if self.loaded else None
        best = ranked(kind, verb, self.ranking.rows(TOP).unpack() if known is None else known, TOP)
        if self.loaded:
            self.loaded.top = [row for row, _ in best]
        top = [record for _, record in best]
        message = VerbList(verb, self.edition.revision, self.ranking.listed, top)
        return Update(self.key, self.edition, message, changes)

    def save(self, cursors: Cursors) -> int:
        """Returns about how many bytes it wrote, which LMDB holds in memory until the commit."""
        key, state, ranking = self.key, self.state, self.ranking
        state.listed, state.size, state.suspended_at = ranking.listed, ranking.size, 0
        state.occurrences = ranking.occurrences
        follows = self.since == state.ranked
        if self.element_changes and not follows:
            indexed = state.ranked.revision if state.ranked else 0
            self.element_changes = element_changes(cursors, key, state, indexed, state.records)
        if follows and not lists.is_due_for_rewrite(state, self.changes):
            lists.append(cursors, key, state, rows := self.changes)
        else:
            lists.rewrite(cursors, key, state, rows := ranking.rows())
        if self.changes.count or not follows:
            state.changed = self.edition if self.changes.count else self.since
        state.ranked = self.edition
        written = snapshots.save(cursors, key, state, self.loaded) if self.loaded else 0
        put_state(cursors, key, state)
        return written + len(rows.packed)


@dataclass(slots=True)
class Suspension:
    """Of a verb that has outgrown its limit."""

    key: VerbKey
    state: VerbState

    def save(self, cursors: Cursors) -> int:
        origins = log.read(cursors, self.key, self.state, 0, self.state.records).rows()
        self.state.occurrences = int(origins["count"][are_counted(origins)].sum())
        put_state(cursors, self.key, self.state)
        return 0
