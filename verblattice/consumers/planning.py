"""What to do with a file: go on with it, have it replace its earlier self, or take it as new."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile

import msgspec
import numpy as np

from verblattice.consumers.converting import Conversion, converted
from verblattice.consumers.format1_files import VERB_LIKENESS
from verblattice.consumers.labelling import FileLabeller
from verblattice.consumers.repeats import read_prints, share_kept
from verblattice.consumers.resuming import Digest, Unread, digest_of, opening_of
from verblattice.consumers.sinks import Sink
from verblattice.consumers.sources import Sources
from verblattice.consumers.versions import Versions
from verblattice.errors import VerblatticeError
from verblattice.formats.base import Format
from verblattice.formats.json_lines import OneVerb
from verblattice.formats.recognition import format_of
from verblattice.formats.text import Block, TextFile, blocks
from verblattice.records.document import FORMAT_1, Description, today
from verblattice.records.file_progress import FileProgress
from verblattice.records.intake import Intake, Tally

MOST = 0.5
ENOUGH_TO_TELL = 8
"""With fewer records, a watched file may be the start of its earlier self being written again."""
AS_CANDIDATES = " (as candidates)"
"""Ends the path of a file whose candidates are asked about, which is not to count its sentences."""


@dataclass
class Plan:
    name: str
    """As the user gave it."""
    file_format: Format
    progress: FileProgress
    unread: Iterable[Block]
    digest: Digest
    """Of the text before `unread`."""
    generation: int
    replaced_paths: list[str]
    remark: str | None = None


class Planner:
    """For one look at one file. It reads the file as often as it must, and changes nothing."""

    def __init__(
        self,
        sink: Sink,
        versions: Versions,
        sources: Sources,
        file: TextFile,
        is_quiet: bool | None,
    ) -> None:
        self._sink, self._versions, self._sources = sink, versions, sources
        self._file, self._is_quiet, self._is_watched = file, is_quiet, is_quiet is not None

    def plan(self) -> Plan | None:
        """None if the file is blank, or is being written and cannot be judged yet."""
        file_format, pieces = format_of(self._file, self._file.pieces(), self._sources.hints())
        if not file_format or not (start := next(pieces, "")):
            return None
        self._format, self._start = file_format, start
        self._unused: Iterator[str] | None = chain([start], pieces)
        self._role = AS_CANDIDATES if file_format.topic == "candidates" else ""
        self._opening = opening_of(self._role + start, file_format.layout)
        self._sink.begin(file_format, self._opening)
        earlier, free_name = self._versions.at(self._file.paths() + self._role)
        if not earlier or (self._versions.is_removed(earlier) and not self._is_watched):
            return self._from_the_start(earlier.name if earlier else free_name, None, None)
        unread, digest = self._text(earlier, today()), Digest()
        if unread.reaches(earlier.read, digest):
            if self._must_be_read_again(earlier):
                return self._from_the_start(earlier.name, earlier, "read again, in its own place")
            generation = self._versions.next_generation(earlier.name, earlier)
            return self._plan(earlier, unread, digest, generation)
        if self._versions.is_removed(earlier):
            return self._from_the_start(earlier.name, None, None)
        if (is_correction := self._is_correction(earlier)) is None:
            return None
        if is_correction:
            return self._from_the_start(
                earlier.name, earlier, "a correction; it replaces what the path held"
            )
        remark = (
            "new text at a known path; what the path held stays too. "
            f"If it should not, run: verblattice remove --document {earlier.name!r}"
        )
        return self._from_the_start(free_name, None, remark)

    def _must_be_read_again(self, earlier: FileProgress) -> bool:
        """A watched folder does not undo a removal. Naming the file does."""
        sources = self._sources
        return (
            self._versions.may_have_gaps(earlier)
            or (self._versions.lacks_documents(earlier) and not self._is_watched)
            or self._description(earlier) != earlier.description
            or (sources.anyway and not earlier.anyway)
            or (earlier.verb is not None and sources.verb not in (None, earlier.verb))
        )

    def _is_correction(self, earlier: FileProgress) -> bool | None:
        """None if it is too early to tell."""
        if self._file.paths() in self._sources.replaced_paths():
            return True
        conversion = Conversion(self._format_for(earlier), _only_read, with_prints=True)
        results = [done for _, done in converted(conversion, self._whole(self._text(earlier, "")))]
        new = np.concatenate([np.array([], np.uint32), *(done.prints for done in results)])
        old = read_prints(self._versions.archive, earlier).digests
        is_ready_made = any(done.is_ready_made for done in results)
        if share_kept(old, new, is_ready_made) > MOST:
            return True
        if self._is_quiet is False and (
            len(new) < ENOUGH_TO_TELL or share_kept(new, old, is_ready_made) > MOST
        ):
            return None
        return False

    def _from_the_start(self, name: str, replaced: FileProgress | None, remark: str | None) -> Plan:
        versions = self._versions
        progress = FileProgress(
            name,
            self._file.paths() + self._role,
            versions.next_generation(name, replaced),
            replaced.day if replaced else today(),
            self._description(replaced),
            versions.archive.losses,
            anyway=self._sources.anyway or bool(replaced and replaced.anyway),
            opening=self._opening,
            likeness=digest_of(self._start[:VERB_LIKENESS])
            if len(self._start) >= VERB_LIKENESS
            else None,
            replaces=replaced is not None,
        )
        progress.verb = self._verb(progress, replaced)
        counted = (
            self._counted_in_format_1(progress) if versions.old_files and not progress.anyway else 0
        )
        unread, digest = self._text(progress, progress.day), Digest()
        while digest.length < counted and (text := unread.take(counted - digest.length)):
            digest.update(text)
        progress.read, progress.rests_on_format_1 = digest.checkpoint(), counted > 0
        plan = self._plan(progress, unread, digest, progress.generation)
        plan.remark = remark
        return plan

    def _counted_in_format_1(self, progress: FileProgress) -> int:
        """How many of its first characters. Sentences after them are known by their words."""
        text, is_named = self._text(progress, ""), bool(self._sources.verb)
        overlap = self._versions.old_files.overlap(
            text, self._file.paths(), self._role, progress.verb, is_named
        )
        if overlap.resembles and not self._format.needs_language and not self._role:
            raise VerblatticeError(
                f"it is a version of {overlap.resembles}, which an earlier release counted, and "
                "the two cannot be compared. If you still have all of that release's input, run "
                f"`verblattice remove --document {FORMAT_1}`, and give it all again"
            )
        progress.verb = overlap.verb or progress.verb
        return overlap.length

    def _verb(self, progress: FileProgress, replaced: FileProgress | None) -> str | None:
        """A copy of a one-verb file is of the same verb, whatever its name."""
        if not isinstance(self._format, OneVerb):
            return None
        if self._sources.verb or (replaced and replaced.verb):
            return self._sources.verb or (replaced.verb if replaced else None)
        for other in self._versions.all() if progress.likeness and not progress.anyway else ():
            is_present = other.likeness == progress.likeness and not self._versions.is_removed(
                other
            )
            if other.verb and is_present and other.path not in self._sources.replaced_paths():
                return other.verb
        return self._format.verb

    def _description(self, earlier: FileProgress | None) -> Description:
        """What the user says now, over what was said of the file before."""
        given, before = self._sources.description, earlier.description if earlier else Description()
        return msgspec.structs.replace(
            given, date=given.date or before.date, meta=before.meta | given.meta
        )

    def _plan(
        self, progress: FileProgress, unread: Unread, digest: Digest, generation: int
    ) -> Plan:
        name, paths = self._file.name, self._sources.replaced_paths()
        return Plan(
            name,
            self._format_for(progress),
            progress,
            self._whole(unread),
            digest,
            generation,
            paths,
        )

    def _format_for(self, progress: FileProgress) -> Format:
        return (
            OneVerb(progress.verb)
            if progress.verb and isinstance(self._format, OneVerb)
            else self._format
        )

    def _text(self, progress: FileProgress, day: str) -> Unread:
        """From its start."""
        pieces, self._unused = self._unused or self._file.pieces(), None
        labelled = FileLabeller(progress, day).labelled(
            self._format, blocks(pieces, self._format.layout)
        )
        return Unread(labelled, self._format.layout)

    def _whole(self, unread: Unread) -> Iterable[Block]:
        """Without a watched file's last record, unless its writer has evidently finished it."""
        if (is_quiet := self._is_quiet) is None:
            return unread
        is_finished = self._format.is_finished
        return takewhile(lambda b: b.closed or b.overlong or is_finished(b.text, is_quiet), unread)


def _only_read(intakes: Iterable[Intake], _: Tally) -> None:
    for _intake in intakes:
        pass
