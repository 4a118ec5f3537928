"""The slots of one clause."""

from msgspec import Struct

from verblattice.clauses.fillers import (
    SELF,
    antecedent,
    filler,
    has_letters,
    is_reflexive,
    is_relative,
)
from verblattice.clauses.languages import Language
from verblattice.clauses.tree import Tree
from verblattice.records.limits import MAX_WORD

COMPLEMENTS = frozenset(("obj", "iobj", "obl", "ccomp", "xcomp"))
TIME_AND_MEASURE = frozenset(("tmod", "npmod", "unmarked"))
PASSIVE = frozenset(("pass", "agent"))
UNMARKED_CASES = frozenset(("", "Nom", "Acc"))


class Element(Struct, gc=False):
    filler: str | None = None
    word: int | None = None
    """The word that fills the slot, or that leaves it free."""
    markers: tuple[int, ...] = ()
    """The words that name the slot."""


class SlotFinder:
    """Has a method for each relation that can give a slot."""

    def __init__(self, tree: Tree, language: Language, verb: int, predicate: int) -> None:
        self._tree, self._language, self._verb = tree, language, verb
        self._predicate = predicate
        # The word whose place in the tree is the clause's.
        self._top = verb if tree.heads[predicate] == verb else predicate
        self._elements: dict[str, Element] = {}
        self._patient: Element | None = None
        self._is_passive = tree.feature(verb, "Voice") == "Pass"
        self._stranded = False

    def find(self, particles: list[int]) -> dict[str, Element]:
        tree, verb, predicate = self._tree, self._verb, self._predicate
        words = tree.children[verb]
        if predicate != verb:
            words = tuple(w for w in words + tree.children[predicate] if w not in (verb, predicate))
            self._add("PRED", self._element(predicate))
        for particle in particles:
            words += tuple(tree.dependents(particle, "obl"))
        self._is_passive |= not PASSIVE.isdisjoint(map(tree.subtypes.__getitem__, words))
        for word in words:
            if rule := _RULES.get(tree.relations[word]):
                rule(self, word)
        self._add_what_is_understood(words)
        return {"SBJ": Element()} | self._elements

    def _subject(self, word: int) -> None:
        tree = self._tree
        expletives = self._language.expletive_subjects.get(tree.lemmas[self._verb], ())
        if expletives and tree.sentence.forms[word].lower() in expletives:
            self._add("EXPL", Element(tree.lemmas[word][:MAX_WORD] or None, word))
        elif tree.subtypes[word] == "outer":
            pass  # It belongs to a copula around this clause.
        elif self._is_passive:
            self._patient = self._element(word)
        else:
            self._add("SBJ", self._element(word))

    def _clausal_subject(self, word: int) -> None:
        if self._is_passive:
            self._add("CCOMP", Element())

    def _object(self, word: int, slot: str = "OBJ") -> None:
        if is_reflexive(self._tree, word, self._language):
            self._add("REFL", Element(None, word, (word,)))
        else:
            self._add(slot, self._element(word))

    def _indirect_object(self, word: int) -> None:
        self._object(word, "IOBJ")

    def _expletive(self, word: int) -> None:
        tree = self._tree
        if tree.subtypes[word] in ("pass", "impers"):
            return
        if tree.subtypes[word] == "pv" or is_reflexive(tree, word, self._language):
            self._add("REFL", Element(None, word, (word,)))
        else:
            self._add("EXPL", Element(tree.lemmas[word][:MAX_WORD] or None, word))

    def _oblique(self, word: int) -> None:
        tree, language = self._tree, self._language
        subtype, cases = tree.subtypes[word], tree.dependents(word, "case")
        if subtype == "agent":
            self._add("SBJ", self._element(word))
        elif cases:
            name, markers = self._adposition(cases)
            if subtype == "arg" and name == language.dative_adposition:
                self._indirect_object(word)
            else:
                self._add_oblique(name, word, markers)
        elif tree.upos[word] == "ADP":
            name, markers = self._adposition([word])
            self._add(name, Element(None, None, markers))
            self._stranded = True
        elif tree.lemmas[word] in language.pronominal_adverbs:
            self._adverb(word)
        elif subtype not in TIME_AND_MEASURE:
            case = tree.feature(word, "Case")
            if subtype == "arg" and ("Dat" in case or is_reflexive(tree, word, language)):
                self._indirect_object(word)
            elif case not in UNMARKED_CASES:
                self._add_oblique(case.partition(",")[0].upper(), word, ())

    def _nominal(self, word: int) -> None:
        """Older treebanks attach obliques as `nmod`."""
        if self._tree.subtypes[word] in ("", "obl", "agent"):
            self._oblique(word)

    def _adverb(self, word: int) -> None:
        if adposition := self._language.pronominal_adverbs.get(self._tree.lemmas[word]):
            self._add(adposition, Element(None, None, (word,)))

    def _clause(self, word: int) -> None:
        self._add("CCOMP", Element(None, None, tuple(self._tree.dependents(word, "mark")[:1])))

    def _open_complement(self, word: int) -> None:
        tree = self._tree
        marks = [child for child in tree.children[word] if self._is_marker(child)]
        if tree.upos[word] in ("VERB", "AUX") or tree.dependents(word, "cop"):
            is_bare = not marks and tree.upos[word] == "VERB" and not self._has_infixed_marker(word)
            self._add("XCOMP", self._element(word) if is_bare else Element(None, None, (*marks,)))
        elif marks:
            name, markers = self._adposition(marks)
            self._add_oblique(name, word, markers)
        elif tree.dependents(self._verb, "expl") and not tree.dependents(self._verb, "nsubj"):
            self._add("SBJ", self._element(word))  # spaCy's *there is a way*
        else:
            self._add("PRED", self._element(word))

    def _adverbial_clause(self, word: int) -> None:
        tree, ending = self._tree, self._language.gerund_ending
        if ending and tree.sentence.forms[word].endswith(ending):
            for mark in tree.dependents(word, "mark")[:1]:
                if tree.lemmas[mark] in self._language.gerund_adpositions and mark > self._verb:
                    self._add(tree.lemmas[mark], Element(None, None, (mark,)))

    def _add_what_is_understood(self, words: tuple[int, ...]) -> None:
        tree, verb, has = self._tree, self._verb, self._elements
        relations = set(map(tree.relations.__getitem__, words))
        noun = antecedent(tree, self._top)
        if noun is not None and "nsubj" not in relations and self._is_bare_participle(relations):
            self._patient = self._element(noun)
        elif self._is_passive and not relations & {"nsubj", "csubj", "expl"}:
            # At the root, a passive with no subject is impersonal: *hier wird getanzt*.
            self._patient = None if tree.relations[verb] == "root" else Element()
        if self._patient is not None:
            # In *he was looked at*, the subject is the adposition's.
            if not self._stranded:
                self._add("IOBJ" if "OBJ" in has else "OBJ", self._patient)
        elif tree.relations[verb] == "conj" and relations.isdisjoint(COMPLEMENTS):
            for shared in tree.dependents(tree.heads[verb], "obj"):
                if shared > verb:
                    self._object(shared)
        elif noun is not None and self._has_object_gap(noun, words, relations):
            self._add("OBJ", self._element(noun))
        # A verb that governs an infinitive agrees with the infinitive's object.
        if tree.feature(verb, "Definite") in ("Def", "2") and not has.keys() & {"REFL", "XCOMP"}:
            has.setdefault("OBJ", Element())

    def _is_bare_participle(self, relations: set[str]) -> bool:
        """*the part taken by women*"""
        tree, verb = self._tree, self._verb
        if tree.subtypes[verb] == "relcl" or (not self._is_passive and "aux" in relations):
            return False
        is_past = tree.feature(verb, "VerbForm") == "Part" and tree.feature(verb, "Tense") == "Past"
        is_tagged_so = tree.sentence.xpos[verb] in self._language.past_participle_tags
        return self._is_passive or is_past or is_tagged_so

    def _has_object_gap(self, noun: int, words: tuple[int, ...], relations: set[str]) -> bool:
        """*the decision she made*"""
        tree, language = self._tree, self._language
        return (
            language.adverbial_antecedents is not None
            and tree.lemmas[noun] not in language.adverbial_antecedents
            and tree.subtypes[self._verb] == "relcl"
            and tree.relations[words[0] if words else self._verb] == "nsubj"
            and relations.isdisjoint(("obj", "ccomp", "xcomp"))
            and not self._stranded
            and self._predicate == self._verb
            and not any(is_relative(tree, word, language) for word in words)
            and not any(tree.subtypes[w] == "poss" for w in tree.children[words[0]])
        )

    def _is_marker(self, word: int) -> bool:
        """spaCy calls the *to* of an infinitive `aux`."""
        relation = self._tree.relations[word]
        return relation in ("mark", "case") or (
            relation == "aux" and self._tree.upos[word] == "PART"
        )

    def _has_infixed_marker(self, word: int) -> bool:
        return self._tree.sentence.xpos[word] in self._language.marked_infinitive_tags

    def _adposition(self, words: list[int]) -> tuple[str, tuple[int, ...]]:
        tree = self._tree
        if len(words) == 1 and not tree.children[words[0]] and tree.upos[words[0]] == "ADP":
            return tree.lemmas[words[0]], (words[0],)  # The usual case, in a tenth of the time.
        parts = sorted(part for word in words for part in (word, *tree.dependents(word, "fixed")))
        # The lemma of *according* is *accord*.
        names = [
            tree.lemmas[part] if tree.upos[part] == "ADP" else tree.sentence.forms[part].lower()
            for part in parts
            if tree.upos[part] != "PART" or len(parts) == 1 or tree.relations[part] == "fixed"
        ]
        return " ".join(dict.fromkeys(names)), tuple(parts)

    def _add_oblique(self, slot: str, word: int, markers: tuple[int, ...]) -> None:
        if is_reflexive(self._tree, word, self._language):
            self._add(slot, Element(SELF, word, markers))
        else:
            self._add(slot, self._element(word, markers))

    def _element(self, word: int, markers: tuple[int, ...] = ()) -> Element:
        tree, language = self._tree, self._language
        if is_relative(tree, word, language) and (noun := antecedent(tree, self._top)) is not None:
            word = noun
        return Element(filler(tree, word, language), word, markers)

    def _add(self, slot: str, element: Element) -> None:
        """Of two like slots, the filled one stays, and then the nearer."""
        rival = self._elements.get(slot)
        if rival is None:
            if len(slot) <= MAX_WORD and has_letters(slot):
                self._elements[slot] = element
        elif self._remoteness(element) < self._remoteness(rival):
            self._elements[slot] = element

    def _remoteness(self, element: Element) -> tuple[bool, int]:
        word = min(element.markers, default=0) if element.word is None else element.word
        return element.filler is None, abs(word - self._verb)


_RULES = {
    "nsubj": SlotFinder._subject,
    "csubj": SlotFinder._clausal_subject,
    "obj": SlotFinder._object,
    "iobj": SlotFinder._indirect_object,
    "expl": SlotFinder._expletive,
    "obl": SlotFinder._oblique,
    "nmod": SlotFinder._nominal,
    "advmod": SlotFinder._adverb,
    "ccomp": SlotFinder._clause,
    "xcomp": SlotFinder._open_complement,
    "advcl": SlotFinder._adverbial_clause,
}
