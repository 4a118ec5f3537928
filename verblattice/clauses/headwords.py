"""The name under which a clause is filed: its verb, with whatever makes one word with it."""

from msgspec import Struct

from verblattice.clauses.predicates import Predicate
from verblattice.clauses.tree import Tree
from verblattice.clauses.verb_forms import derived_stem
from verblattice.languages import Language
from verblattice.records.lemmas import clean_lemma

PARTICLE_SUBTYPES = ("prt", "preverb")
SERIAL_SUBTYPES = ("dir", "svc", "vo", "vv")
SHORTEST_STEM = 2


class Headword(Struct, gc=False):
    name: str
    parts: list[int]
    """Its words besides the verb. Their own complements are the clause's."""


def headword(tree: Tree, predicate: Predicate, language: Language) -> Headword:
    verb = predicate.verb
    parts = particles(tree, verb, language)
    name = _with_particles(tree, verb, parts, language)
    before: list[int] = []
    after: list[int] = []
    if predicate.top != verb and not predicate.is_copula:
        compounds = tree.dependents(predicate.top, "compound")
        before += sorted([predicate.top, *(word for word in compounds if word < verb)])
    for child in tree.children[verb]:
        relation, subtype = tree.relations[child], tree.subtypes[child]
        if relation == "compound" and (subtype == "lvc" or subtype in SERIAL_SUBTYPES):
            phrase = sorted([child, *tree.dependents(child, "case")])
            (before if child < verb else after).extend(phrase)
        elif relation == "aux" and subtype == "caus":
            before.insert(0, child)
        elif relation == "aux" and child == verb + 1 and tree.lemmas[child] in language.verb_makers:
            name += language.verb_makers[tree.lemmas[child]]
            parts.append(child)
    if before or after:
        words = [*(_part_name(tree, w) for w in before), name, *(tree.lemmas[w] for w in after)]
        name = ("" if language.is_unspaced else " ").join(words)
    return Headword(name, parts + before + after)


def _part_name(tree: Tree, word: int) -> str:
    """An inflected noun keeps its ending: *ortaya çık*."""
    is_plain = tree.feature(word, "Case") in ("", "Nom") and tree.upos[word] != "VERB"
    is_lemma = is_plain or tree.relations[word] == "aux"
    return tree.lemmas[word] if is_lemma else clean_lemma(tree.forms[word])


def particles(tree: Tree, verb: int, language: Language) -> list[int]:
    found, adverb = [], None
    for child in tree.children[verb]:
        relation = tree.relations[child]
        if relation == "compound" and tree.subtypes[child] in PARTICLE_SUBTYPES:
            if not is_phrase(tree, child):
                found.append(child)
        elif relation == "advmod" and child > verb and adverb is None:
            adverb = child if tree.lemmas[child] in language.adverbial_particles else None
    if not found and adverb is not None and _belongs_to_verb(tree, verb, adverb, language):
        return [adverb]
    return found


def is_phrase(tree: Tree, particle: int) -> bool:
    """Dutch treebanks call *in het teken* a particle of *staan*. To us it is a slot."""
    return any(tree.relations[child] in ("fixed", "case") for child in tree.children[particle])


def _belongs_to_verb(tree: Tree, verb: int, adverb: int, language: Language) -> bool:
    """Not *met two years back*, or *stood far away*."""
    own = (tree.lemmas[child] for child in tree.children[adverb] if child < adverb)
    is_fixed = " ".join(tree.lemmas[adverb - 1 : adverb + 1]) in language.fixed_adverbs
    return adverb - verb <= 3 and not is_fixed and language.particle_intensifiers.issuperset(own)


def particle_name(tree: Tree, particle: int, language: Language) -> str:
    """A fused particle goes by its form: the lemma of Hungarian *rá* is the pronoun *ő*."""
    return tree.forms[particle].lower() if language.fuses_particles else tree.lemmas[particle]


def stem(tree: Tree, verb: int, particle: str, language: Language) -> str:
    """The verb's lemma without the particle, which some lemmatisers have joined to it already."""
    lemma = without_pronouns(tree.lemmas[verb], language)
    if not language.fuses_particles:
        return lemma.removesuffix(f" {particle}")
    bare = lemma.removesuffix(f" {particle}").removeprefix(particle).lstrip()
    is_own = tree.forms[verb].lower().startswith(particle) or len(bare) < SHORTEST_STEM
    return lemma if is_own else bare


def joined(verb: str, particle: str, language: Language) -> str:
    return particle + verb if language.fuses_particles else f"{verb} {particle}"


def splits(headword: str, language: Language) -> list[tuple[str, str]]:
    """Each verb and particle that `joined` might have made it of."""
    if not language.fuses_particles:
        verb, _, particle = headword.partition(" ")
        return [(verb, particle)] if particle else []
    return [(headword[n:], headword[:n]) for n in range(1, len(headword) - SHORTEST_STEM + 1)]


def without_pronouns(lemma: str, language: Language) -> str:
    for rewrite in language.pronouns_in_verbs:
        lemma = rewrite.lemma.sub(rewrite.to, lemma)
    return lemma


def _with_particles(tree: Tree, verb: int, its_particles: list[int], language: Language) -> str:
    if not its_particles:
        derived = language.voice_suffixes and derived_stem(tree, verb, language)
        return derived or without_pronouns(tree.lemmas[verb], language)
    names = dict.fromkeys(particle_name(tree, word, language) for word in its_particles)
    particle = ("" if language.fuses_particles else " ").join(names)
    return joined(stem(tree, verb, particle, language), particle, language)
