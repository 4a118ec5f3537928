"""A recount of every verb from its log, against what the store has derived."""

from collections.abc import Iterator

from verblattice.consumers.files import Progress
from verblattice.pipeline.job import load
from verblattice.records.batch import COUNT_FIELD, Kind
from verblattice.records.limits import TooLargeError
from verblattice.store import lists, log, queries
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey, VerbState, get_state


def faults(store: Store, progress: Progress) -> Iterator[str]:
    keys = [key for kind in Kind for key, _ in queries.states(store, kind)]
    for done, key in enumerate(keys, 1):
        try:
            fault = _fault(store, key)
        except (TooLargeError, ValueError, TypeError, IndexError) as error:
            fault = f"its data cannot be read ({error})"
        if fault:
            yield f"{key.kind.label} {key.verb}: {fault}"
        progress("Recounting", done, len(keys))


def _fault(store: Store, key: VerbKey) -> str | None:
    with store.reading() as cursors:
        state = get_state(cursors, key) or VerbState()
        whole = log.read(cursors, key, state, 0, state.records)
        stored = lists.read(cursors, key)
        ranked = state.ranked.revision if state.ranked else 0
        starts = {"its log": load(cursors, key, state, -1)}
        if state.snapshot:
            starts["its stored lattice"] = load(cursors, key, state, ranked)
        tails = {
            name: log.read(
                cursors, key, state, start.edition.revision if start.edition else 0, ranked
            )
            for name, start in starts.items()
        }
    counts = [record[COUNT_FIELD] for _, record in log.records(whole)]
    if (len(counts), sum(counts)) != (state.records, state.occurrences):
        return f"its log has {len(counts):,} records for {sum(counts):,} uses, unlike its totals"
    if not state.ranked:
        return None
    for name, start in starts.items():
        start.counts.merge(tails[name], 2 * state.size + 1)
        start.counts.rank(state.ranked.thresholds)
        rows = start.counts.rows().unpack()
        if {row.key: row for row in rows} != {row.key: row for row in stored} or len(
            rows
        ) != state.listed:
            return f"its list is not the one that {name} gives"
    return None
