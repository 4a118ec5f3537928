"""A sentence's clauses. They depend on that sentence and its language alone."""

from collections import Counter

import msgspec
from msgspec import Struct

from verblattice.clauses.fillers import has_letters
from verblattice.clauses.frame import Frame
from verblattice.clauses.headwords import headword
from verblattice.clauses.predicates import predicates
from verblattice.clauses.schemes import ud_tree
from verblattice.clauses.slots import frame_of
from verblattice.clauses.wording import is_negated, noun_of
from verblattice.languages import Language
from verblattice.records.batch import Highlight, Span
from verblattice.records.clause import ALWAYS_FITTING_SLOTS, cube_size
from verblattice.records.limits import MAX_CUBE, MAX_EXTRACTED_BYTES, MAX_VERB
from verblattice.records.sentence import Sentence

FEW_CLAUSES = 4
"""So many cannot pass the limit on size, if they fit a lattice."""

_encode = msgspec.msgpack.Encoder().encode


class Extracted(Struct, gc=False):
    clause: Highlight
    frame: Frame
    """Which words it is made of."""


def extract(sentence: Sentence, language: Language, skipped: Counter[str]) -> list[Highlight]:
    """Each clause, with where it stands in the text. `skipped` counts what gave none, by cause."""
    return [found.clause for found in with_frames(sentence, language, skipped)]


def with_frames(sentence: Sentence, language: Language, skipped: Counter[str]) -> list[Extracted]:
    if not sentence.heads:
        skipped["sentences without a tree, whose words still count"] += 1
        return []
    tree, clauses = ud_tree(sentence), []
    if not (found := predicates(tree, language)):
        skipped["sentences without a verb"] += 1
        return []
    spans, size = sentence.spans(), 0
    for predicate in found:
        head = headword(tree, predicate, language)
        if len(head.name) > MAX_VERB or not has_letters(head.name):
            skipped["verbs without letters, or overlong"] += 1
            continue
        frame = frame_of(tree, predicate, head.parts, language)
        clause = _highlight(head.name, frame, spans)
        if len(found) > FEW_CLAUSES and (size := size + len(_encode(clause))) > MAX_EXTRACTED_BYTES:
            skipped["sentences whose clauses are too large, whose words still count"] += 1
            return []
        if len(clause.slots) > ALWAYS_FITTING_SLOTS and cube_size(clause.slots) > MAX_CUBE:
            skipped["clauses with too many slots"] += 1
        else:
            clauses.append(Extracted(clause, frame))
    return clauses


def _highlight(name: str, frame: Frame, spans: list[Span]) -> Highlight:
    own = [spans[frame.verb], *map(spans.__getitem__, frame.parts)]
    clause = Highlight(
        name, {}, own, {}, {}, frame.is_passive, is_negated(frame), {}, frame.lenders
    )
    for slot, element in frame.elements.items():
        clause.slots[slot] = element.filler
        if element.markers:
            clause.slot_spans[slot] = [spans[marker] for marker in element.markers]
        if (word := element.word) is not None:
            clause.filler_spans[slot] = spans[word]
            if slot != "SBJ" and frame.tree.upos[word] == "NOUN":
                clause.nouns[slot] = noun_of(frame, word, spans)
    return clause
