"""Choosing example sentences, and marking a construction's words in them."""

import re
from collections.abc import Iterable

from verblattice.records.batch import Example, Span
from verblattice.records.entry import Citation, Construction
from verblattice.records.notation import slot_word

GOOD_LENGTH = range(30, 111)
LONGEST = 400
_WHOLE_SENTENCE = re.compile(r"\W{0,2}[^\W\d_].*[.!?]\W?", re.DOTALL)
_CLUTTER = re.compile(r"[\d@/*_=|<>()\[\]]|\b[A-Z]{3}|[.!?]{2}")


def citations(
    construction: Construction, examples: Iterable[Example], limit: int
) -> list[Citation]:
    """Those that read best: whole sentences, short, free of clutter, and well marked."""
    by_text = {example.text: example for example in examples if example.text}
    spans = {text: _spans(construction, example, text) for text, example in by_text.items()}
    best = sorted(by_text, key=lambda text: (_awkwardness(text) - len(spans[text]), text))[:limit]
    return [_cited(text, by_text[text].source, spans[text]) for text in best]


def _awkwardness(text: str) -> float:
    excess = max(GOOD_LENGTH.start - len(text), len(text) - GOOD_LENGTH.stop, 0)
    start = text[:LONGEST]
    is_fragment = not _WHOLE_SENTENCE.fullmatch(start) or start[0].islower()
    return excess / 15 + 2 * is_fragment + len(_CLUTTER.findall(start))


def _cited(text: str, source: str | None, spans: list[Span]) -> Citation:
    """A very long text is cut to the part around the construction."""
    start = max(0, min(spans, default=(0, 0))[0] - LONGEST // 4) if len(text) > LONGEST else 0
    opening, end = "…" * (start > 0), start + LONGEST
    marks, reached = [], start
    for first, last in sorted(spans):
        if reached <= first < last <= end:
            marks.append((first - start + len(opening), last - start + len(opening)))
            reached = last
    return Citation(opening + text[start:end] + "…" * (len(text) > end), source, marks)


def _spans(construction: Construction, example: Example, text: str) -> list[Span]:
    wanted = {
        slot: construction.alternatives.get(slot, [filler] if filler else [])
        for slot, filler in construction.slots.items()
    }
    for clause in example.highlights:
        if clause.verb == construction.verb and all(
            slot in clause.slots and (not fillers or clause.slots[slot] in fillers)
            for slot, fillers in wanted.items()
        ):
            naming = [span for slot in wanted for span in clause.slot_spans.get(slot, ())]
            filling = [span for slot, span in clause.filler_spans.items() if wanted.get(slot)]
            return [*clause.verb_spans, *naming, *filling]
    # A ready-made clause does not say where its words stand, so look for what starts like them.
    exact = filter(None, map(slot_word, wanted))
    stems = [
        *construction.verb.split(),
        *(filler for fillers in wanted.values() for filler in fillers),
    ]
    patterns = [rf"{re.escape(word)}\b" for word in exact]
    patterns += [rf"{re.escape(word[: max(3, len(word) - 1)])}\w*" for word in stems]
    found = (re.search(rf"\b{pattern}", text, re.IGNORECASE) for pattern in patterns)
    return [match.span() for match in found if match]
