"""Which words head a clause."""

from itertools import compress, count

from msgspec import Struct

from verblattice.clauses.tree import Tree
from verblattice.languages import Language
from verblattice.records.sentence import ROOT

NOT_A_HEAD = frozenset("amod aux case cc compound cop fixed flat goeswith mark reparandum".split())
NOMINAL = frozenset(("nsubj", "obj", "obl", "nmod"))
VERBAL = frozenset(("VERB", "AUX"))


class Predicate(Struct, gc=False):
    verb: int
    top: int
    """The word whose place in the tree is the clause's. It is the verb itself, but for a copula,
    and for a light verb that hangs under its noun."""
    is_copula: bool = False


def predicates(tree: Tree, language: Language) -> list[Predicate]:
    found = []
    # Most words are no verbs, and are passed over without a turn of the loop.
    is_verbal = map(VERBAL.__contains__, tree.upos)
    for word in range(len(tree.upos)) if "cop" in tree.relations else compress(count(), is_verbal):
        relation, head = tree.relations[word], tree.heads[word]
        if relation not in NOT_A_HEAD:
            tag = tree.upos[word]
            if language.is_verb_final and relation == "advcl" and word > head:
                continue  # It is the second half of a compound verb.
            if (tag == "VERB" and not _is_used_as_noun(tree, word)) or (
                tag == "AUX" and _has_complement(tree, word)
            ):
                found.append(Predicate(word, word))
        elif head == ROOT:
            continue
        elif relation == "cop":
            if _is_predicative(tree, head, word, language):
                found.append(Predicate(word, head, is_copula=True))
        elif _is_light_verb(tree, word):
            found.append(Predicate(word, head))
        elif _marks_a_passive_adjective(tree, word):
            found.append(Predicate(head, head))
    return found


def _is_used_as_noun(tree: Tree, verb: int) -> bool:
    """As in *the following*, or beside a light verb."""
    is_determined = tree.relations[verb] in NOMINAL and bool(tree.dependents(verb, "det"))
    return is_determined or _has_light_verb(tree, verb)


def _is_light_verb(tree: Tree, word: int) -> bool:
    """Turkish and Persian treebanks hang it under the noun before it."""
    return (
        tree.relations[word] == "compound"
        and tree.subtypes[word] in ("", "lvc")
        and tree.upos[word] in VERBAL
        and word > tree.heads[word]
    )


def _has_light_verb(tree: Tree, word: int) -> bool:
    return "compound" in tree.relations and any(
        _is_light_verb(tree, child) for child in tree.children[word]
    )


def _is_predicative(tree: Tree, word: int, copula: int, language: Language) -> bool:
    """*is aware*, or *is in charge*. A bare noun, as in *is a doctor*, makes no construction."""
    if tree.upos[word] == "ADJ":
        return not _has_light_verb(tree, word)
    # An adposition beyond the copula belongs to the whole clause: *por ser el jefe*.
    return tree.upos[word] not in VERBAL and any(
        tree.upos[marker] == "ADP" and not min(marker, word) < copula < max(marker, word)
        for marker in tree.dependents(word, "case")
        if tree.lemmas[marker] not in language.silent_adpositions
    )


def _has_complement(tree: Tree, auxiliary: int) -> bool:
    """In spaCy's trees a copula is the head, and *have* may be tagged as an auxiliary."""
    if predicatives := tree.dependents(auxiliary, "xcomp"):
        return tree.upos[predicatives[0]] == "ADJ"
    return any(
        tree.relations[child] in ("obj", "obl") and not tree.subtypes[child]
        for child in tree.children[auxiliary]
    )


def _marks_a_passive_adjective(tree: Tree, word: int) -> bool:
    """Slavic treebanks tag a passive participle as an adjective, with its verb for a lemma."""
    head = tree.heads[word]
    return (
        tree.upos[head] == "ADJ"
        and tree.feature(head, "VerbForm") == "Part"
        and [word] == [child for child in tree.children[head] if _is_passive_aux(tree, child)][:1]
    )


def _is_passive_aux(tree: Tree, word: int) -> bool:
    return tree.relations[word] == "aux" and tree.subtypes[word] == "pass"
