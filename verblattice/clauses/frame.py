"""One clause's slots, as the rules fill them in."""

from msgspec import Struct

from verblattice.clauses.fillers import SELF, filler, has_letters
from verblattice.clauses.predicates import Predicate
from verblattice.clauses.pronouns import antecedent, is_reflexive, is_relative
from verblattice.clauses.tree import Tree
from verblattice.clauses.verb_forms import is_passive
from verblattice.languages import Language
from verblattice.records.limits import MAX_WORD


class Element(Struct, gc=False):
    filler: str | None = None
    word: int | None = None
    """The word that fills the slot, or that leaves it free."""
    markers: tuple[int, ...] = ()
    """The words that name the slot."""


class Frame:
    def __init__(
        self, tree: Tree, predicate: Predicate, parts: list[int], language: Language
    ) -> None:
        self.tree, self.language, self.predicate = tree, language, predicate
        self.verb, self.top = predicate.verb, predicate.top
        self.parts = parts
        """The headword's words besides the verb."""
        self.is_passive = is_passive(tree, predicate, language)
        self.elements: dict[str, Element] = {}
        self.lenders: dict[str, str] = {}
        """For each slot that is a filler's complement and not the verb's, that filler's slot."""
        self.patient: Element | None = None
        """A passive's subject. Which object it is depends on the other slots."""
        self.is_stranded = False
        """Whether an adposition has lost its noun, as in *he was looked at*."""

    def element(self, word: int, markers: tuple[int, ...] = ()) -> Element:
        tree, language = self.tree, self.language
        if is_relative(tree, word, language) and (noun := antecedent(tree, self.top)) is not None:
            word = noun
        return Element(filler(tree, word, language), word, markers)

    def add(self, slot: str, element: Element) -> None:
        """Of two like slots, the filled one stays, and then the nearer."""
        rival = self.elements.get(slot)
        if rival is None:
            if len(slot) <= MAX_WORD and has_letters(slot):
                self.elements[slot] = element
        elif self._remoteness(element) < self._remoteness(rival):
            self.elements[slot] = element

    def add_free(self, slot: str, *markers: int) -> None:
        self.add(slot, Element(None, None, markers))

    def add_oblique(self, slot: str, word: int, markers: tuple[int, ...]) -> None:
        if is_reflexive(self.tree, word, self.language):
            self.add(slot, Element(SELF, word, markers))
        else:
            self.add(slot, self.element(word, markers))

    def _remoteness(self, element: Element) -> tuple[bool, int]:
        word = min(element.markers, default=0) if element.word is None else element.word
        return element.filler is None, abs(word - self.verb)
