"""What differs by language. One with no table here gets the defaults, and works."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def _words(text: str = "") -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Language:
    fuses_particles: bool = False
    """*teilnehmen*, as against *pick up*."""
    adverbial_particles: frozenset[str] = _words()
    """Adverbs that join the headword, as in *look forward*."""
    plain_particles: frozenset[str] = _words()
    """The usual particles: of fused headwords, or in text that does not mark them."""
    reflexives: frozenset[str] = _words()
    reciprocals: Mapping[str, str] = field(default_factory=dict)
    """From a lemma to the filler that it gives."""
    relatives: frozenset[str] = _words()
    """Relative pronouns, for parsers that do not mark them."""
    pronominal: frozenset[str] = _words()
    """Words that say no more than a pronoun does, though they are tagged otherwise."""
    pronominal_adverbs: Mapping[str, str] = field(default_factory=dict)
    """From a word such as *darauf* to its adposition."""
    gerund_adpositions: frozenset[str] = _words()
    """Those that make a slot when they govern a gerund, as in *accuse of lying*."""
    adverbial_antecedents: frozenset[str] | None = None
    """If relative pronouns can be left out: the nouns that are then not the object."""
    expletive_subjects: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """From a verb to the forms that treebanks call its subject, though they are expletive."""
    articles: frozenset[str] = _words()
    placeholders: frozenset[str] = _words()
    """Words in a list of idioms that, like articles, a text need not have."""
    noun_endings: frozenset[str] = _words()
    dative_adposition: str | None = None
    copulas: frozenset[str] = _words()
    """Those that a parser may tag as a full verb, with the adjective under them."""
    gerund_ending: str = ""
    marked_infinitive_tags: frozenset[str] = _words()
    """The tags of infinitives that hold their marker inside them, as *teilzunehmen* does."""
    past_participle_tags: frozenset[str] = _words()
    particle_intensifiers: frozenset[str] = _words()
    """Words that may stand before an adverbial particle, as in *come right back*."""
    has_enclitics: bool = False
    """Lemmatisers may then put the pronoun in the verb's lemma: *levantar él*."""


_ENGLISH = Language(
    adverbial_particles=_words(
        "across ahead along apart around aside away back down forth forward in off on out over "
        "through together up"
    ),
    reflexives=_words(
        "myself yourself himself herself itself oneself ourselves yourselves themselves"
    ),
    plain_particles=_words("apart aside away back down off out up"),
    placeholders=_words(
        "one's oneself sb sb's somebody somebody's someone someone's something sth"
    ),
    articles=_words("a an the"),
    noun_endings=_words("s es"),
    relatives=_words("that which who whom"),
    pronominal=_words(
        "few here less little lot many more most much now one other same several such then there"
    ),
    copulas=_words("be"),
    past_participle_tags=_words("VBN"),
    particle_intensifiers=_words("right"),
    gerund_ending="ing",
    gerund_adpositions=_words("about against at for from in into of on to with"),
    adverbial_antecedents=_words(
        "day hour minute moment month morning night place reason time way week year"
    ),
)

_GERMAN = Language(
    fuses_particles=True,
    placeholders=_words("etw etw. etwas jdm jdm. jdn jdn. jemandem jemanden sich"),
    articles=_words("das dem den der des die ein eine einem einen einer"),
    noun_endings=_words("e en er n s"),
    plain_particles=_words(
        "ab an auf aus bei dar durch ein fest fort frei her heraus hin hinzu los mit nach statt "
        "teil um unter vor weg weiter wieder zu zurück zusammen über"
    ),
    reflexives=_words("sich"),
    reciprocals={"einander": "einander"},
    relatives=_words("der welch welcher"),
    pronominal=_words("ander da dort hier mehr viel wenig"),
    pronominal_adverbs={
        start + ("r" if adposition[0] in "aeiouü" else "") + adposition: adposition
        for start in ("da", "wo")
        for adposition in "an auf aus für gegen in nach über um unter von".split()
    },
    marked_infinitive_tags=_words("VVIZU"),
    expletive_subjects={"geben": _words("es 's s")},
)

_SPANISH = Language(
    placeholders=_words("algo alguien su sus"),
    articles=_words("el la las los un una"),
    noun_endings=_words("s es"),
    reflexives=_words("sí"),
    relatives=_words("que quien cual"),
    pronominal=_words("ahí allí aquí entonces más menos mismo mucho otro poco tanto"),
    dative_adposition="a",
    has_enclitics=True,
)

_HUNGARIAN = Language(
    fuses_particles=True,
    plain_particles=_words(
        "át be bele el elő fel föl hozzá ki le meg neki oda össze rá szét túl vissza"
    ),
    reflexives=_words("maga önmaga"),
    reciprocals={"egymás": "egymás"},
    relatives=_words("aki ami amely mely amelyik"),
)

_TABLES = {
    "en": _ENGLISH,
    "de": _GERMAN,
    "es": _SPANISH,
    "hu": _HUNGARIAN,
    "nl": Language(fuses_particles=True, reflexives=_words("zich zichzelf")),
    "af": Language(fuses_particles=True),
}


def language(code: str | None) -> Language:
    return _TABLES.get(code or "", _OTHER)


_OTHER = Language()
