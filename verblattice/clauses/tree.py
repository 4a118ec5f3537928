"""A sentence's tree in UD's terms, whichever known scheme it came in."""

from verblattice.records.labels import ADPOSITIONAL, RENAMED
from verblattice.records.memo import remembered
from verblattice.records.sentence import ROOT, Sentence


def _in_ud(relation: str) -> str:
    return RENAMED.get(relation.lower(), relation.lower())


@remembered(1024)
def _base(relation: str) -> str:
    return _in_ud(relation).partition(":")[0]


@remembered(1024)
def _subtype(relation: str) -> str:
    return _in_ud(relation).partition(":")[2]


@remembered(2**14)
def _features(column: str) -> dict[str, str]:
    return {name: value for name, _, value in (pair.partition("=") for pair in column.split("|"))}


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.lemmas, self.upos = sentence, sentence.lemmas, sentence.upos
        self.heads = sentence.heads or []
        self.relations = list(map(_base, sentence.relations))
        self.subtypes = list(map(_subtype, sentence.relations))
        self._link()
        if not ADPOSITIONAL.isdisjoint(self.relations):
            self.heads = self.heads.copy()
            self._demote_adpositions()
            self._link()

    def feature(self, word: int, name: str) -> str:
        return _features(self.sentence.feats[word]).get(name, "")

    def dependents(self, word: int, relation: str) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] == relation]

    def _link(self) -> None:
        # The last list is the root's.
        self.children: list[tuple[int, ...]] = [()] * (len(self.heads) + 1)
        children = self.children
        for word, head in enumerate(self.heads):
            children[head] += (word,)

    def _demote_adpositions(self) -> None:
        """spaCy hangs a noun under its preposition. In UD the noun heads it."""
        for word, relation in enumerate(self.relations):
            if relation == "dative" and self.upos[word] != "ADP":
                self._attach(word, self.heads[word], "iobj")
            elif relation in ("prep", "agent", "dative") and not self._continues_a_chain(word):
                self._demote(word)

    def _continues_a_chain(self, word: int) -> bool:
        head = self.heads[word]
        return head == word - 1 != ROOT and self.relations[head] in ("prep", "agent", "dative")

    def _demote(self, first: int) -> None:
        governor, last = self.heads[first], first
        subtype = "agent" if self.relations[first] == "agent" else ""
        # *out of*, *because of*
        while last + 1 in self.children[last] and (
            self.relations[last + 1] in ("prep", "pcomp") and self.upos[last + 1] == "ADP"
        ):
            last += 1
        objects = [
            child
            for part in range(first, last + 1)
            for child in self.children[part]
            if self.relations[child] in ("pobj", "pcomp") and not first <= child <= last
        ]
        for part in range(first + 1, last + 1):
            self._attach(part, first, "fixed")
        if not objects:
            self._attach(first, governor, "obl")
        elif self.relations[objects[0]] == "pcomp" and self.upos[objects[0]] in ("VERB", "AUX"):
            self._attach(objects[0], governor, "advcl")
            self._attach(first, objects[0], "mark")
        else:
            self._attach(objects[0], governor, "obl", subtype)
            self._attach(first, objects[0], "case")

    def _attach(self, word: int, head: int, relation: str, subtype: str = "") -> None:
        self.heads[word], self.relations[word], self.subtypes[word] = head, relation, subtype
