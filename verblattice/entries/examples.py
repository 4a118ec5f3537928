"""Choosing example sentences, and marking a construction's words in them."""

import re
from collections.abc import Callable, Sequence

from verblattice.entries.uses import Use
from verblattice.entries.wording import Parsed, parsed, wording_of, wordings
from verblattice.records.batch import Span
from verblattice.records.entry import Citation
from verblattice.records.notation import SUBJECTS, Slots, is_clausal, slot_word

GOOD_LENGTH = range(30, 91)
LONGEST = 400
_WHOLE_SENTENCE = re.compile(r"\W{0,2}[^\W\d_].*[.!?。！？]\W?", re.DOTALL)
_CLUTTER = re.compile(r"[\d@/*_=|<>()\[\]\"“”]|\b[A-Z]{3}|[.!?]{2}| [,.]")


def examples(
    verb: str, slots: Slots, uses: Sequence[Use], limit: int, name: Callable[[bytes], str | None]
) -> list[Citation]:
    """Those that read best, from different documents while there are any. `name` gives ids."""
    usual = {s: found[0][0] for s, f in slots.items() if f and (found := wordings(parsed(uses), s))}
    is_passive = 2 * sum(use.clause.is_passive for use in parsed(uses)) > len(uses)

    def faults(use: Use) -> tuple[int, float]:
        """*take the place* is no example of *take place*, however well it reads."""
        if not use.clause:
            return 0, awkwardness(use.text)
        shown = Parsed(use.text, use.clause)
        unusual = sum(wording_of(shown, slot) != wording for slot, wording in usual.items())
        is_hidden = any(not noun.is_plain for noun in use.clause.nouns.values())
        other_slots = len(use.clause.slots.keys() - slots.keys() - set(SUBJECTS))
        form = (use.clause.is_passive != is_passive) + (is_hidden and not is_passive)
        # A noun shows more than a pronoun does, and a pronoun more than a gap.
        nominal = [s for s in slots if s not in SUBJECTS and not is_clausal(s)]
        vagueness = sum(
            (not use.clause.slots[s]) + (s not in use.clause.filler_spans) for s in nominal
        )
        return unusual, awkwardness(use.text) + 1.5 * form + other_slots + vagueness

    waiting = sorted(
        {use.text: use for use in reversed(uses) if use.text}.values(),
        key=lambda use: (faults(use), use.text),
    )
    firsts = {use.document: use.number for use in reversed(waiting)}
    best = sorted(waiting, key=lambda use: firsts[use.document] != use.number)[:limit]
    return [_cited(use, marks(verb, slots, use), name(use.document)) for use in best]


def marks(verb: str, slots: Slots, use: Use) -> list[Span]:
    """In order, and apart from each other."""
    found, reached = [], 0
    for first, last in sorted(_spans(verb, slots, use)):
        if reached <= first < last:
            found.append((first, reached := last))
    return found


def awkwardness(text: str) -> float:
    excess = max(GOOD_LENGTH.start - len(text), len(text) - GOOD_LENGTH.stop, 0)
    start = text[:LONGEST]
    is_fragment = not _WHOLE_SENTENCE.fullmatch(start) or start[0].islower()
    return excess / 12 + 3 * is_fragment + len(_CLUTTER.findall(start))


def _cited(use: Use, spans: list[Span], document: str | None) -> Citation:
    """A very long text is cut to the part around the construction."""
    text = use.text
    start = max(0, min(spans, default=(0, 0))[0] - LONGEST // 4) if len(text) > LONGEST else 0
    opening, end = "…" * (start > 0), start + LONGEST
    shift = len(opening) - start
    kept = [(first + shift, last + shift) for first, last in spans if last <= end]
    return Citation(opening + text[start:end] + "…" * (len(text) > end), use.source, kept, document)


def _spans(verb: str, slots: Slots, use: Use) -> list[Span]:
    if clause := use.clause:
        naming = [span for slot in slots for span in clause.slot_spans.get(slot, ())]
        filling = [span for slot, span in clause.filler_spans.items() if slots.get(slot)]
        return [*clause.verb_spans, *naming, *filling]
    # A ready-made clause does not say where its words stand, so look for what starts like them.
    stems = [
        *verb.split(),
        *(one for filler in slots.values() if filler for one in filler.split("/")),
    ]
    patterns = [rf"{re.escape(word)}\b" for word in filter(None, map(slot_word, slots))]
    patterns += [rf"{re.escape(word[: max(3, len(word) - 1)])}\w*" for word in stems if word]
    found = (re.search(rf"\b{pattern}", use.text, re.IGNORECASE) for pattern in patterns)
    return [match.span() for match in found if match]
