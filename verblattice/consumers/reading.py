"""Carrying out the plan for one file: its new records, and how far it got, commit by commit."""

from collections import Counter
from collections.abc import Iterator

import msgspec
import numpy as np

from verblattice.consumers.barren import Barrenness
from verblattice.consumers.converting import Conversion, Converted, converted, size_of
from verblattice.consumers.planning import Plan
from verblattice.consumers.repeats import Digests, Placer, Places, prints_note, read_prints
from verblattice.consumers.sinks import Report, Sink, Summary
from verblattice.consumers.versions import Versions
from verblattice.errors import StoreError, VerblatticeError
from verblattice.formats.text import Block, TruncatedError
from verblattice.processes import Pool
from verblattice.records.document import Withdrawal
from verblattice.records.file_progress import Book, Note
from verblattice.records.intake import Tally

Result = tuple[list[Block], Converted]

_NO_DIGESTS = np.empty(0, np.uint32)


class ForeignTextError(VerblatticeError):
    """A whole text is refused for its language."""


def refuse_if_foreign(first: Converted) -> None:
    if first.foreign:
        raise ForeignTextError(
            f"{first.foreign}. Give it a store of its own or, if that is a mistake, add --anyway"
        )


def results_of(plan: Plan, sink: Sink, pool: Pool | None = None) -> Iterator[Result]:
    language, refuses_foreign = sink.profile.language, not plan.progress.anyway
    conversion = Conversion(
        plan.file_format, sink.converter(), plan.generation, language, refuses_foreign, True
    )
    return converted(conversion, plan.unread, pool)


class Reading:
    def __init__(
        self, sink: Sink, versions: Versions, plan: Plan, report: Report, summary: Summary
    ) -> None:
        self._sink, self._versions, self._plan = sink, versions, plan
        self._report, self._summary = report, summary
        self._file, self._is_from_start = plan.progress, not plan.progress.records
        self._refusals = versions.refusals(self._file.path)
        self._noted_refusals = self._refusals.as_note()
        self._refusals.whole = None
        self._placer: Placer | None = None
        self._prints: list[Note] = []
        self._uncommitted, self._barrenness = 0, Barrenness()
        self._tally, self._repeated = Tally(), Counter[str]()

    def steps(self, results: Iterator[Result]) -> Iterator[None]:
        """Those are the plan's, from `results_of`."""
        plan, file = self._plan, self._file
        try:
            for number, ((task, done), ahead) in enumerate(_with_next(results)):
                if not number:
                    self._begin(task, done)
                self._add(task, done, ahead)
                if self._uncommitted * plan.file_format.cost >= self._sink.commit_size:
                    self._commit()
                yield
        except (StoreError, ForeignTextError):
            raise
        except VerblatticeError as error:
            self._commit()  # What came before the damage is good.
            fault = f"{error}. The {file.records:,} records before that are counted"
            if isinstance(error, TruncatedError):
                raise TruncatedError(
                    f"{fault}, and the rest will be once the file is whole"
                ) from None
            raise VerblatticeError(fault) from None
        else:
            self._commit(is_last=True)
            if self._is_nothing_new():
                self._summary.repeats.append(plan.name)
        finally:
            self._conclude()

    def _begin(self, task: list[Block], first: Converted) -> None:
        if self._is_from_start:
            refuse_if_foreign(first)
        self._refusals.forget_from(1 if self._is_from_start else task[0].first_line + 1)

    def _add(self, task: list[Block], done: Converted, ahead: Digests) -> None:
        file, digests = self._file, np.asarray(done.prints, np.uint32)
        places = self._places(done, digests, ahead)
        self._sink.add(done.output, places, done.tally)
        self._tally.add(done.tally)
        self._barrenness.add(done.barrenness)
        self._refusals.note(done.problems)
        for problem in done.problems:
            self._report(self._plan.name, problem)
        for block in task:
            self._plan.digest.update(block.text)
        if len(digests):
            self._prints.append(prints_note(file, digests, places))
            file.records += len(digests)
        # A refused last record stays unread, as it may only be unfinished.
        if task[-1].closed or len(digests) or done.tally.taken.total():
            self._uncommitted += size_of(task)
            file.read = self._plan.digest.checkpoint()

    def _places(self, done: Converted, digests: Digests, ahead: Digests) -> Places | None:
        """Sentences need none, as they are known by their words."""
        topic = next((name for name in ("clauses", "alignments") if done.tally.taken[name]), None)
        if not topic:
            return None
        file = self._file
        if not self._placer:
            index = None if file.anyway else self._versions.index()
            earlier = (
                read_prints(self._versions.archive, file).digests if file.records else _NO_DIGESTS
            )
            self._placer, file.has_places = Placer(file, index, earlier), True
        places, repeated = self._placer.places(digests, ahead)
        for other, records in repeated.items() if done.is_ready_made else ():
            is_replaced = other.name == file.name or other.path in self._plan.replaced_paths
            if not is_replaced:
                self._repeated[other.path] += records
                done.tally.taken[topic] -= records
        return places

    def _commit(self, is_last: bool = False) -> None:
        file, notes, withdrawals = self._file, self._prints, []
        if is_last and file.replaces:
            # Last of all, so that what the two versions share never stops counting.
            file.replaces = False
            withdrawals.append(Withdrawal(file.key(), file.generation))
            notes += self._versions.stale_prints(file.key(), file.prints_key())
        if self._uncommitted or withdrawals:
            notes.append(Note(Book.FILES, file.key(), msgspec.msgpack.encode(file)))
        if (refusals := self._refusals.as_note()) != self._noted_refusals:
            notes.append(refusals)
        if notes:
            self._tally.known += self._sink.commit(notes, withdrawals)
        self._prints, self._uncommitted, self._noted_refusals = [], 0, refusals

    def _is_nothing_new(self) -> bool:
        tally = self._tally
        return not (self._plan.remark or tally.refused or tally.taken - tally.known)

    def _conclude(self) -> None:
        summary, name = self._summary, self._plan.name
        summary.add(self._tally)
        if self._placer:
            self._versions.was_read(self._file)
        if self._plan.remark and self._file.read.length and not self._file.replaces:
            summary.remarks.append(f"{name}: {self._plan.remark}")
        if self._is_from_start:
            summary.note(name, self._barrenness)
        if self._repeated:
            others = ", ".join(path for path, _ in self._repeated.most_common(3))
            summary.remarks.append(
                f"{name}: {self._repeated.total():,} of its records repeat those of {others}, and "
                "count once. If they are real repeats, give the file again with --anyway"
            )


def _with_next(results: Iterator[Result]) -> Iterator[tuple[Result, Digests]]:
    """Each with the prints of the one after it, since a run of repeats may start near its end."""
    held = None
    try:
        for result in results:
            if held:
                yield held, np.asarray(result[1].prints, np.uint32)
            held = result
    except VerblatticeError:
        if held:
            yield held, _NO_DIGESTS
        raise
    if held:
        yield held, _NO_DIGESTS
