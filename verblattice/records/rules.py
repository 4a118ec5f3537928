"""What decides how a tree is read, and so can change during a corpus's life."""

from functools import cached_property

import msgspec
import xxhash
from msgspec import Struct

from verblattice.languages import language
from verblattice.records.lemmas import rewritten_lemmas
from verblattice.records.sentence import Sentence

RULES_VERSION = 2
"""Raise it with any change to the clauses, the lemmas or the evidence that a tree gives."""
ANY_LANGUAGE = ""

Corrections = dict[str, dict[str, str]]
"""For a language's code, or for `ANY_LANGUAGE`: from a wrong lemma to the right one."""


class Rules(Struct, dict=True):
    """This release's rules, with a corpus's own corrections to lemmas."""

    lemmas: Corrections = {}

    @cached_property
    def digest(self) -> int:
        """The version is in its high half, so that a change of lemmas alone can be told."""
        table = msgspec.msgpack.encode(self.lemmas, order="sorted")
        return RULES_VERSION << 32 | xxhash.xxh32_intdigest(table)

    def differs_in_lemmas_only(self, digest: int) -> bool:
        return digest >> 32 == RULES_VERSION

    def lemmas_of(self, sentence: Sentence, code: str | None) -> list[str]:
        """By its language's own rules, and then the corpus's corrections."""
        lemmas, own = sentence.lemmas, language(code)
        if own.lemma_rewrites or own.compound_joiner:
            lemmas = rewritten_lemmas(sentence.forms, sentence.written_lemmas, own)
        return self.corrected(lemmas, code)

    def corrected(self, lemmas: list[str], code: str | None) -> list[str]:
        if not self.lemmas:
            return lemmas
        general, own = self.lemmas.get(ANY_LANGUAGE, {}), self.lemmas.get(code or "", {})
        return [own.get(lemma) or general.get(lemma, lemma) for lemma in lemmas]

    def overturned(self, former: "Rules") -> set[str]:
        """The lemmas that the former rules gave to any word to which these may give another."""
        ours, theirs = (
            {(code, *pair) for code, table in rules.lemmas.items() for pair in table.items()}
            for rules in (self, former)
        )
        changed = {wrong for _, wrong, _ in ours ^ theirs}
        return changed | {right for _, wrong, right in theirs if wrong in changed}

    @property
    def size(self) -> int:
        return sum(map(len, self.lemmas.values()))
