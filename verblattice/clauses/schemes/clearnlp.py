"""spaCy's English labels."""

from verblattice.clauses.tree import Tree
from verblattice.records.sentence import ROOT

_ADPOSITIONS = ("prep", "agent", "dative")
_COMPLEMENTS = ("obj", "ccomp", "xcomp")


def demote_adpositions(tree: Tree) -> None:
    """spaCy hangs a noun under its preposition. In UD the noun heads it."""
    for word, relation in enumerate(tree.relations):
        if relation == "dative" and tree.upos[word] != "ADP":
            tree.relabel(word, "iobj")
        elif relation in _ADPOSITIONS and not _continues_a_chain(tree, word):
            _demote(tree, word)


def mend_clauses(tree: Tree) -> None:
    """spaCy calls two more things `ccomp` than UD does."""
    for word, relation in enumerate(tree.relations):
        if relation != "ccomp" or (head := tree.heads[word]) == ROOT:
            continue
        if word < head and any(
            tree.relations[c] in _COMPLEMENTS for c in tree.children[head] if c > head
        ):
            tree.relabel(word, "parataxis")  # *It is fine, I need a rest.*
        elif word > head and _is_small_clause(tree, word):
            # In *make him go* and *keep it warm*, it takes *him* and *it* for subjects.
            subjects = tree.dependents(word, "nsubj")
            if subjects or tree.upos[word] == "ADJ":
                tree.relabel(word, "xcomp")
            for subject in subjects[:1]:
                tree.attach(subject, head, "obj")


def _is_small_clause(tree: Tree, word: int) -> bool:
    helpers = (c for c in tree.children[word] if tree.relations[c] in ("aux", "mark", "cop"))
    is_nonfinite = tree.xpos[word] in ("VB", "VBG", "VBN", "JJ", "JJR", "NN", "NNS")
    return is_nonfinite and all(tree.xpos[helper] in ("TO", "VB") for helper in helpers)


def _continues_a_chain(tree: Tree, word: int) -> bool:
    head = tree.heads[word]
    return head == word - 1 != ROOT and tree.relations[head] in _ADPOSITIONS


def _demote(tree: Tree, first: int) -> None:
    governor, last = tree.heads[first], first
    subtype = "agent" if tree.relations[first] == "agent" else ""
    # *out of*, *because of*
    while last + 1 in tree.children[last] and (
        tree.relations[last + 1] in ("prep", "pcomp") and tree.upos[last + 1] == "ADP"
    ):
        last += 1
    objects = [
        child
        for part in range(first, last + 1)
        for child in tree.children[part]
        if tree.relations[child] in ("pobj", "pcomp") and not first <= child <= last
    ]
    for part in range(first + 1, last + 1):
        tree.attach(part, first, "fixed")
    if not objects:
        tree.relabel(first, "obl")
    elif tree.relations[objects[0]] == "pcomp" and tree.upos[objects[0]] in ("VERB", "AUX"):
        tree.attach(objects[0], governor, "advcl")
        tree.attach(first, objects[0], "mark")
    else:
        tree.attach(objects[0], governor, "obl", subtype)
        tree.attach(first, objects[0], "case")
