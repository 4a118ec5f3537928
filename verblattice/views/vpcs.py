"""VPC lists, by either method and any threshold."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from verblattice.clauses.headwords import splits
from verblattice.particles.translations import MIN_FREQUENCY
from verblattice.records.batch import Kind
from verblattice.records.published import Vpc, ranked
from verblattice.records.selection import EVERYTHING, Selection
from verblattice.store import queries
from verblattice.store.store import Store
from verblattice.views.lists import NONE_THERE, why_none
from verblattice.views.verbs import as_meant

if TYPE_CHECKING:
    from verblattice.views.scope import Scope


def vpcs(
    store: Store,
    typed: str | None,
    limit: int | None = None,
    method: str = "default",
    group_first: bool = False,
    min_frequency: int = MIN_FREQUENCY,
    known: set[str] | None = None,
    selection: Selection = EVERYTHING,
) -> tuple[list[Vpc], list[str]]:
    """The most frequent first, and notes. `limit` is for each verb. `known` has no spaces."""
    verb, particle = _split(store, typed) if typed else (None, "")
    notes, limit = list(queries.caveats(store, Kind.VPC, verb)), None if particle else limit
    by_paper = method == "paper" or group_first
    if by_paper or min_frequency != MIN_FREQUENCY or selection:
        found = list(
            _recounted(store, selection, verb, limit, by_paper, group_first, min_frequency)
        )
    else:
        found = list(queries.constructions(store, Kind.VPC, verb, limit))
    if particle and not (found := [vpc for vpc in found if vpc.particle == particle]):
        notes.append(f"The list of {verb!r} does not have the particle {particle!r}.")
    elif selection and not found:
        notes.append(NONE_THERE)
    elif not (found or (verb and notes)):
        notes.append(why_none(store, Kind.VPC, min_frequency))
    if known is not None:
        for vpc in found:
            vpc.known = not known.isdisjoint((vpc.verb + vpc.particle, vpc.particle + vpc.verb))
        notes += filter(None, [_why_none_known(found, known)])
    return sorted(found, key=lambda vpc: -vpc.frequency), notes


def _split(store: Store, typed: str) -> tuple[str, str]:
    """A verb, and its particle or nothing."""
    whole, its_language = as_meant(store, typed) or typed, store.language
    if not queries.state_of(store, queries.key_of(store, Kind.VPC, whole)):
        for verb, particle in splits(whole, its_language):
            if queries.state_of(store, queries.key_of(store, Kind.VPC, verb := verb.lower())):
                return verb, particle.lower()
    return whole, ""


def vpcs_of(scope: "Scope", headword: str) -> list[Vpc]:
    """A plain verb's, or the one that a phrasal verb is."""
    store, found = scope.store, list[Vpc]()
    for verb, particle in [
        (headword, ""),
        *splits(headword, store.language),
    ]:
        if scope.state(key := queries.key_of(store, Kind.VPC, verb)).records:
            listed = ranked(Kind.VPC, verb, scope.rows(key), None)
            found += (vpc for _, vpc in listed if particle in ("", vpc.particle))
    return found


def _why_none_known(found: list[Vpc], known: set[str]) -> str | None:
    if not (found and known) or any(vpc.known for vpc in found):
        return None
    return (
        f"The list has none of these {len(found):,}. A line should start with a verb and its "
        f"particle, as in {str(found[0])!r}; without its spaces, one of yours is "
        f"{min(known)[:60]!r}."
    )


def _recounted(
    store: Store,
    selection: Selection,
    verb: str | None,
    limit: int | None,
    by_paper: bool,
    group_first: bool,
    least: int,
) -> Iterator[Vpc]:
    from verblattice.particles.counting import ParticleCounts
    from verblattice.particles.paper import papers_evidence, papers_list
    from verblattice.views.scope import Scope  # It loads the compiler, which is slow.

    keys = queries.keys(store, Kind.VPC, verb)
    with store.reading() as cursors:
        scope = Scope(store, cursors, selection)
        for key in keys:
            if by_paper:
                rows = papers_list(papers_evidence(scope.log(key)), least, group_first)
            else:
                counts = ParticleCounts(least)
                counts.merge(scope.log(key))
                rows = counts.rank(store.about.thresholds).unpack()
            yield from (record for _, record in ranked(Kind.VPC, key.verb, rows, limit))
