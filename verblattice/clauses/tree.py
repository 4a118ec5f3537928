"""A sentence's tree, in a form that rules can ask about and change."""

from verblattice.records.labels import RENAMED
from verblattice.records.memo import remembered
from verblattice.records.sentence import Sentence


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
    """Words are numbered from 0. Changing the tree leaves its sentence as it is."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.forms, self.lemmas = sentence, sentence.forms, sentence.lemmas
        self.upos, self.xpos = sentence.upos, sentence.xpos
        self.heads = list(sentence.heads or ())
        self.relations = list(map(_base, sentence.relations))
        self.subtypes = list(map(_subtype, sentence.relations))
        # Each word's are in the order of the text. The last are the root's.
        self.children: list[tuple[int, ...]] = [()] * (len(self.heads) + 1)
        children = self.children
        for word, head in enumerate(self.heads):
            children[head] += (word,)

    def feature(self, word: int, name: str) -> str:
        return _features(self.sentence.feats[word]).get(name, "")

    def dependents(self, word: int, relation: str) -> list[int]:
        found = []  # For so few, a comprehension is slower.
        for child in self.children[word]:
            if self.relations[child] == relation:
                found.append(child)
        return found

    def attach(self, word: int, head: int, relation: str, subtype: str = "") -> None:
        if (former := self.heads[word]) != head:
            at = (siblings := self.children[former]).index(word)
            self.children[former] = siblings[:at] + siblings[at + 1 :]
            self.children[head] = tuple(sorted((*self.children[head], word)))
        self.heads[word], self.relations[word], self.subtypes[word] = head, relation, subtype

    def relabel(self, word: int, label: str) -> None:
        self.relations[word], _, self.subtypes[word] = label.partition(":")

    def retag(self, word: int, upos: str) -> None:
        self.upos = [*self.upos[:word], upos, *self.upos[word + 1 :]]
