"""An entry's lines, each with its citation form, figures, fillers and examples."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from verblattice.entries.association import Background, log_dice
from verblattice.entries.choosing import Choice, Chooser
from verblattice.entries.citing import citation, variants
from verblattice.entries.examples import examples
from verblattice.entries.fixedness import FIXED, fixedness
from verblattice.entries.gathering import Gatherer
from verblattice.entries.uses import Use, Uses
from verblattice.entries.wording import parsed, usage
from verblattice.languages import Language
from verblattice.lattice.concordance import Concordance
from verblattice.lattice.digests import Digested
from verblattice.lattice.tables import NONE, Table
from verblattice.records.batch import Example
from verblattice.records.entry import Construction, Filler
from verblattice.records.notation import Slots, in_reading_order, is_core, spell

FILLERS, EXAMPLES = 6, 3
FEW = 10
"""Among more uses than this, a filler that comes once is not typical."""
BASIC_SHARE = 0.3
"""A frame with more of the verb's clauses is a basic one, and nothing is nested under it."""


class Setting(NamedTuple):
    """What an entry needs besides its verb's clauses."""

    corpus: Background
    language: Language
    stay: float
    example: Callable[[int], Example]
    document_id: Callable[[bytes], str | None]
    listed: Table
    """The digests of the verb's pVCCs."""


def draft(uses: Uses, setting: Setting, limit: int) -> tuple[list[Construction], int]:
    """The best lines, and the number of the others."""
    if not uses.clauses.total:
        return [], 0
    example = cache(setting.example)

    def sample(holders: Table, size: int) -> list[Use]:
        return uses.read(uses.first(uses.cited(holders), size), example)

    gatherer = Gatherer(uses, setting.corpus, setting.stay, sample)
    choices, more = Chooser(uses, gatherer, sample, setting.language).chosen(limit)
    # Trees that differ may give one expression twice.
    by_citation: dict[str, tuple[Choice, Construction]] = {}
    for choice in choices:
        written = _written(choice, uses, gatherer, setting)
        by_citation.setdefault(
            written.citation if written.usage else written.spelling, (choice, written)
        )
    choices, found = [c for c, _ in by_citation.values()], [w for _, w in by_citation.values()]
    for place, (choice, construction) in enumerate(zip(choices, found, strict=True)):
        shorter = [
            number
            for number, other in enumerate(choices[:place])
            if choice.line.extends(other.line) and _can_be_parent(other, found[number])
        ]
        construction.parent = min(shorter, key=lambda n: found[n].frequency, default=None)
    return found, more


def _can_be_parent(choice: Choice, construction: Construction) -> bool:
    slots = choice.line.slots
    is_bare_frame = not choice.line.fillers() and all(map(is_core, slots))
    return not is_bare_frame and (construction.share <= BASIC_SHARE or any(slots.values()))


def _written(choice: Choice, uses: Uses, gatherer: Gatherer, setting: Setting) -> Construction:
    verb, clauses, line, shown = uses.verb, uses.clauses, choice.line, parsed(choice.sample)
    slots, frequency = in_reading_order(clauses.subject() | line.slots), line.frequency
    rivals = (gatherer.in_corpus(*element) for element in line.slots.items())
    rarest = max(min(rivals, default=setting.corpus.total), frequency)
    fixed = fixedness(slots, frequency, frequency / rarest, uses.spread(line.holders), shown)
    return Construction(
        verb,
        slots,
        frequency,
        "pvcc" if Digested.of([slots]).wholes[0] in setting.listed else line.origin,
        spelling=spell(verb, slots),
        citation=citation(verb, slots, shown, setting.language),
        variants=variants(verb, slots, shown, setting.language),
        documents=uses.documents(line.holders),
        without=choice.without,
        plain=clauses.frequency(choice.plain),
        is_weak=choice.is_weak,
        usage=usage(slots, shown),
        fixedness=fixed,
        is_fixed=fixed >= FIXED and not choice.is_weak,
        share=round(frequency / clauses.total, 4),
        log_dice=round(float(log_dice(frequency, clauses.total, rarest)), 2),
        alternatives={
            s: f.split("/") for s, f in slots.items() if f and clauses.element(s, f) == NONE
        },
        fillers=_fillers(choice, slots, clauses),
        examples=examples(verb, slots, choice.sample, EXAMPLES, setting.document_id),
    )


def _fillers(choice: Choice, slots: Slots, clauses: Concordance) -> dict[str, list[Filler]]:
    """They are picked from the line's own uses, and counted in its plain ones."""
    own, least, found = clauses.survey(choice.own), 1 if len(choice.own) < FEW else 2, {}
    plain = own if np.array_equal(choice.own, choice.plain) else clauses.survey(choice.plain)
    for slot in (slot for slot, filler in slots.items() if not filler):
        if pairs := own.fillers(slot, FILLERS, least):
            if plain is not own:
                names = [name for name, _ in pairs]
                pairs = list(zip(names, plain.counts_of(slot, names), strict=True))
            found[slot] = [Filler(*pair) for pair in sorted(pairs, key=lambda p: -p[1]) if pair[1]]
    return {slot: fillers for slot, fillers in found.items() if fillers}
