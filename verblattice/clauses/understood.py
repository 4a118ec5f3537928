"""The slots that a clause has, though no word of its own stands in them."""

from verblattice.clauses import nominals
from verblattice.clauses.frame import Element, Frame
from verblattice.clauses.pronouns import antecedent, is_relative

COMPLEMENTS = frozenset(("obj", "iobj", "obl", "ccomp", "xcomp"))
SUBJECTS = frozenset(("nsubj", "csubj"))


def add_what_is_understood(frame: Frame, words: tuple[int, ...]) -> None:
    """`words` are the clause's own dependents."""
    tree, has = frame.tree, frame.elements
    relations = set(map(tree.relations.__getitem__, words))
    noun = antecedent(tree, frame.top)
    if frame.is_passive:
        _add_patient(frame, noun, relations)
    elif tree.relations[frame.top] == "conj" and relations.isdisjoint(COMPLEMENTS):
        for shared in tree.dependents(tree.heads[frame.top], "obj"):
            if shared > frame.verb:
                nominals.direct_object(frame, shared)
    elif noun is not None and _has_object_gap(frame, noun, words, relations):
        frame.add("OBJ", frame.element(noun))
    elif noun is not None and "SBJ" not in has and _is_active_participle(frame, relations):
        frame.add("SBJ", frame.element(noun))
    if "OBJ" in has and "IOBJ" not in has and _has_addressee(frame):
        has["IOBJ"] = has.pop("OBJ")
    # A verb that governs an infinitive agrees with the infinitive's object.
    if (
        frame.language.has_definite_conjugation
        and tree.feature(frame.verb, "Definite") in ("Def", "2")
        and has.keys().isdisjoint(("REFL", "XCOMP", "CCOMP"))
    ):
        has.setdefault("OBJ", Element())


def _add_patient(frame: Frame, noun: int | None, relations: set[str]) -> None:
    """A passive clause has the slots of the active one."""
    tree, language, patient = frame.tree, frame.language, frame.patient
    if patient is None and relations.isdisjoint(SUBJECTS) and "EXPL" not in frame.elements:
        if noun is not None and "mark" not in relations and tree.subtypes[frame.top] != "relcl":
            patient = frame.element(noun)  # *the part taken by women*
        elif not _is_impersonal(frame, relations):
            patient = Element()
    if patient is None or frame.is_stranded:
        return
    if "OBJ" not in frame.elements:
        frame.add("OBJ", patient)
    elif language.has_recipient_passive:
        frame.add("IOBJ", patient)


def _is_impersonal(frame: Frame, relations: set[str]) -> bool:
    """Of a passive with no subject: *hier wird getanzt*."""
    language, is_root = frame.language, frame.tree.relations[frame.top] == "root"
    has_clause_for_subject = "ccomp" in relations and not language.has_recipient_passive
    return (
        language.passive_is_impersonal
        or (language.needs_subjects and is_root)
        or has_clause_for_subject
    )


def _has_addressee(frame: Frame) -> bool:
    """Parsers differ on *told him that it rained*, and a passive does not show which it is."""
    is_told = frame.tree.lemmas[frame.verb] in frame.language.addressee_verbs
    return is_told and not frame.elements.keys().isdisjoint(("CCOMP", "XCOMP"))


def _is_active_participle(frame: Frame, relations: set[str]) -> bool:
    """*people living here*. A Turkish one with a possessor has that for its subject."""
    tree, verb = frame.tree, frame.verb
    return (
        tree.feature(verb, "VerbForm") in ("Part", "Ger")
        and relations.isdisjoint(("mark", "aux", "case"))
        and not tree.feature(verb, "Person[psor]")
        and tree.subtypes[frame.top] != "relcl"
    )


def _has_object_gap(frame: Frame, noun: int, words: tuple[int, ...], relations: set[str]) -> bool:
    """*the decision she made*"""
    tree, language = frame.tree, frame.language
    return (
        language.adverbial_antecedents is not None
        and tree.lemmas[noun] not in language.adverbial_antecedents
        and tree.subtypes[frame.top] == "relcl"
        and tree.relations[words[0] if words else frame.verb] == "nsubj"
        and relations.isdisjoint(("obj", "ccomp", "xcomp"))
        and not frame.is_stranded
        and not frame.predicate.is_copula
        and not any(is_relative(tree, word, language) for word in words)
        and not any(tree.subtypes[w] == "poss" for w in tree.children[words[0]])
    )
