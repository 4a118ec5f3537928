"""Which words of a sentence are a verb and its particle."""

from verblattice.languages import Language
from verblattice.records.sentence import EMPTY, ROOT, Sentence
from verblattice.records.tags import PARTICLE_TAGS

Pair = tuple[int, int]

PARTICLE_RELATIONS = frozenset(("compound:prt", "prt", "compound:preverb", "svp"))
VERBS = ("VERB", "AUX")
LONGEST_GAP = 4
"""The words of an object, as in *pick the old red ball up*."""


def adjacent_particles(sentence: Sentence) -> list[Pair]:
    """The paper's rule: a verb tag, and then a particle tag."""
    return [
        (word - 1, word)
        for word in _tagged_particles(sentence)
        if word and (sentence.xpos[word - 1].startswith("V") or sentence.upos[word - 1] in VERBS)
    ]


def untreed_particles(sentence: Sentence, language: Language) -> list[Pair]:
    """For a sentence with no tree. A tree's particles are those of its clauses' headwords."""
    if sentence.heads:
        return []
    particles = _tagged_particles(sentence) or _listed_particles(sentence, language)
    pairs = [(_verb_before(sentence, word, language), word) for word in particles]
    return [(verb, word) for verb, word in pairs if verb != ROOT and sentence.upos[verb] == "VERB"]


def has_particle(sentence: Sentence, language: Language) -> bool:
    is_attached = not PARTICLE_RELATIONS.isdisjoint(sentence.relations)
    return is_attached or bool(
        adjacent_particles(sentence) or untreed_particles(sentence, language)
    )


def _tagged_particles(sentence: Sentence) -> list[int]:
    """Without language-specific tags, the relation stands in for them."""
    if PARTICLE_TAGS.isdisjoint(sentence.xpos) and PARTICLE_RELATIONS.isdisjoint(
        sentence.relations
    ):
        return []
    return [
        word
        for word, (tag, relation) in enumerate(zip(sentence.xpos, sentence.relations, strict=True))
        if tag in PARTICLE_TAGS or (tag == EMPTY and relation in PARTICLE_RELATIONS)
    ]


def _listed_particles(sentence: Sentence, language: Language) -> list[int]:
    """Universal tags alone do not mark particles."""
    return [
        word
        for word, lemma in enumerate(sentence.lemmas)
        if lemma in language.plain_particles
        and sentence.xpos[word] == EMPTY
        and not language.fuses_particles
    ]


def _verb_before(sentence: Sentence, particle: int, language: Language) -> int:
    # A language that fuses particles puts a separated one at the end of its clause.
    first = 0 if language.fuses_particles else max(0, particle - 1 - LONGEST_GAP)
    for word in range(particle - 1, first - 1, -1):
        if sentence.upos[word] in VERBS:
            return word
        if sentence.upos[word] == "PUNCT":
            break
    return ROOT
