"""Pronouns that stand for the clause's subject, or for the noun that the clause describes."""

from verblattice.clauses.tree import Tree
from verblattice.languages import Language
from verblattice.records.sentence import ROOT

LONGEST_CHAIN = 3
"""Of verbs that share one subject, as in *I want to try to wash myself*."""


def is_reflexive(tree: Tree, word: int, language: Language) -> bool:
    """By the word alone."""
    return tree.upos[word] in ("PRON", "PART") and (
        tree.lemmas[word] in language.reflexives
        or tree.forms[word].lower() in language.reflexives
        or (tree.feature(word, "Reflex") == "Yes" and not tree.feature(word, "Poss"))
    )


def is_reflexive_object(tree: Tree, word: int, language: Language) -> bool:
    """Many languages have no reflexive for *me* and *you*, and use the plain pronoun."""
    own = tree.upos[word] == "PRON" and language.person_of.get(tree.forms[word].lower())
    if own and (person := _person(tree, tree.heads[word], language)):
        return own == person
    return is_reflexive(tree, word, language)


def _person(tree: Tree, clause: int, language: Language) -> str | None:
    for _ in range(LONGEST_CHAIN):
        for verb in (clause, *tree.dependents(clause, "aux"), *tree.dependents(clause, "cop")):
            # A verb's features may be those of a pronoun that is written onto it.
            if (person := tree.feature(verb, "Person")) and not tree.feature(verb, "PronType"):
                return person + tree.feature(verb, "Number")
        for subject in tree.dependents(clause, "nsubj"):
            return language.person_of.get(tree.forms[subject].lower(), "3")
        if tree.relations[clause] not in ("xcomp", "conj") or tree.heads[clause] == ROOT:
            break
        clause = tree.heads[clause]
    return None


def is_relative(tree: Tree, word: int, language: Language) -> bool:
    return tree.upos[word] in ("PRON", "DET") and (
        "Rel" in tree.feature(word, "PronType") or tree.lemmas[word] in language.relatives
    )


def antecedent(tree: Tree, clause: int) -> int | None:
    is_attribute = tree.relations[clause] == "acl" and tree.heads[clause] != ROOT
    return tree.heads[clause] if is_attribute else None
