"""What form a verb has. Parsers differ in what they say of it, so each test has several signs."""

from verblattice.clauses.predicates import Predicate
from verblattice.clauses.tree import Tree
from verblattice.languages import Language
from verblattice.records.lemmas import clean_lemma
from verblattice.records.sentence import ROOT


def is_gerund(tree: Tree, clause: int, language: Language) -> bool:
    """*calling*, and also *being called* and *being late*."""
    helpers = (c for c in tree.children[clause] if tree.relations[c] in ("aux", "cop"))
    verb, ending = next(helpers, clause), language.gerund_ending
    form = tree.forms[verb].lower()
    return tree.feature(verb, "VerbForm") == "Ger" or (
        bool(ending) and form.endswith(ending) and form != tree.lemmas[verb]
    )


def is_infinitive(tree: Tree, clause: int) -> bool:
    """With no subject of its own, and no finite auxiliary."""
    words = [clause, *(c for c in tree.children[clause] if tree.relations[c] in ("aux", "cop"))]
    forms = {tree.feature(word, "VerbForm") for word in words}
    return "Inf" in forms and "Fin" not in forms and not tree.dependents(clause, "nsubj")


def is_past_participle(tree: Tree, verb: int, language: Language) -> bool:
    """One that has no auxiliary."""
    return (
        tree.xpos[verb] in language.past_participle_tags
        or (
            tree.feature(verb, "VerbForm") == "Part"
            and tree.feature(verb, "Tense") in ("Past", "")
            and tree.feature(verb, "Voice") in ("Pass", "")
            and language.has_passive_past_participle
        )
    ) and not tree.dependents(verb, "aux")


def is_passive(tree: Tree, predicate: Predicate, language: Language) -> bool:
    verb = predicate.verb
    if predicate.is_copula or tree.lemmas[verb] in language.middle_verbs:
        return False
    if is_deponent(tree, verb, language) or (
        language.passive_may_be_middle and tree.dependents(verb, "obj")
    ):
        return False
    if _is_marked_passive(tree, predicate.top, language):
        return True
    if tree.lemmas[verb] in language.unaccusatives:
        return False
    if tree.feature(verb, "Voice").endswith("Pass"):
        return not language.passive_may_be_middle or tree.feature(verb, "VerbForm") == "Part"
    if not is_past_participle(tree, verb, language):
        return False
    relation, head = tree.relations[verb], tree.heads[verb]
    if tree.dependents(verb, "cop"):
        return True
    if relation == "conj":  # *was born and raised*
        return head != ROOT and _is_marked_passive(tree, head, language)
    return relation in ("acl", "advcl") and tree.subtypes[verb] != "relcl"


def is_deponent(tree: Tree, verb: int, language: Language) -> bool:
    return bool(language.deponents and language.deponents.fullmatch(tree.lemmas[verb]))


def derived_stem(tree: Tree, verb: int, language: Language) -> str | None:
    """The lemma of Turkish *öldür*, to kill, is *öl*, to die. Its form has the stem we need."""
    lemma, voice = tree.lemmas[verb], tree.feature(verb, "Voice")
    if voice == "Pass" and lemma not in language.middle_verbs:
        voice = "CauPass"
    form, suffix = clean_lemma(tree.forms[verb]), language.voice_suffixes.get(voice)
    found = suffix.match(form, len(lemma)) if suffix else None
    return form[: found.end()] if found else None


def _is_marked_passive(tree: Tree, clause: int, language: Language) -> bool:
    for child in tree.children[clause]:
        subtype = tree.subtypes[child]
        if subtype == "pass" or (subtype == "agent" and _may_have_agent(tree, clause, language)):
            return True
        if tree.relations[child] == "aux" and tree.lemmas[child] in language.passive_auxiliaries:
            return True
    return False


def _may_have_agent(tree: Tree, clause: int, language: Language) -> bool:
    return not (tree.dependents(clause, "obj") or is_causative(tree, clause, language))


def is_causative(tree: Tree, clause: int, language: Language) -> bool:
    return any(
        tree.subtypes[word] == "caus" or tree.lemmas[word] in language.causative_auxiliaries
        for word in tree.dependents(clause, "aux")
    )
