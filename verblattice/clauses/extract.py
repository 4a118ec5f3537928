"""A sentence's clauses. They depend on that sentence and its language alone."""

from collections import Counter

import msgspec

from verblattice.clauses.fillers import has_letters
from verblattice.clauses.headwords import headword
from verblattice.clauses.predicates import predicates
from verblattice.clauses.schemes import ud_tree
from verblattice.clauses.slots import frame_of
from verblattice.clauses.wording import is_negated, noun_of
from verblattice.languages import Language
from verblattice.records.batch import Highlight
from verblattice.records.clause import ALWAYS_FITTING_SLOTS, cube_size
from verblattice.records.limits import MAX_CUBE, MAX_EXTRACTED_BYTES, MAX_VERB
from verblattice.records.sentence import Sentence

_encode = msgspec.msgpack.Encoder().encode


def extract(sentence: Sentence, language: Language, skipped: Counter[str]) -> list[Highlight]:
    """Each clause, with where it stands in the text. `skipped` counts what gave none, by cause."""
    if not sentence.heads:
        skipped["sentences without a tree, whose words still count"] += 1
        return []
    tree, clauses = ud_tree(sentence), []
    if not (found := predicates(tree, language)):
        skipped["sentences without a verb"] += 1
        return []
    spans, size = sentence.spans(), 0
    span_of = spans.__getitem__
    for predicate in found:
        name, parts = headword(tree, predicate, language)
        if len(name) > MAX_VERB or not has_letters(name):
            skipped["verbs without letters, or overlong"] += 1
            continue
        clause = Highlight(name, {}, list(map(span_of, (predicate.verb, *parts))), {}, {})
        frame = frame_of(tree, predicate, parts, language)
        elements, clause.is_passive = frame.elements, frame.is_passive
        clause.is_negated, clause.lenders = is_negated(frame), frame.lenders
        for slot, element in elements.items():
            clause.slots[slot] = element.filler
            if element.markers:
                clause.slot_spans[slot] = list(map(span_of, element.markers))
            if (word := element.word) is not None:
                clause.filler_spans[slot] = spans[word]
                if tree.upos[word] == "NOUN" and slot != "SBJ":
                    clause.nouns[slot] = noun_of(frame, word, spans)
        if (size := size + len(_encode(clause))) > MAX_EXTRACTED_BYTES:
            skipped["sentences whose clauses are too large, whose words still count"] += 1
            return []
        if len(elements) > ALWAYS_FITTING_SLOTS and cube_size(clause.slots) > MAX_CUBE:
            skipped["clauses with too many slots"] += 1
        else:
            clauses.append(clause)
    return clauses
