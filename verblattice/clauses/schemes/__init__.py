"""Trees of other label schemes, reshaped as UD's as far as the clause rules look."""

from verblattice.clauses.schemes import clearnlp, tiger
from verblattice.clauses.tree import Tree
from verblattice.records.labels import ADPOSITIONAL, TIGER
from verblattice.records.sentence import Sentence

_NOT_UD = ADPOSITIONAL | TIGER


def ud_tree(sentence: Sentence) -> Tree:
    tree = Tree(sentence)
    if not _NOT_UD.isdisjoint(tree.relations):
        (tiger.reshape if TIGER.intersection(tree.relations) else clearnlp.demote_adpositions)(tree)
    # UD writes its root in small letters.
    if "ccomp" in tree.relations and "ROOT" in sentence.relations:
        clearnlp.mend_clauses(tree)
    return tree
