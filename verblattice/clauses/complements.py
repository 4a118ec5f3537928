"""The slots that clauses and predicatives give. There is a rule for each relation."""

from verblattice.clauses.frame import Element, Frame
from verblattice.clauses.predicates import VERBAL
from verblattice.clauses.slot_names import UNMARKED_CASES, adposition
from verblattice.clauses.tree import Tree
from verblattice.clauses.verb_forms import is_gerund, is_infinitive, is_past_participle
from verblattice.records.limits import MAX_WORD


def clausal_subject(frame: Frame, word: int) -> None:
    """It is a slot of its own in a passive, and after its predicate: *it is hard to say*."""
    if frame.is_passive or word > frame.top:
        clause(frame, word)


def clause(frame: Frame, word: int) -> None:
    if is_infinitive(frame.tree, word):
        _nonfinite(frame, word)
    else:
        frame.add_free("CCOMP", *frame.tree.dependents(word, "mark")[:1])


def quotation(frame: Frame, word: int) -> None:
    if frame.tree.subtypes[word] == "obj":
        frame.add_free("CCOMP")


def open_complement(frame: Frame, word: int) -> None:
    tree = frame.tree
    if tree.upos[word] in VERBAL or tree.dependents(word, "cop"):
        _nonfinite(frame, word)
    elif marks := _markers(tree, word):
        slot, markers = adposition(tree, marks, frame.language)
        frame.add_oblique(slot, word, markers)
    elif tree.upos[word] != "ADJ" and _is_existential(tree, frame.verb):
        frame.add("SBJ", frame.element(word))
    else:
        frame.add("PRED", frame.element(word))


def adverbial_clause(frame: Frame, word: int) -> None:
    """Treebanks and parsers call many a governed clause adverbial: *empezar a leer*."""
    tree, language = frame.tree, frame.language
    marks = _markers(tree, word)
    if not marks or marks[0] < frame.verb or tree.dependents(marks[0], "fixed"):
        return
    if tree.upos[word] not in VERBAL and not tree.dependents(word, "cop"):
        if tree.lemmas[marks[0]] in language.predicative_markers:
            frame.add_oblique(tree.lemmas[marks[0]], word, (marks[0],))
    elif tree.lemmas[marks[0]] not in language.clause_adpositions and not _follows_adjective(
        tree, word, marks[0]
    ):
        pass
    elif is_gerund(tree, word, language) if language.gerund_ending else is_infinitive(tree, word):
        _nonfinite(frame, word)
    elif len(marks) == 2 and tree.upos[marks[1]] == "SCONJ":  # *leda till att*
        frame.add_free(tree.lemmas[marks[0]], marks[0])


def _follows_adjective(tree: Tree, word: int, mark: int) -> bool:
    """*listo para ir*"""
    return (
        tree.upos[mark] == "ADP" and tree.heads[word] == mark - 1 and tree.upos[mark - 1] == "ADJ"
    )


def clause_of_noun(frame: Frame, word: int) -> None:
    """*make an effort to go*, or *have trouble in finding*."""
    tree = frame.tree
    if not tree.subtypes[word] and is_infinitive(tree, word) and _markers(tree, word):
        _nonfinite(frame, word)
    else:
        adverbial_clause(frame, word)


def _nonfinite(frame: Frame, word: int) -> None:
    tree, language = frame.tree, frame.language
    # Some treebanks fix the marker to the verb that governs it.
    marks = _markers(tree, word) or tree.dependents(tree.heads[word], "fixed")
    for copula in tree.dependents(word, "cop")[:1]:  # The *in* of *to be in town* is not one.
        marks = [mark for mark in marks if not min(copula, word) < mark < max(copula, word)]
    own = [mark for mark in marks if tree.lemmas[mark] not in language.infinitive_markers]
    if is_gerund(tree, word, language):
        frame.add_free(adposition(tree, marks, language).slot or "GER", *marks)
    elif name := adposition(tree, own, language).slot:
        frame.add_free(f"XCOMP.{name}", *marks)
    elif tree.upos[word] != "VERB" or marks or tree.xpos[word] in language.marked_infinitive_tags:
        frame.add_free("XCOMP", *marks)
    elif is_past_participle(tree, word, language):
        # *get started*. A participle that agrees with its noun goes by its lemma.
        agrees = tree.feature(word, "Gender") or tree.feature(word, "Case")
        spelling = tree.lemmas[word] if agrees else tree.forms[word].lower()
        frame.add("PRED", Element(spelling[:MAX_WORD], word))
    elif (case := tree.feature(word, "Case")) not in UNMARKED_CASES:
        frame.add_free(f"XCOMP.{case.upper()}")
    else:
        frame.add("XCOMP", frame.element(word))


def _markers(tree: Tree, word: int) -> list[int]:
    """spaCy calls the *to* of an infinitive `aux`."""
    return [
        child
        for child in tree.children[word]
        if tree.relations[child] in ("mark", "case")
        or (tree.relations[child] == "aux" and tree.upos[child] == "PART")
    ]


def _is_existential(tree: Tree, verb: int) -> bool:
    """In spaCy's *there is a way*, the way is a predicative."""
    return tree.sentence.relations.count("attr") > 0 and bool(tree.dependents(verb, "expl"))
