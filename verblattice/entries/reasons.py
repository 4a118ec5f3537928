"""In plain words: why the exact list has a construction or lacks it, and what the entry does."""

from collections.abc import Sequence

from verblattice.entries.gathering import LEAST_FREQUENCY
from verblattice.records.entry import Construction, Step
from verblattice.records.notation import Slots, holds, length, slot_word
from verblattice.records.thresholds import Thresholds

NOT_LISTED = "so it is not in the exact list."
JOINED = f"It joins fillers that are typical only together, {NOT_LISTED}"


def list_reason(walk: Sequence[Step], is_end_listed: bool, limits: Thresholds) -> str:
    first, f = walk[0], walk[0].frequency
    if f < 2:
        return f"{'Only one clause' if f else 'No clause'} has it, {NOT_LISTED}"
    if len(walk) > 1:
        instead = f" That has {walk[-1].spelling} in its place." if is_end_listed else ""
        return f"{_move(first, walk[1])}, {NOT_LISTED}{instead}"
    if is_end_listed:
        further = f"No further slot or filler is in over {1 / limits.stay:.0%} of its {f:,} clauses"
        return f"{further}, so it is complete, and is in the exact list."
    if not first.upper:
        whole = f"Its {f:,} clauses have nothing more, and the method passes over whole clauses"
        return f"{whole}, {NOT_LISTED}"
    if f < limits.min_frequency:
        return f"Only {f:,} clauses have it, and {limits.min_frequency:,} are needed, {NOT_LISTED}"
    return f"It has over {limits.max_length} slots and fillers, {NOT_LISTED}"


def _move(start: Step, end: Step) -> str:
    if start.move == "stay":
        added = _difference(start.slots, end.slots)
        share = "All" if end.frequency == start.frequency else f"{end.frequency:,}"
        return f"{share} of its {start.frequency:,} clauses also have {added}"
    dropped = _difference(end.slots, start.slots)
    few = f"Only {start.frequency:,} of the {end.frequency:,} clauses of {end.spelling}"
    return f"{few} have {dropped}"


def _difference(shorter: Slots, longer: Slots) -> str:
    slot, filler = next(pair for pair in longer.items() if pair not in shorter.items())
    name = f"“{slot}”" if slot_word(slot) else slot
    return f"“{filler}” {'after' if slot_word(slot) else 'as'} {name}" if filler else name


def entry_reason(slots: Slots, frequency: int, lines: Sequence[Construction]) -> str:
    for line in lines:
        if line.slots == slots:
            where = "among its weaker lines" if line.is_weak else "as a line"
            return f"The entry has it {where}: “{line.citation}”."
    if frequency < LEAST_FREQUENCY:
        return f"The entry has no line for it, as a line needs {LEAST_FREQUENCY} uses."
    longer = (line for line in lines if holds(line.slots, slots))
    if (most := max(longer, key=lambda line: line.frequency, default=None)) and (
        2 * most.frequency > frequency
    ):
        uses = f"{most.frequency:,} of its {frequency:,} uses"
        return f"The entry has no line for it: {uses} are those of “{most.citation}”."
    shorter = (
        line for line in lines if holds(slots, line.slots) and slots.keys().isdisjoint(line.without)
    )
    if nearest := max(shorter, key=lambda line: length(line.slots), default=None):
        return f"The entry has no line for it. It is a case of “{nearest.citation}”."
    return "The entry has no line for it, as it keeps to what is typical of this verb."
