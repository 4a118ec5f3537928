"""The corpus as a whole, against which one verb's figures are weighed."""

from collections.abc import Iterator

from verblattice.entries.choosing import Background
from verblattice.lattice.concordance import Concordance
from verblattice.lattice.lattice import Clauses
from verblattice.records.runs import Run, are_counted
from verblattice.store import log
from verblattice.store.shards import get_totals
from verblattice.store.store import Store

SAMPLE = 400_000
"""Past so many clause records, corpus-wide figures are estimated from the latest."""
RENEWAL = 1.05

_kept: dict[tuple[str, int, int], Background] = {}


def background(store: Store) -> Background:
    """A large corpus's is kept between entries, until it grows by 5% or loses anything."""
    shards = range(store.about.profile.shard_count)
    with store.reading() as cursors:
        totals = [get_totals(cursors, shard) for shard in shards]
        total, sample = sum(one.clauses for one in totals), Clauses.empty()
        changes = sum(
            one.withdrawn_pieces + (one.chunks if total <= SAMPLE else 0) for one in totals
        )
        kept = _kept.get(name := (store.about.identity, store.about.purges, changes))
        if kept and kept.total <= total <= kept.total * (RENEWAL if total > SAMPLE else 1):
            return kept
        for shard, its in zip(shards, totals, strict=True):
            wanted = SAMPLE * its.clauses // total if total > SAMPLE else None
            sample.merge(_counted(log.latest_clauses(cursors, shard), wanted))
    _kept.clear()
    _kept[name] = Background(Concordance(sample), total)
    return _kept[name]


def _counted(chunks: Iterator[Run], wanted: int | None) -> Run:
    """The records that count: all, or about so many. Withdrawals are among the newer chunks."""
    read, size, next_look = list[Run](), 0, wanted
    for chunk in chunks:
        read.append(chunk)
        size += chunk.size
        if next_look is not None and size >= next_look:
            if are_counted(Run.joined(read).rows()).sum() >= 0.9 * (wanted or 0):
                break
            next_look = 2 * size
    run = Run.joined(read)
    return run if (counted := are_counted(run.rows())).all() else run.only(counted)
