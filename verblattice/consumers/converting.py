"""Blocks of a file's text into the form that a sink takes, on several cores."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from verblattice.consumers.barren import Barrenness
from verblattice.consumers.languages import PASSAGE, language_fault, own_sentences, refuse_foreign
from verblattice.errors import VerblatticeError
from verblattice.formats.base import Format
from verblattice.formats.text import Block
from verblattice.languages import language
from verblattice.processes import Pool, in_order
from verblattice.records.clause import ClauseColumns
from verblattice.records.decoding import Problem
from verblattice.records.intake import Intake, Tally
from verblattice.records.limits import MAX_MESSAGE_BYTES
from verblattice.records.memo import remembered
from verblattice.records.sentence import Sentence

Converter = Callable[[Iterable[Intake], Tally], Any]
"""It can be pickled, and so can what it returns."""

TASK_SIZE = 2**22
"""The characters that a helper process is given at once."""
BITE_SIZE = 2**14
"""Clause records are gone over several times, which is faster while they fit the CPU's cache."""


class Conversion(NamedTuple):
    """How one file is read."""

    file_format: Format
    converter: Converter
    generation: int = 0
    language: str | None = None
    refuses_foreign: bool = False
    """Whether text that is evidently in another language is refused."""
    with_prints: bool = False
    """The records then get the places 1, 2, 3 and so on in each task, until theirs are known."""


@dataclass
class Converted:
    """What one task gave."""

    output: Any = None
    tally: Tally = field(default_factory=Tally)
    problems: list[Problem] = field(default_factory=list)
    prints: "array[int]" = field(default_factory=partial(array, "I"))
    """A digest of each record that was taken."""
    is_ready_made: bool = False
    barrenness: Barrenness = field(default_factory=Barrenness)
    foreign: str | None = None
    """Why the text as a whole is taken to be in another language, if it is."""


def converted(
    conversion: Conversion, blocks: Iterable[Block], pool: Pool | None = None
) -> Iterator[tuple[list[Block], Converted]]:
    """Each run of blocks, with what it gave. An error comes after all that was read before it.

    A pool that is given starts on them at once.
    """
    file_format, convert = conversion.file_format, partial(_convert, conversion)
    tasks = _tasks(file_format.prepared(blocks), TASK_SIZE // file_format.cost)
    if pool:
        return pool.in_order(convert, tasks)
    return in_order(
        convert, tasks, lambda task: file_format.suits_helpers and size_of(task) >= TASK_SIZE
    )


def size_of(task: list[Block]) -> int:
    return sum(len(block.text) for block in task)


def _tasks(blocks: Iterable[Block], full: int) -> Iterator[list[Block]]:
    """A block that is not closed stands alone."""
    task, size = list[Block](), 0
    try:
        for block in blocks:
            if task and not (block.closed and task[-1].closed and size < full):
                yield task
                task, size = [], 0
            task.append(block)
            size += len(block.text)
    except VerblatticeError:
        if task:
            yield task
        raise
    if task:
        yield task


def _convert(conversion: Conversion, task: list[Block]) -> Converted:
    """It may run in a helper process."""
    done, sample = Converted(), list[Sentence]()
    expected = conversion.language if conversion.refuses_foreign else None

    def intakes() -> Iterator[Intake]:
        for block in task if conversion.file_format.needs_language else _in_bites(task):
            intake = _read(conversion, block)
            done.barrenness.look_at(intake, language(conversion.language))
            if expected:
                sample.extend(own_sentences(intake)[:: 1 + len(sample) // PASSAGE])
                blank_lines = block.text.count("\n", 0, len(block.text) - len(block.text.lstrip()))
                refuse_foreign(intake, expected, block.first_line + blank_lines)
            if conversion.with_prints:
                _add_prints(intake, done)
            done.tally.count(intake)
            done.problems += intake.problems
            yield intake

    done.output = conversion.converter(intakes(), done.tally)
    if expected:
        done.foreign = language_fault(sample[:: 1 + len(sample) // PASSAGE], expected)
    return done


def _in_bites(task: list[Block]) -> Iterator[Block]:
    """For text that has a record on each line."""
    for block in task:
        rest = block
        while not rest.overlong and (end := rest.text.find("\n", BITE_SIZE)) > 0:
            bite, rest = rest.split(end)
            yield bite
        yield rest


def _read(conversion: Conversion, block: Block) -> Intake:
    intake = Intake(document=block.document, generation=conversion.generation)
    if block.warning:
        line = block.first_line + block.text.count("\n", 0, block.text.find("#"))
        intake.problems.append(Problem(line, "invalid", block.warning, kept=True))
    if not block.overlong:
        conversion.file_format.read(block.text, block.first_line, intake)
    elif block.first_line:
        detail = f"the record is over {MAX_MESSAGE_BYTES:,} characters"
        intake.problems.append(Problem(block.first_line, "limit", detail))
    return intake


def _add_prints(intake: Intake, done: Converted) -> None:
    first = len(done.prints) + 1
    if intake.clauses:
        intake.columns = ClauseColumns.of(intake.clauses)
        done.prints.frombytes(_clause_prints(intake.columns))
    done.prints.extend([digest % 2**32 for _, digest in intake.with_digests()])
    done.is_ready_made |= bool(intake.clauses) or any(pair.count for pair in intake.alignments)
    intake.places = range(first, len(done.prints) + 1)


def _clause_prints(columns: ClauseColumns) -> bytes:
    """Of what each clause says, however its file spells that."""
    prints = np.fromiter(
        map(xxh32_intdigest, columns.contents, map(_seed, columns.verbs)), np.uint32
    )
    prints += np.array(columns.counts, np.uint32)
    texts = ((clause.text or "").encode() for clause in columns.cited.values())
    prints[list(columns.cited)] += np.fromiter(
        (len(t) and xxh32_intdigest(t) for t in texts), np.uint32
    )
    return prints.tobytes()


@remembered(2**17)
def _seed(verb: str) -> int:
    return xxh32_intdigest(verb.encode())
