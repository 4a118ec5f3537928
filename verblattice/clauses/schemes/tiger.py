"""spaCy's German labels, which are those of the TIGER treebank.

There, function words are heads: an auxiliary of its verb, a preposition of its noun, and *und* of
what follows it.
"""

from verblattice.clauses.tree import Tree
from verblattice.records.sentence import ROOT

_RENAMED = {
    "ac": "fixed",
    "ag": "nmod:poss",
    "cd": "cc",
    "cj": "conj",
    "cp": "mark",
    "da": "iobj",
    "ep": "expl",
    "ng": "advmod",
    "oa": "obj",
    "oa2": "obj",
    "og": "obj",
    "pd": "xcomp",
    "ph": "expl",
    "pm": "mark",
    "rc": "acl:relcl",
    "sb": "nsubj",
    "svp": "compound:prt",
}
_OF_PREPOSITIONS = {
    "cvc": "obl",
    "mnr": "nmod",
    "mo": "obl",
    "op": "obl",
    "pd": "obl",
    "pg": "nmod",
    "sbp": "obl:agent",
}
_NOMINAL = ("NOUN", "PROPN", "PRON")
_VERBAL = ("VERB", "AUX")


def reshape(tree: Tree) -> None:
    words = range(len(tree.heads))
    for word in words:
        head = tree.heads[word]
        if tree.relations[word] == "cj" and head != ROOT and tree.relations[head] == "cd":
            tree.attach(word, tree.heads[head], "cj")
        elif tree.upos[word] == "ADP" and tree.relations[word] in _OF_PREPOSITIONS:
            _demote_preposition(tree, word)
    for word in words:
        if tree.xpos[word].startswith(("VA", "VM")):
            _demote_auxiliary(tree, word)
    for word in words:
        if tree.relations[word] == "pd" and tree.xpos[word] == "ADJD":
            tree.retag(word, "ADJ")
        if label := _label(tree, word):
            tree.relabel(word, label)
    for word in words:
        # *Es ist wichtig, dass ...*
        if tree.relations[word] == "nsubj" and (clauses := tree.dependents(word, "re")):
            tree.attach(clauses[0], tree.heads[word], "csubj")
            tree.relabel(word, "expl")


def _demote_preposition(tree: Tree, word: int) -> None:
    if kernel := tree.dependents(word, "nk"):
        noun = next((one for one in kernel if tree.upos[one] in _NOMINAL), kernel[-1])
        tree.attach(noun, tree.heads[word], *_OF_PREPOSITIONS[tree.relations[word]].split(":"))
        for child in tree.children[word]:
            if tree.relations[child] != "ac":
                tree.attach(child, noun, tree.relations[child])
        tree.attach(word, noun, "case")


def _demote_auxiliary(tree: Tree, word: int) -> None:
    for verb in tree.children[word]:
        is_participle, relation = tree.xpos[verb] == "VVPP", tree.relations[verb]
        if (relation == "oc" and _is_nonfinite(tree, verb)) or (relation == "pd" and is_participle):
            is_passive = is_participle and (tree.lemmas[word] == "werden" or relation == "pd")
            tree.attach(verb, tree.heads[word], tree.relations[word])
            for child in tree.children[word]:
                tree.attach(child, verb, tree.relations[child], tree.subtypes[child])
            tree.attach(word, verb, "aux", "pass" if is_passive else "")
            return


def _is_nonfinite(tree: Tree, verb: int) -> bool:
    words = verb, *tree.dependents(verb, "aux")
    return tree.upos[verb] in _VERBAL and not any(tree.xpos[w].endswith("FIN") for w in words)


def _label(tree: Tree, word: int) -> str | None:
    relation, tag = tree.relations[word], tree.upos[word]
    if relation == "oc":
        return "xcomp" if _is_nonfinite(tree, word) else "ccomp"
    if relation == "sb" and tag in _VERBAL:
        return "csubj"
    if relation in ("mo", "op"):
        return "advcl" if tag in _VERBAL else "obl:unmarked" if tag in _NOMINAL else "advmod"
    if relation == "nk":
        return "det" if tag == "DET" else "amod"
    return _RENAMED.get(relation)
