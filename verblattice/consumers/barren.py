"""Text that is well-formed, and yet can give nothing. The user is told so, and why."""

from collections import Counter

from verblattice.languages import Language
from verblattice.particles.finding import VERBS, has_particle
from verblattice.records.intake import Intake
from verblattice.records.sentence import EMPTY, Sentence


class Barrenness:
    """Of some text, seen bit by bit. It stops looking at the first thing that it finds."""

    def __init__(self) -> None:
        self._has_found = False
        self._cause: str | None = None

    @property
    def cause(self) -> str | None:
        return None if self._has_found else self._cause

    def look_at(self, intake: Intake, language: Language) -> None:
        if self._has_found:
            return
        if sentences := intake.sentences:
            self._has_found = any(_has_verb(sentence) for sentence in sentences)
            self._cause = self._cause or _why_no_verb(sentences)
        elif sources := [pair.source for pair in intake.alignments]:
            self._has_found = any(has_particle(source, language) for source in sources)
            has_verbs = any(_has_verb(source) for source in sources)
            self._cause = self._cause or (_why_no_particle if has_verbs else _why_no_verb)(sources)

    def add(self, other: "Barrenness") -> None:
        self._has_found |= other._has_found
        self._cause = self._cause or other._cause


def _has_verb(sentence: Sentence) -> bool:
    return any(tag in sentence.upos for tag in VERBS)


def _why_no_verb(sentences: list[Sentence]) -> str:
    return (
        "no verb is recognised in it. A verb is tagged VERB, or has a Penn, CLAWS5 or STTS tag "
        f"that starts with V; its commonest tags are {_commonest_tags(sentences)}"
    )


def _why_no_particle(sentences: list[Sentence]) -> str:
    return (
        "no particle is recognised in its source side, so it may give no VPCs. A particle is "
        "attached as compound:prt, prt or svp or, with no tree, tagged RP, AVP or PTKVZ; its "
        "commonest tags are " + _commonest_tags(sentences)
    )


def _commonest_tags(sentences: list[Sentence]) -> str:
    tags = Counter(
        (upos if xpos == EMPTY else xpos)[:20]
        for sentence in sentences[:100]
        for upos, xpos in zip(sentence.upos, sentence.xpos, strict=True)
    )
    return ", ".join(tag for tag, _ in tags.most_common(8))
