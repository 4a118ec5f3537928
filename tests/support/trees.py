"""Parsed sentences, written briefly."""

from collections import Counter

from verblattice.clauses.extract import extract
from verblattice.formats.conllu import Conllu
from verblattice.languages import language
from verblattice.records.intake import Intake
from verblattice.records.notation import spell
from verblattice.records.rules import Rules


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


def clauses_in(text, code):
    found = []
    for sentence in read(text):
        sentence.lemmas = Rules().lemmas_of(sentence, code)
        found += extract(sentence, language(code), Counter())
    return [spell(clause.verb, clause.slots) for clause in found]


def clauses_of(sentence, code="en"):
    return clauses_in(conllu(sentence), code)
