"""Parsed sentences, written briefly."""

from collections import Counter

from verblattice.clauses.extract import extract
from verblattice.clauses.languages import language
from verblattice.formats.conllu import Conllu
from verblattice.records.intake import Intake
from verblattice.records.notation import spell


def conllu(*sentences):
    """Each word is `form[=lemma]/UPOS/head/relation[/feats[/xpos]]`."""
    text = ""
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            written, upos, head, relation, feats, xpos = [*word.split("/"), "_", "_"][:6]
            form, _, lemma = written.partition("=")
            columns = number, form, lemma or form, upos, xpos, feats, head, relation, "_", "_"
            text += "\t".join(map(str, columns)) + "\n"
        text += "\n"
    return text


def read(text):
    intake = Intake()
    Conllu(text, None, needs_trees=False).read(text, 1, intake)
    assert not intake.problems
    return intake.sentences


def clauses_of(sentence, code="en"):
    found = extract(read(conllu(sentence))[0], language(code), Counter())
    return [spell(clause.verb, clause.slots) for clause in found]
