"""VPC lists, by either method and any threshold."""

from collections.abc import Iterator

from verblattice.particles.counting import ParticleCounts
from verblattice.particles.paper import papers_evidence, papers_list
from verblattice.particles.translations import MIN_FREQUENCY
from verblattice.records.batch import Kind
from verblattice.records.candidate import Method
from verblattice.records.published import Vpc, ranked
from verblattice.records.runs import Run
from verblattice.store import log, queries
from verblattice.store.store import Store
from verblattice.store.verb_state import get_state


def vpcs(
    store: Store,
    verb: str | None,
    limit: int | None = None,
    method: Method = "default",
    group_first: bool = False,
    min_frequency: int = MIN_FREQUENCY,
    known: set[str] | None = None,
) -> list[Vpc]:
    """The most frequent first; `limit` is for each verb. `known` is spelt without spaces."""
    by_paper = method == "paper" or group_first
    if by_paper or min_frequency != MIN_FREQUENCY:
        found = list(_recounted(store, verb, limit, by_paper, group_first, min_frequency))
    else:
        found = list(queries.constructions(store, Kind.VPC, verb, limit))
    if known is not None:
        for vpc in found:
            vpc.known = not known.isdisjoint((vpc.verb + vpc.particle, vpc.particle + vpc.verb))
    return sorted(found, key=lambda vpc: -vpc.frequency)


def why_none_known(found: list[Vpc], known: set[str]) -> str | None:
    if not found or any(vpc.known for vpc in found):
        return None
    return (
        f"The list has none of these {len(found):,}. A line should start with a verb and its "
        f"particle, as in {str(found[0])!r}; without its spaces, one of yours is "
        f"{min(known)[:60]!r}."
    )


def _recounted(
    store: Store, verb: str | None, limit: int | None, by_paper: bool, group_first: bool, least: int
) -> Iterator[Vpc]:
    if verb is None:
        keys = [key for key, _ in queries.states(store, Kind.VPC)]
    else:
        keys = [queries.key_of(store, Kind.VPC, verb)]
    for key in keys:
        with store.reading() as cursors:
            state = get_state(cursors, key)
            whole = log.read(cursors, key, state, 0, state.records) if state else Run()
        if by_paper:
            rows = papers_list(papers_evidence(whole), least, group_first)
        else:
            counts = ParticleCounts(least)
            counts.merge(whole)
            rows = counts.rank(store.about.thresholds).unpack()
        yield from (record for _, record in ranked(Kind.VPC, key.verb, rows, limit))
