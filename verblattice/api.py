"""The Python interface, for notebooks and scripts."""

import datetime
import signal
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, Unpack, get_args

from verblattice.consumers.sources import Sources
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.pipeline.counting import Counting
from verblattice.records.batch import Kind
from verblattice.records.candidate import Method, Verdict
from verblattice.records.document import Description, DocumentSummary
from verblattice.records.entry import Entry, Explanation
from verblattice.records.findings import Contrast, Idiom, Line, Match, Period, Trend
from verblattice.records.limits import MAX_VERTICES
from verblattice.records.profile import Profile
from verblattice.records.published import TOP, Pvcc, Translated, VerbList, Vpc
from verblattice.records.selection import Selection, Where
from verblattice.store import queries
from verblattice.store.location import store_path
from verblattice.store.store import Store
from verblattice.views.documents import listed
from verblattice.views.exporting import Format, Output, chosen, export
from verblattice.views.status import Status, status

if TYPE_CHECKING:
    from verblattice.consumers.sinks import Summary
    from verblattice.pipeline.reextracting import Reextraction
    from verblattice.records.decoding import Problem

T = TypeVar("T")

# LMDB lets a process open a store only once at a time.
_one_at_a_time = threading.RLock()


class Part(TypedDict, total=False):
    """The keywords that choose a sub-corpus."""

    where: Where | None
    since: str | int | datetime.date | None
    until: str | int | datetime.date | None


class Validation(TypedDict, total=False):
    """The options of `verblattice validate`."""

    method: Method
    language: str | None
    encoder: str | Path | None
    idioms: str | Path | None
    own_idioms: bool
    list_encoding: str
    parser: str | None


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
            found = listed(store, Selection(where=where or {}))
        return _noted(found.documents, found.notes)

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

    def pvccs(
        self, verb: str | None = None, limit: int | None = None, **part: Unpack[Part]
    ) -> list[Pvcc]:
        """One verb's list, or every verb's; `limit` is for each."""
        from verblattice.views.lists import pvccs

        _check_counts(limit)
        with self._store() as store:
            found, notes = pvccs(store, verb, limit, Selection.part(**part))
            return _noted(list(found), notes)

    def vpcs(
        self,
        verb: str | None = None,
        *,
        method: Literal["default", "paper"] = "default",
        group_first: bool = False,
        min_frequency: int = 5,
        known: str | Path | None = None,
        list_encoding: str = "utf-8",
        **part: Unpack[Part],
    ) -> list[Vpc]:
        """As `verblattice vpc --all`."""
        from verblattice.formats.word_list import known_vpcs
        from verblattice.views.vpcs import vpcs

        _check_choice("method", method, ("default", "paper"))
        with self._store() as store:
            its_language, selection = store.language, Selection.part(**part)
            listed = known_vpcs(known, its_language, list_encoding) if known else None
            return _noted(
                *vpcs(store, verb, None, method, group_first, min_frequency, listed, selection)
            )

    def entry(self, verb: str, **part: Unpack[Part]) -> Entry:
        """As `verblattice entry`."""
        from verblattice.views.entries import entry

        with self._store() as store:
            return entry(store, verb, Selection.part(**part))

    def lines(
        self,
        verb: str,
        construction: str = "",
        *,
        without: str | Iterable[str] = (),
        sort: str | None = None,
        offset: int = 0,
        limit: int | None = None,
        **part: Unpack[Part],
    ) -> list[Line]:
        """As `verblattice lines --all`."""
        from verblattice.views.lines import lines

        _check_counts(offset, limit)
        lacked, selection = list(map(str, _several(without))), Selection.part(**part)
        with self._store() as store:
            page = lines(store, verb, construction, selection, lacked, sort, offset, limit)
            return _noted(list(page.lines), page.notes)

    def find(self, what: str, limit: int | None = None, **part: Unpack[Part]) -> list[Match]:
        """As `verblattice find --all`."""
        from verblattice.views.finding import find

        _check_counts(limit)
        with self._store() as store:
            found = find(store, what, Selection.part(**part), limit)
        return _noted(found.matches, found.notes)

    def compare(
        self,
        verb: str | None = None,
        *,
        against: Where | None = None,
        limit: int | None = TOP,
        **part: Unpack[Part],
    ) -> list[Contrast]:
        """As `verblattice compare`. `limit` is for each side."""
        from verblattice.views.comparing import compare

        _check_counts(limit)
        with self._store() as store:
            found = compare(store, verb, Selection.part(**part), Selection.part(against), limit)
        return _noted(found.contrasts, found.notes)

    def trends(
        self,
        verb: str | None = None,
        *,
        by: Period | None = None,
        limit: int | None = TOP,
        **part: Unpack[Part],
    ) -> list[Trend]:
        """As `verblattice trends`."""
        from verblattice.views.trends import trends

        _check_counts(limit)
        with self._store() as store:
            found = trends(store, verb, by, Selection.part(**part), limit)
        return _noted(found.trends, found.notes)

    def translate(
        self,
        verb: str,
        construction: str | None = None,
        *,
        source: str | None = None,
        **part: Unpack[Part],
    ) -> list[Translated]:
        """As `verblattice translate --all`. `source` is its `--from`."""
        from verblattice.views.translating import translate

        with self._store() as store:
            found = translate(store, verb, construction, source, Selection.part(**part), None)
        return _noted(found.constructions, found.notes)

    def export(
        self,
        file: str | Path,
        *,
        format: Format | None = None,
        output: Output | None = None,
        kind: str | None = None,
        **part: Unpack[Part],
    ) -> None:
        """As `verblattice export`."""
        _check_choice("format", format, (None, *get_args(Format)))
        _check_choice("output", output, (None, *get_args(Output)))
        _check_choice("kind", kind, (None, *(one.label for one in Kind)))
        with self._store() as store:
            found = export(store, *chosen(str(file), format, output), kind, Selection.part(**part))
            with Path(file).open("wb") as out:
                out.writelines(_noted(*found))

    def explain(self, verb: str, construction: str, **part: Unpack[Part]) -> Explanation:
        """As `verblattice explain`."""
        from verblattice.views.entries import explanation

        with self._store() as store:
            return explanation(store, verb, construction, Selection.part(**part))

    def validate(self, *files: str | Path, **options: Unpack[Validation]) -> list[Verdict]:
        """As `verblattice validate`."""
        with self._store() as store:
            return _validate(store, files, **options)

    def idioms(
        self, limit: int | None = 50, *, encoder: str | Path | None = None, **part: Unpack[Part]
    ) -> list[Idiom]:
        """As `verblattice idioms`."""
        from verblattice.formats import idiom_models
        from verblattice.views.idioms import idioms

        _check_counts(limit)
        with self._store() as store:
            load = partial(
                idiom_models.load, store.about.profile.language, Path(encoder) if encoder else None
            )
            found = idioms(store, load, Selection.part(**part), limit)
        return _noted(found.idioms, found.notes)

    @contextmanager
    def _store(self) -> Iterator[Store]:
        with _one_at_a_time, Store(self.path) as store:
            yield store


def validate(*files: str | Path, **options: Unpack[Validation]) -> list[Verdict]:
    """As `verblattice validate` with no store."""
    return _validate(None, files, **options)


def _validate(
    store: Store | None,
    files: Sequence[str | Path],
    method: Method = "default",
    language: str | None = None,
    encoder: str | Path | None = None,
    idioms: str | Path | None = None,
    own_idioms: bool = False,
    list_encoding: str = "utf-8",
    parser: str | None = None,
) -> list[Verdict]:
    from verblattice.consumers.candidates import about_of, candidates_in, matcher
    from verblattice.consumers.sinks import Summary
    from verblattice.formats import idiom_models
    from verblattice.views.verdicts import Judge

    _check_choice("method", method, get_args(Method))
    code = (about := about_of(store, language)).profile.language
    judge = Judge(
        store, partial(idiom_models.load, code, Path(encoder) if encoder else None), method
    )
    finder = matcher(store, code, idioms, list_encoding) if idioms or own_idioms else None
    summary = _noted(Summary(), judge.notes())
    found = candidates_in(about, Sources(files, model=parser), finder, _warn, summary)
    verdicts = [verdict for some in found for verdict in judge.verdicts(some)]
    _raise_failures(summary)
    return verdicts


def subscribe(
    kafka: str | Broker, *verbs: str, follow: bool = True, kinds: Iterable[str] = ()
) -> Iterator[tuple[str, VerbList[Any]]]:
    """As `verblattice subscribe`. Each list comes with its kind: pvcc, vpc or translation."""
    from verblattice.kafka import subscribing

    broker = Broker(kafka) if isinstance(kafka, str) else kafka
    for kind, update in subscribing.subscribe(
        broker, verbs, follow, list(map(str, _several(kinds)))
    ):
        yield kind.label, update


def _check_choice(name: str, given: str | None, choices: Sequence[str | None]) -> None:
    if given not in choices:
        named = ", ".join(filter(None, choices))
        raise VerblatticeError(f"{name} is one of {named}, and not {given!r}")


def _check_counts(*counts: int | None) -> None:
    """A slice would count a negative one from the end."""
    if any(count and count < 0 for count in counts):
        raise VerblatticeError("a limit or an offset cannot be negative")


def _noted(found: T, notes: list[str]) -> T:
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return found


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
