"""What a word puts in its slot."""

import re

from verblattice.clauses.languages import Language
from verblattice.clauses.tree import Tree
from verblattice.records.limits import MAX_WORD
from verblattice.records.sentence import ROOT

SELF = "SELF"
CONTENT = frozenset(("NOUN", "ADJ", "ADV", "VERB"))

has_letters = re.compile(r"[^\W\d_]").search


def is_reflexive(tree: Tree, word: int, language: Language) -> bool:
    return tree.upos[word] == "PRON" and (
        tree.lemmas[word] in language.reflexives
        or (tree.feature(word, "Reflex") == "Yes" and not tree.feature(word, "Poss"))
    )


def is_relative(tree: Tree, word: int, language: Language) -> bool:
    return tree.upos[word] in ("PRON", "DET") and (
        "Rel" in tree.feature(word, "PronType") or tree.lemmas[word] in language.relatives
    )


def antecedent(tree: Tree, clause: int) -> int | None:
    is_attribute = tree.relations[clause] == "acl" and tree.heads[clause] != ROOT
    return tree.heads[clause] if is_attribute else None


def filler(tree: Tree, word: int, language: Language) -> str | None:
    """Pronouns, names and numbers leave the slot free."""
    lemma, kind = tree.lemmas[word], tree.feature(word, "PronType")
    if lemma in language.reciprocals:
        return language.reciprocals[lemma]
    if kind == "Rcp":
        parts = (word, *tree.dependents(word, "fixed")[:2])
        return " ".join(tree.lemmas[part] for part in parts)[:MAX_WORD]
    if tree.upos[word] not in CONTENT or lemma in language.pronominal:
        return None
    if kind and tree.upos[word] != "NOUN":
        return None
    is_word = len(lemma) <= MAX_WORD and has_letters(lemma)
    return lemma if is_word and not tree.feature(word, "NumType") else None
