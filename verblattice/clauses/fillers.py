"""What a word puts in its slot."""

import re

from verblattice.clauses.tree import Tree
from verblattice.languages import Language
from verblattice.records.limits import MAX_WORD

SELF = "SELF"
CONTENT = frozenset(("NOUN", "ADJ", "ADV", "VERB"))

has_letters = re.compile(r"[^\W\d_]").search
_LAST_WORD = re.compile(r"\w\w+$")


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


def expletive(tree: Tree, word: int) -> str:
    """Its form, as the lemma of French *il* is *lui*; but its lemma, if the form is cut short."""
    whole = _LAST_WORD.search(tree.forms[word][-MAX_WORD:].lower())
    return whole[0] if whole else tree.lemmas[word][:MAX_WORD]
