"""The Python interface, for notebooks and scripts."""

import datetime
import signal
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verblattice import languages
from verblattice.consumers.sources import Sources
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.pipeline.counting import Counting
from verblattice.records.batch import Kind
from verblattice.records.candidate import Method, Verdict
from verblattice.records.document import Description, DocumentSummary
from verblattice.records.entry import Entry, Explanation
from verblattice.records.limits import MAX_VERTICES
from verblattice.records.profile import Profile
from verblattice.records.published import Pvcc, VerbList, Vpc
from verblattice.records.selection import Selection, Where
from verblattice.store import queries
from verblattice.store.location import store_path
from verblattice.store.store import Store
from verblattice.views.documents import listed
from verblattice.views.status import Status, status

if TYPE_CHECKING:
    from verblattice.consumers.sinks import Summary
    from verblattice.pipeline.reextracting import Reextraction
    from verblattice.records.decoding import Problem

# LMDB lets a process open a store only once at a time.
_one_at_a_time = threading.RLock()


class Corpus:
    """A store. It is open only during a call, so every answer is current, and nothing is locked."""

    def __init__(self, store: str | Path) -> None:
        self.path = store_path(store)

    def ingest(
        self,
        *files: str | Path,
        language: str | None = None,
        verb: str | None = None,
        encoding: str = "utf-8",
        target: str | Path | None = None,
        links: str | Path | None = None,
        target_language: str | None = None,
        shards: int | None = None,
        free_fillers: str | Iterable[str] | None = None,
        stay: float | None = None,
        jump: float | None = None,
        min_frequency: int | None = None,
        max_length: int | None = None,
        max_vertices: int = MAX_VERTICES,
        count_repeats: bool = False,
        meta: Mapping[str, object] | None = None,
        date: str | datetime.date | None = None,
        replace: str | Path | Iterable[str | Path] = (),
        anyway: bool = False,
        parser: str | None = None,
        columns: str | None = None,
    ) -> "Summary":
        """As `verblattice ingest`. A refused record is a warning; a refused file raises."""
        from verblattice.pipeline.ingest import ingest

        profile = Profile.requested(language, shards, free_fillers, count_repeats)
        counting = Counting(profile, stay, jump, min_frequency, max_length, max_vertices)
        sources = Sources(
            files,
            verb,
            encoding,
            target,
            links,
            target_language,
            Description.requested(date, meta),
            _several(replace),
            anyway,
            columns=columns,
            model=parser,
        )
        with _one_at_a_time:
            summary = ingest(self.path, sources, counting, _warn, _no_progress)
        if summary.signal:  # What had come through the pipe is kept, and now the signal can act.
            signal.raise_signal(summary.signal)
        _raise_failures(summary)
        return summary

    def documents(self, where: Where | None = None) -> list[DocumentSummary]:
        """As `verblattice documents`. `where` is like `{"genre": "news"}`."""
        with self._store() as store:
            found, notes = listed(store, where or {})
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return found

    def remove(
        self,
        *files: str | Path,
        document: str | Iterable[str] = (),
        where: Where | None = None,
        dry_run: bool = False,
        max_vertices: int = MAX_VERTICES,
    ) -> list[DocumentSummary]:
        """As `verblattice remove`. It raises, and removes nothing, if no document is meant."""
        from verblattice.pipeline.amending import remove

        selection = Selection.requested(files, map(str, _several(document)), where)
        with _one_at_a_time:
            removed = remove(self.path, selection, dry_run, max_vertices, _no_progress)
        return [listing.record() for listing in removed]

    def reextract(
        self,
        lemmas: str | Path | None = None,
        *,
        encoding: str = "utf-8",
        max_vertices: int = MAX_VERTICES,
    ) -> "Reextraction":
        """As `verblattice reextract`."""
        from verblattice.formats.lemma_list import corrections
        from verblattice.pipeline.amending import reextract

        table = corrections(lemmas, encoding) if lemmas else None
        with _one_at_a_time:
            return reextract(self.path, table, max_vertices, _no_progress)

    def purge(self, *, max_vertices: int = MAX_VERTICES) -> None:
        """As `verblattice purge`."""
        from verblattice.pipeline.amending import purge

        with _one_at_a_time:
            purge(self.path, max_vertices, _no_progress)

    def status(self) -> Status:
        """As `verblattice status`."""
        with self._store() as store:
            return status(store)

    def verbs(self) -> dict[str, int]:
        """Each verb, and how many clauses it has."""
        with self._store() as store:
            return {key.verb: state.occurrences for key, state in queries.states(store, Kind.PVCC)}

    def pvccs(self, verb: str | None = None, limit: int | None = None) -> list[Pvcc]:
        """One verb's list, or every verb's; `limit` is for each."""
        with self._store(Kind.PVCC, verb) as store:
            return list(queries.constructions(store, Kind.PVCC, verb, limit))

    def vpcs(
        self,
        verb: str | None = None,
        *,
        method: Method = "default",
        group_first: bool = False,
        min_frequency: int = 5,
        known: str | Path | None = None,
        list_encoding: str = "utf-8",
    ) -> list[Vpc]:
        """As `verblattice vpc --all`."""
        from verblattice.formats.word_list import known_vpcs
        from verblattice.views.vpcs import vpcs, why_none_known

        with self._store(Kind.VPC, verb) as store:
            its_language = languages.language(store.about.profile.language)
            listed = known_vpcs(known, its_language, list_encoding) if known else None
            found = vpcs(store, verb, None, method, group_first, min_frequency, listed)
        if listed and (doubt := why_none_known(found, listed)):
            warnings.warn(doubt, stacklevel=2)
        return found

    def entry(self, verb: str) -> Entry:
        """As `verblattice entry`."""
        from verblattice.views.entries import entry

        with self._store() as store:
            return entry(store, verb)

    def explain(self, verb: str, construction: str) -> Explanation:
        """As `verblattice explain`."""
        from verblattice.views.entries import explanation

        with self._store() as store:
            return explanation(store, verb, construction)

    def validate(
        self,
        *files: str | Path,
        method: Method = "default",
        idioms: str | Path | None = None,
        own_idioms: bool = False,
        list_encoding: str = "utf-8",
        parser: str | None = None,
    ) -> list[Verdict]:
        """As `verblattice validate`."""
        from verblattice.consumers.candidates import candidates_in, matcher
        from verblattice.consumers.sinks import Summary
        from verblattice.views.verdicts import Judge

        summary = Summary()
        with self._store() as store:
            judge, sources = Judge(store), Sources(files, model=parser)
            finder = matcher(store, idioms, list_encoding) if idioms or own_idioms else None
            if doubt := judge.caveat():
                warnings.warn(doubt, stacklevel=2)
            found = candidates_in(store.about, sources, finder, _warn, summary)
            verdicts = [verdict for some in found for verdict in judge.verdicts(some, method)]
        _raise_failures(summary)
        return verdicts

    @contextmanager
    def _store(self, kind: Kind | None = None, verb: str | None = None) -> Iterator[Store]:
        """Given a kind of list, it warns if that list may be less than it seems."""
        with _one_at_a_time, Store(self.path) as store:
            for caveat in queries.caveats(store, kind, verb) if kind is not None else ():
                warnings.warn(caveat, stacklevel=4)
            yield store


def subscribe(
    kafka: str | Broker, *verbs: str, follow: bool = True
) -> Iterator[tuple[str, VerbList[Any]]]:
    """As `verblattice subscribe`. Each list comes with its kind, "pvcc" or "vpc"."""
    from verblattice.kafka import subscribing

    broker = Broker(kafka) if isinstance(kafka, str) else kafka
    for kind, update in subscribing.subscribe(broker, verbs, follow):
        yield kind.label, update


def _several(given: str | Path | Iterable[str | Path]) -> list[str | Path]:
    return [given] if isinstance(given, str | Path) else list(given)


def _no_progress(*_: object) -> None:
    pass


def _raise_failures(summary: "Summary") -> None:
    for remark in summary.lacks:
        warnings.warn(remark, stacklevel=3)
    if summary.failures:
        raise VerblatticeError("; ".join(summary.failures))


def _warn(name: str, problem: "Problem") -> None:
    warnings.warn(f"{name}:{problem.place}: {problem.detail}", stacklevel=1)
