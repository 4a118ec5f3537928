"""The slots that nouns, pronouns and adverbs give. There is a rule for each relation."""

from verblattice.clauses.fillers import expletive
from verblattice.clauses.frame import Element, Frame
from verblattice.clauses.headwords import PARTICLE_SUBTYPES, is_phrase, without_pronouns
from verblattice.clauses.pronouns import is_reflexive_object
from verblattice.clauses.slot_names import adposition, case_slot, object_slot, with_case
from verblattice.clauses.verb_forms import derived_stem, is_causative, is_deponent
from verblattice.records.limits import MAX_WORD

TIME_AND_MEASURE = frozenset(("tmod", "npmod", "unmarked"))


def subject(frame: Frame, word: int) -> None:
    tree = frame.tree
    if tree.forms[word].lower() in frame.language.expletive_subjects.get(
        tree.lemmas[frame.verb], ()
    ):
        expletive_pronoun(frame, word)
    elif tree.subtypes[word] == "outer":
        pass  # It belongs to a copula around this clause.
    elif frame.is_passive:
        frame.patient = frame.element(word)
    else:
        frame.add("SBJ", frame.element(word))


def direct_object(frame: Frame, word: int) -> None:
    tree = frame.tree
    is_bare_adjective = tree.upos[word] == "ADJ" and not tree.dependents(word, "det")
    if (
        is_bare_adjective
        and frame.language.calls_predicatives_objects
        and not tree.dependents(word, "case")
    ):
        frame.add("PRED", frame.element(word))
    else:
        _object(frame, word, "OBJ")


def indirect_object(frame: Frame, word: int) -> None:
    if not _add_pronominal_adverb(frame, word):
        _object(frame, word, frame.language.indirect_object)


def _object(frame: Frame, word: int, slot: str) -> None:
    """Parsers call *en X* the object of *participar*. Only an object's own marker is ignored."""
    tree, language = frame.tree, frame.language
    cases = [case for case in tree.dependents(word, "case") if tree.upos[case] == "ADP"]
    markers = language.object_markers
    is_second = cases and slot == "OBJ" and len(tree.dependents(tree.heads[word], "obj")) > 1
    if markers is not None and (is_second or any(tree.lemmas[c] not in markers for c in cases)):
        oblique(frame, word)
    else:
        _add_object(frame, word, slot, tuple(cases))


def _add_object(frame: Frame, word: int, slot: str, markers: tuple[int, ...] = ()) -> None:
    if is_reflexive_object(frame.tree, word, frame.language):
        frame.add("REFL", Element(None, word, (word,)))
    else:
        frame.add(object_slot(frame.tree, word, slot, frame.language), frame.element(word, markers))


def expletive_pronoun(frame: Frame, word: int) -> None:
    tree = frame.tree
    # A passive has no object. Parsers call the *se* of *se puso el abrigo* one all the same.
    if tree.subtypes[word] == "impers" or (
        tree.subtypes[word] == "pass" and not tree.dependents(frame.top, "obj")
    ):
        return
    if tree.subtypes[word] == "pv" or is_reflexive_object(tree, word, frame.language):
        frame.add("REFL", Element(None, word, (word,)))
    elif tree.feature(word, "Case") in ("Acc", "Gen") and tree.dependents(frame.top, "obj"):
        pass  # It doubles the object.
    elif first := frame.elements.get("EXPL"):  # *il y a*
        first.filler = f"{first.filler} {expletive(tree, word)}"[:MAX_WORD]
        first.markers += (word,)
    else:
        frame.add("EXPL", Element(expletive(tree, word) or None, word))


def oblique(frame: Frame, word: int) -> None:
    tree, language = frame.tree, frame.language
    subtype = tree.subtypes[word]
    cases = tree.dependents(word, "case") or tree.dependents(word, "mark")
    if subtype == "agent" and frame.is_passive:
        frame.add("SBJ", frame.element(word))
    elif cases:
        slot, markers = adposition(tree, cases, language)
        if subtype == "arg" and slot == language.dative_adposition:
            _add_object(frame, word, language.indirect_object)
        else:
            frame.add_oblique(with_case(tree, slot, word, language), word, markers)
    elif tree.upos[word] == "ADP":
        if any(tree.upos[part] != "ADP" for part in tree.dependents(word, "fixed")):
            return  # *vor allem* is an adverb.
        slot, markers = adposition(tree, [word], language)
        frame.add_free(slot, *markers)
        frame.is_stranded = True
    elif _add_pronominal_adverb(frame, word) or subtype in TIME_AND_MEASURE:
        pass
    elif subtype == "arg" and tree.upos[word] == "PRON":
        _add_object(frame, word, language.indirect_object)
    elif case := case_slot(tree, word, language):
        frame.add_oblique(case, word, ())


def nominal_modifier(frame: Frame, word: int) -> None:
    """Older treebanks attach obliques as `nmod`."""
    subtype = frame.tree.subtypes[word]
    if subtype in ("", "obl", "agent"):
        oblique(frame, word)
    elif subtype == "poss" and frame.language.possessor_is_subject:
        subject(frame, word)


def adverb(frame: Frame, word: int) -> None:
    tree, language = frame.tree, frame.language
    if tree.children[word] and (
        _add_fixed_phrase(frame, word) or _add_adverb_with_adposition(frame, word)
    ):
        return
    if _add_pronominal_adverb(frame, word) or not language.adverbs or frame.predicate.is_copula:
        return
    # An adverb before an English verb is seldom part of its meaning.
    if (word > frame.verb or language.fuses_particles) and language.adverbs.fullmatch(
        tree.lemmas[word]
    ):
        frame.add("ADV", Element(tree.lemmas[word][:MAX_WORD], word))


def _add_fixed_phrase(frame: Frame, word: int) -> bool:
    """*llegar a tiempo*, where the noun hangs under its adposition."""
    tree, rest = frame.tree, frame.tree.dependents(word, "fixed")
    is_phrase_after_verb = tree.upos[word] == "ADP" and rest == [word + 1] and word > frame.verb
    if (
        found := is_phrase_after_verb
        and frame.language.has_nouns_in_verbs
        and tree.upos[word + 1] == "NOUN"
    ):
        frame.add_oblique(tree.lemmas[word], word + 1, (word,))
    return found


def _add_adverb_with_adposition(frame: Frame, word: int) -> bool:
    """*next to the door*, or *from here*."""
    tree, language = frame.tree, frame.language
    if cases := [case for case in tree.dependents(word, "case") if tree.upos[case] == "ADP"]:
        slot, markers = adposition(tree, cases, language)
        frame.add_free(slot, *markers)
        return True
    is_plain = tree.lemmas[word] not in language.pronominal and word not in frame.parts
    for noun in tree.children[word] if is_plain else ():
        cases = tree.dependents(noun, "case") if tree.relations[noun] in ("obl", "nmod") else []
        if cases[:1] == [word + 1] and (name := adposition(tree, cases, language)).slot:
            slot = f"{tree.forms[word].lower()} {name.slot}"
            frame.add_oblique(slot, noun, (word, *name.markers))
            return True
    return False


def predicative_modifier(frame: Frame, word: int) -> None:
    """Some treebanks call the *happy* of *become happy* a modifier."""
    if frame.tree.upos[word] == "ADJ" and frame.tree.lemmas[frame.verb] in frame.language.copulas:
        frame.add("PRED", frame.element(word))


def phrasal_particle(frame: Frame, word: int) -> None:
    tree = frame.tree
    if tree.subtypes[word] in PARTICLE_SUBTYPES and is_phrase(tree, word):
        if tree.upos[word] == "ADP" and (rest := tree.dependents(word, "fixed")):
            frame.add_oblique(tree.lemmas[word], rest[-1], (word,))
        else:
            oblique(frame, word)
    elif frame.language.has_nouns_in_verbs and tree.upos[word] == "NOUN" and word > frame.verb:
        (oblique if tree.dependents(word, "case") else direct_object)(frame, word)


def voice(frame: Frame) -> None:
    """A causative's slots are not its plain verb's, nor are a middle's. So a slot marks each,
    unless the headword does."""
    tree, verb, language = frame.tree, frame.verb, frame.language
    marked = tree.feature(verb, "Voice")
    if (marked.startswith("Cau") and not derived_stem(tree, verb, language)) or (
        language.causative_auxiliaries and is_causative(tree, frame.top, language)
    ):
        frame.add_free("CAUS")
    may_be_middle = marked == "Pass" and language.passive_may_be_middle
    if may_be_middle and not frame.is_passive and not is_deponent(tree, verb, language):
        frame.add_free("MID")


def pronoun_in_verb(frame: Frame) -> None:
    """spaCy leaves *levantarse* one word, with the lemma *levantar él*."""
    tree, verb, language = frame.tree, frame.verb, frame.language
    if without_pronouns(tree.lemmas[verb], language) == tree.lemmas[verb]:
        return
    case, form = tree.feature(verb, "Case"), tree.forms[verb].lower()
    words = {*tree.lemmas[verb].split(), form[-2:]}
    is_said = tree.feature(verb, "Reflex") == "Yes" or " " not in tree.lemmas[verb]
    if is_said or not language.reflexives.isdisjoint(words):
        frame.add_free("REFL")
    elif case:
        frame.add_free("OBJ" if "Acc" in case and "OBJ" not in frame.elements else "IOBJ")


def _add_pronominal_adverb(frame: Frame, word: int) -> bool:
    if slot := frame.language.adposition_of.get(frame.tree.lemmas[word]):
        frame.add_free(slot, word)
    return bool(slot)
