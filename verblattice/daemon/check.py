"""A recount of every verb from its log, against what the store has derived."""

from collections.abc import Iterator

from verblattice.consumers.files import Progress
from verblattice.daemon.job import load
from verblattice.records.batch import COUNT_FIELD, Kind
from verblattice.records.limits import TooLargeError
from verblattice.store import lists, log, queries
from verblattice.store.heads import Head, VerbKey, get_head
from verblattice.store.store import Store


def faults(store: Store, progress: Progress) -> Iterator[str]:
    keys = [key for kind in Kind for key, _ in queries.heads(store, kind)]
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
        head = get_head(cursors, key) or Head()
        whole = log.read(cursors, key, head, 0, head.records)
        stored = lists.read(cursors, key)
        ranked = head.ranked.revision if head.ranked else 0
        starts = {"its log": load(cursors, key, head, -1)}
        if head.snapshot:
            starts["its stored lattice"] = load(cursors, key, head, ranked)
        tails = {
            name: log.read(
                cursors, key, head, start.edition.revision if start.edition else 0, ranked
            )
            for name, start in starts.items()
        }
    counts = [record[COUNT_FIELD] for _, record in log.records(whole)]
    if (len(counts), sum(counts)) != (head.records, head.occurrences):
        return f"its log has {len(counts):,} records for {sum(counts):,} uses, unlike its totals"
    if not head.ranked:
        return None
    for name, start in starts.items():
        start.state.merge(tails[name], 2 * head.size + 1)
        start.state.rank(head.ranked.thresholds)
        rows = start.state.rows().unpack()
        if {row.key: row for row in rows} != {row.key: row for row in stored} or len(
            rows
        ) != head.listed:
            return f"its list is not the one that {name} gives"
    return None
