"""What is one language's own: a TOML file for each, named by its code.

A language with no file gets the defaults, which follow the UD guidelines. Any change to a file
that changes a tree's clauses needs a new `RULES_VERSION`.
"""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct


class Words(frozenset[str]):
    """In a file it is one string, with spaces between the words."""


class Pattern:
    """A regular expression."""

    def __init__(self, written: str) -> None:
        compiled = re.compile(written)
        self.match, self.fullmatch, self.sub = compiled.match, compiled.fullmatch, compiled.sub


class Rewrite(Struct, frozen=True, forbid_unknown_fields=True):
    lemma: Pattern
    to: str
    form: Pattern | None = None
    """If it is given, only a word of this form has its lemma rewritten."""


_NONE = Words()


class Style(Struct, frozen=True, forbid_unknown_fields=True):
    """How dictionaries cite a construction."""

    order: str = "SBJ EXPL VERB REFL IOBJ OBJ PARTICLE PRED ADV FIXED OPEN CLAUSE"
    """`FIXED` stands for the obliques that have a filler, and `OPEN` for those that have none."""
    finite_order: str = ""
    """With a subject of its own, if the order is then another."""
    things: dict[str, str] = {}
    """What stands for a free slot. `OPEN` is for what follows an adposition, and `*` for an
    infinitive's marker. A core slot that is not here stands for itself."""
    persons: dict[str, str] = {}
    """The same, for a slot that people fill."""
    people: Pattern | None = None
    """The nouns' lemmas, and the pronouns' forms, that mean them."""
    thing_pronouns: Words = _NONE
    """Any other pronoun or name says nothing either way."""
    empty_nouns: Words = _NONE
    """They say too little to make a collocation: *have a couple of*."""
    article: str = ""
    """The indefinite one's lemma. It is cited wherever it is common."""
    any_article: str = ""
    """How it is written before a noun that no use has it with."""
    possessive: str = ""
    """If it is not given, the commonest one is shown."""
    passive: str = ""
    """The auxiliary of a verb that is cited in the passive, if any is."""
    capitalises_nouns: bool = False
    cites_comparatives: bool = False
    """Whether a predicative is cited as it stands, as in *get better*, since it does not agree."""
    spellings: tuple[tuple[Pattern, str], ...] = ()
    """Applied in turn to the whole."""


class Language(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    # Lemmas and headwords

    is_unspaced: bool = False
    """Whether words are written with no spaces between them."""
    is_verb_final: bool = False
    """Whether every clause comes before the verb that it depends on."""
    compound_joiner: str = ""
    """What lemmatisers put inside a compound. Elsewhere an underscore stands for a space."""
    lemma_rewrites: tuple[Rewrite, ...] = ()
    """Applied in turn to each lemma, as it is written."""
    pronouns_in_verbs: tuple[Rewrite, ...] = ()
    """They take out of a verb's lemma the pronoun that its form ends in: *levantar él*."""
    verb_lemmas: Pattern | None = None
    """What one looks like. A lemmatiser's other inventions are not offered as translations."""
    verb_makers: dict[str, str] = {}
    """Auxiliaries that make a verb of a noun, each with its spelling in the headword."""

    # Particles

    fuses_particles: bool = False
    """*teilnehmen*, as against *pick up*."""
    infixes: Words = _NONE
    """What some forms have between a fused particle and its verb."""
    adverbial_particles: Words = _NONE
    """Adverbs that join the headword, as in *look forward*."""
    particle_intensifiers: Words = _NONE
    """Words that may stand before an adverbial particle, as in *come right back*."""
    fixed_adverbs: tuple[str, ...] = ()
    """An intensifier and a particle that together are something else: *right away*."""
    plain_particles: Words = _NONE
    """The usual particles: of fused headwords, or in text that does not mark them."""

    # Pronouns

    reflexives: Words = _NONE
    persons: dict[str, Words] = {}
    """The pronouns of the first and second person, under keys such as `1Sing`. An object is
    reflexive if it is of the clause's own person."""
    reciprocals: dict[str, str] = {}
    """From a lemma to the filler that it gives."""
    relatives: Words = _NONE
    """Relative pronouns, for parsers that do not mark them."""
    pronominal: Words = _NONE
    """Words that say no more than a pronoun does, though they are tagged otherwise."""
    pronominal_adverbs: dict[str, Words] = {}
    """For an adposition, the words that stand for it and its noun, as *darauf* does."""
    expletive_subjects: dict[str, Words] = {}
    """For a verb, the forms that treebanks call its subject, though they are expletive."""
    adverbial_antecedents: Words | None = None
    """If relative pronouns can be left out: the nouns that are then not the object."""

    # Slots

    object_markers: Words | None = None
    """The adpositions that leave an object an object. If it is not given, all of them do."""
    silent_adpositions: Words = _NONE
    """They name no slot: they mark a topic, a focus or a comparison."""
    adposition_spellings: dict[str, str] = {}
    """From a variant, a contraction that a parser leaves whole, or its case, to the adposition."""
    dative_adposition: str | None = None
    """It marks an indirect object, where the tree says that its noun is an argument."""
    indirect_object: str = "IOBJ"
    """The slot of indirect objects and of bare datives."""
    object_cases: dict[str, str] = {}
    """For a case, the slot of the objects that have it, if that is not the usual one."""
    negative_object_case: str = ""
    """The case that a direct object takes under negation."""
    second_cases: dict[str, str] = {}
    """For an adposition that takes two cases, the one that its slot's name then shows."""
    light_verbs: Words = _NONE
    """Verbs whose object brings its own complements."""
    addressee_verbs: Words = _NONE
    """Beside a clause, their object is an indirect one: *tell him to go*."""
    copulas: Words = _NONE
    """Verbs whose adjective is a predicative, even where the tree calls it a modifier."""
    calls_predicatives_objects: bool = False
    """Whether some treebanks do, as with *pedir prestado*."""
    has_nouns_in_verbs: bool = False
    """Whether some treebanks make a compound of *llevar a cabo*, and one adverb of *a tiempo*."""
    predicative_markers: Words = _NONE
    """*known as X*, where the tree calls that a clause."""
    adverbs: Pattern | None = None
    """Those that can be part of a construction, as in *take seriously*."""
    has_definite_conjugation: bool = False
    possessor_is_subject: bool = False
    """Under a verb, as in a Turkish nominalised clause."""

    negations: Words = _NONE

    # Voice

    deponents: Pattern | None = None
    """The lemmas of verbs that look passive, and are not."""
    unaccusatives: Words = _NONE
    """Verbs whose past participle is active: *né à Paris*."""
    has_passive_past_participle: bool = True
    """Whether one that is not marked for voice is passive."""
    passive_auxiliaries: Words = _NONE
    causative_auxiliaries: Words = _NONE
    """For trees that do not mark them, as are the passive ones."""
    passive_is_impersonal: bool = False
    """Whether a passive verb keeps its object, and so has no subject to stand for one."""
    passive_may_be_middle: bool = False
    """Whether a passive form is only taken as one where the tree says so too."""
    voice_suffixes: dict[str, Pattern] = {}
    """For a voice: what follows the lemma in a stem that is a verb of its own."""
    middle_verbs: Words = _NONE
    """Those whose passive stem is a verb of its own. Every causative one is."""
    needs_subjects: bool = False
    """Whether a main clause without one is impersonal."""
    has_recipient_passive: bool = False
    """*He was given a book*, *he was told that it rained*."""

    # Verbs under verbs

    infinitive_markers: Words = _NONE
    """Those that any infinitive may have. Other markers show in the slot's name."""
    clause_adpositions: Words = _NONE
    """They make a slot even of a clause that the tree calls adverbial: *accuse of lying*."""
    gerund_ending: str = ""
    """If it is given, it is gerunds that adpositions govern, and not infinitives."""
    marked_infinitive_tags: Words = _NONE
    """The tags of infinitives that hold their marker inside them, as *teilzunehmen* does."""
    past_participle_tags: Words = _NONE

    # Lists of idioms

    articles: Words = _NONE
    placeholders: Words = _NONE
    """Words in a list that, like articles, a text need not have."""
    noun_endings: Words = _NONE

    citation: Style = Style()

    @cached_property
    def person_of(self) -> dict[str, str]:
        return _inverse(self.persons)

    @cached_property
    def adposition_of(self) -> dict[str, str]:
        return _inverse(self.pronominal_adverbs)


def _inverse(table: dict[str, Words]) -> dict[str, str]:
    return {word: key for key, words in table.items() for word in words}


def _read_value(kind: type, written: Any) -> Any:
    return Words(written.split()) if kind is Words else kind(written)


@lru_cache(maxsize=256)
def language(code: str | None) -> Language:
    path = Path(__file__).with_name(f"{code}.toml")
    if not path.is_file():
        return Language()
    return msgspec.toml.decode(path.read_bytes(), type=Language, dec_hook=_read_value)
