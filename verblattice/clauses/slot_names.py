"""The names that adpositions, cases and markers give to slots."""

from typing import NamedTuple

from verblattice.clauses.tree import Tree
from verblattice.languages import Language

UNMARKED_CASES = frozenset(("", "Nom", "Acc"))
OBJECT_CASES = UNMARKED_CASES | {"Abs", "Par"}


class Name(NamedTuple):
    slot: str
    markers: tuple[int, ...]
    """The words that spell it."""


def adposition(tree: Tree, words: list[int], language: Language) -> Name:
    """Of `case` or `mark` words. Its slot is empty if they all are silent."""
    silent = language.silent_adpositions
    if len(words) == 1 and not tree.children[words[0]] and tree.upos[words[0]] == "ADP":
        lemma = tree.lemmas[words[0]]  # The usual case, in a tenth of the time.
        lemma = language.adposition_spellings.get(lemma, lemma)
        return Name("" if lemma in silent else lemma, (words[0],))
    phrase = sorted(part for word in words for part in (word, *tree.dependents(word, "fixed")))
    parts = [
        part
        for part in phrase
        if tree.lemmas[part] not in silent
        and (tree.upos[part] != "PART" or len(phrase) == 1 or tree.relations[part] == "fixed")
    ]
    # The lemma of *according* is *accord*.
    names = (tree.forms[part].lower() for part in parts)
    spelt = dict.fromkeys(language.adposition_spellings.get(name, name) for name in names)
    return Name(("" if language.is_unspaced else " ").join(spelt), tuple(parts))


def with_case(tree: Tree, slot: str, noun: int, language: Language) -> str:
    """*an den Chef* is `an.ACC`, and *an dem Buch* is `an`."""
    case = language.second_cases.get(slot)
    return f"{slot}.{case.upper()}" if case and _case(tree, noun) == case else slot


def case_slot(tree: Tree, noun: int, language: Language) -> str | None:
    """For a noun with no adposition. None if its case is that of a subject or an object."""
    case = _case(tree, noun)
    if case == "Dat":
        return language.indirect_object
    if tree.upos[noun] == "ADV" or (tree.upos[noun] == "ADJ" and case in ("Ess", "Gen")):
        return None  # Its ending makes an adverb of it, or a date.
    if case in UNMARKED_CASES or "Acc" in case:
        return None
    return language.adposition_spellings.get(case) or case.partition(",")[0].upper()


def object_slot(tree: Tree, noun: int, usual: str, language: Language) -> str:
    """An object in an oblique case is named by that, as an oblique is."""
    case = _case(tree, noun)
    if case in language.object_cases:
        return language.object_cases[case]
    if case in OBJECT_CASES or (case == language.negative_object_case and _is_negated(tree, noun)):
        return usual
    return case_slot(tree, noun, language) or usual


def _case(tree: Tree, noun: int) -> str:
    """A Slavic numeral takes the phrase's case, and puts its noun in the genitive."""
    case = tree.feature(noun, "Case")
    for child in tree.children[noun] if case == "Gen" else ():
        if tree.relations[child] == "nummod" or tree.subtypes[child] == "numgov":
            return tree.feature(child, "Case").replace("Gen", "")
    return case


def _is_negated(tree: Tree, noun: int) -> bool:
    """Negation reaches down through infinitives."""
    verbs = [tree.heads[noun]]
    if tree.relations[verbs[0]] == "xcomp":
        verbs.append(tree.heads[verbs[0]])
    return any(tree.feature(w, "Polarity") == "Neg" for verb in verbs for w in tree.children[verb])
