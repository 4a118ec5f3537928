"""The slots of one clause: which words can give one, and by which rule."""

from collections.abc import Callable, Iterable

from verblattice.clauses import complements, nominals
from verblattice.clauses.frame import Element, Frame
from verblattice.clauses.predicates import Predicate
from verblattice.clauses.tree import Tree
from verblattice.clauses.understood import add_what_is_understood
from verblattice.languages import Language

Rules = dict[str, Callable[[Frame, int], None]]

OF_A_VERB: Rules = {
    "nsubj": nominals.subject,
    "obj": nominals.direct_object,
    "iobj": nominals.indirect_object,
    "expl": nominals.expletive_pronoun,
    "obl": nominals.oblique,
    "nmod": nominals.nominal_modifier,
    "advmod": nominals.adverb,
    "amod": nominals.predicative_modifier,
    "compound": nominals.phrasal_particle,
    "csubj": complements.clausal_subject,
    "ccomp": complements.clause,
    "parataxis": complements.quotation,
    "xcomp": complements.open_complement,
    "advcl": complements.adverbial_clause,
    "acl": complements.adverbial_clause,
}
OF_AN_ADJECTIVE: Rules = {
    relation: OF_A_VERB[relation]
    for relation in ("obl", "nmod", "iobj", "ccomp", "xcomp", "advcl", "acl")
}
OF_A_PARTICLE: Rules = {"obl": nominals.oblique}
DETERMINERS = frozenset(("det", "nummod", "amod", "compound"))


def _with_adposition(frame: Frame, word: int) -> None:
    tree = frame.tree
    is_marked = any(tree.upos[case] == "ADP" for case in tree.dependents(word, "case"))
    if is_marked and tree.subtypes[word] != "poss":
        nominals.oblique(frame, word)


OF_A_NOUN: Rules = {
    "nmod": _with_adposition,
    "obl": _with_adposition,
    "acl": complements.clause_of_noun,
    "advcl": complements.adverbial_clause,
}


def frame_of(tree: Tree, predicate: Predicate, parts: list[int], language: Language) -> Frame:
    frame, verb, top = Frame(tree, predicate, parts, language), predicate.verb, predicate.top
    words = tree.children[verb]
    if top != verb:
        words += tuple(word for word in tree.children[top] if word != verb)
    if predicate.is_copula and tree.upos[top] == "ADJ" and not tree.dependents(top, "case"):
        frame.add("PRED", frame.element(top))
    elif predicate.is_copula:
        nominals.oblique(frame, top)
        words = tuple(word for word in words if tree.relations[word] != "nmod")
    _apply(OF_A_VERB, frame, words)
    if predicate.is_copula and "PRED" in frame.elements:
        frame.lenders = {slot: "PRED" for slot in frame.elements if not slot.isupper()}
    for part in parts:
        if part != top:
            rules = OF_A_NOUN if tree.upos[part] == "NOUN" else OF_A_PARTICLE
            _apply(rules, frame, tree.children[part])
    _add_complements_of_complements(frame)
    nominals.voice(frame)
    if language.pronouns_in_verbs:
        nominals.pronoun_in_verb(frame)
    add_what_is_understood(frame, words)
    frame.elements = {"SBJ": Element()} | frame.elements
    return frame


def _apply(rules: Rules, frame: Frame, words: Iterable[int]) -> None:
    relations = frame.tree.relations
    for word in words:
        if rule := rules.get(relations[word]):
            rule(frame, word)


def _add_complements_of_complements(frame: Frame) -> None:
    """*make sure that*, *take a look at*, *be in charge of*. The verb's own slots come first."""
    tree, own = frame.tree, frame.elements
    frame.elements = {}
    for slot, element in own.items():
        if (word := element.word) is None or not element.filler or not tree.children[word]:
            continue
        if slot == "PRED" and tree.upos[word] != "NOUN" and word != frame.top:
            _apply(OF_AN_ADJECTIVE if tree.upos[word] == "ADJ" else {}, frame, tree.children[word])
        elif tree.upos[word] == "NOUN" and _is_part_of_predicate(frame, slot, element, word):
            _apply(OF_A_NOUN, frame, tree.children[word])
        for added in (other for other in frame.elements if other not in own):
            frame.lenders.setdefault(added, slot)
    frame.elements |= own


def _is_part_of_predicate(frame: Frame, slot: str, element: Element, noun: int) -> bool:
    """A light verb's object is, and so is any object that is bare: *lose track of*.

    After an adposition the noun must be bare, and the verb light: *get in touch with*.
    """
    tree, language = frame.tree, frame.language
    if frame.top not in (noun, tree.heads[noun]):
        return False  # It is a relative clause's antecedent.
    is_light = tree.lemmas[frame.verb] in language.light_verbs or tree.subtypes[noun] == "lvc"
    if slot == "OBJ":
        return is_light or _is_bare(frame, noun)
    is_copula = frame.predicate.is_copula or tree.upos[frame.verb] == "AUX"
    return bool(element.markers) and (is_light or is_copula) and _is_bare(frame, noun)


def _is_bare(frame: Frame, noun: int) -> bool:
    """Only in a language that has articles does that tell anything."""
    tree = frame.tree
    return (
        bool(frame.language.articles)
        and tree.forms[noun].lower() == tree.lemmas[noun]
        and not any(
            tree.relations[child] in DETERMINERS or tree.subtypes[child] == "poss"
            for child in tree.children[noun]
        )
    )
