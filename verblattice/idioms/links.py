"""Whether some words of a parsed sentence make one phrase."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from verblattice.clauses.extract import with_frames
from verblattice.clauses.schemes import ud_tree
from verblattice.languages import Language
from verblattice.records.sentence import Sentence


class Links:
    """Those of its tree and of its clauses, which see through passives and relative clauses."""

    def __init__(self, sentence: Sentence, language: Language) -> None:
        self._tree, self._language = ud_tree(sentence), language
        self._neighbours = defaultdict[int, set[int]](set)
        self._subjects = set[tuple[int, int]]()
        pairs = list(enumerate(self._tree.heads))
        self._markers = {
            word: head
            for head in range(len(pairs))
            for relation in ("case", "mark")
            for word in self._tree.dependents(head, relation)
        }
        # An idiom may end in an adposition, or in *to*, whose own head is then any word.
        pairs += [(word, self._tree.heads[head]) for word, head in self._markers.items()]
        for frame in (found.frame for found in with_frames(sentence, language, Counter())):
            own = {slot: e.word for slot, e in frame.elements.items() if e.word is not None}
            pairs += ((word, frame.verb) for word in own.values())
            pairs += ((word, frame.verb) for e in frame.elements.values() for word in e.markers)
            if "SBJ" in own:
                self._subjects.add((own["SBJ"], frame.verb))
        for word, head in pairs:
            self._neighbours[word].add(head)
            self._neighbours[head].add(word)

    def hold(self, choice: Sequence[int], spelt: Sequence[str]) -> bool:
        """`choice` has a word for each of an idiom's, in the order in which those are `spelt`."""
        tree, reached, waiting = self._tree, set[int](), [choice[0]]
        while waiting:
            reached.add(word := waiting.pop())
            waiting += self._neighbours[word].intersection(choice) - reached
        if len(reached) < len(choice):
            return False
        # Not *of taking care*, for *take care of*.
        place = {word: number for number, word in enumerate(choice)}
        marked = ((word, head) for word in choice if (head := self._markers.get(word, -1)) in place)
        if any((word < head) != (place[word] < place[head]) for word, head in marked):
            return False
        # Not *kicked it into buckets*, nor *the bucket kicked*.
        free = {*spelt, *(self._language.object_markers or ())}
        nouns = (
            word for word in choice if tree.upos[word] == "NOUN" and tree.heads[word] in choice
        )
        cases = (
            c for noun in nouns for c in tree.dependents(noun, "case") if tree.upos[c] == "ADP"
        )
        late = ((word, verb) for n, verb in enumerate(choice) for word in choice[n + 1 :])
        is_marked = any(c not in choice and tree.lemmas[c] not in free for c in cases)
        return not is_marked and self._subjects.isdisjoint(late)
