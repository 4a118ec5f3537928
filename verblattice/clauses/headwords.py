"""Which words head a clause, and under what name."""

from itertools import compress, count

from verblattice.clauses.languages import Language
from verblattice.clauses.tree import Tree

NOT_A_HEAD = frozenset("amod case mark fixed flat compound aux cop reparandum goeswith".split())
VERBAL = frozenset(("VERB", "AUX"))
PARTICLE_SUBTYPES = ("prt", "preverb")
SHORTEST_STEM = 3


def predicates(tree: Tree, language: Language) -> list[tuple[int, int]]:
    """Each clause's verb, and the word that has its complements: itself, or its adjective."""
    found = []
    # Most words are no verbs, and are passed over without a turn of the loop.
    is_verbal = map(VERBAL.__contains__, tree.upos)
    for word in range(len(tree.upos)) if "cop" in tree.relations else compress(count(), is_verbal):
        tag = tree.upos[word]
        if tag == "VERB" and tree.relations[word] not in NOT_A_HEAD:
            is_copula = tree.lemmas[word] in language.copulas
            found.append((word, _adjective_of(tree, word) if is_copula else word))
        elif tree.relations[word] == "cop":
            if tree.upos[tree.heads[word]] == "ADJ":
                found.append((word, tree.heads[word]))
        elif tag == "AUX" and (adjective := _adjective_of(tree, word)) != word:
            found.append((word, adjective))
    return found


def _adjective_of(tree: Tree, copula: int) -> int:
    """In spaCy's trees the copula is the head."""
    return next((c for c in tree.dependents(copula, "xcomp") if tree.upos[c] == "ADJ"), copula)


def particles(tree: Tree, verb: int, language: Language) -> list[int]:
    found, adverb = [], None
    for child in tree.children[verb]:
        relation = tree.relations[child]
        if relation == "compound" and tree.subtypes[child] in PARTICLE_SUBTYPES:
            found.append(child)
        elif relation == "advmod" and child > verb and adverb is None:
            adverb = child if tree.lemmas[child] in language.adverbial_particles else None
    if not found and adverb is not None and _belongs_to_verb(tree, verb, adverb, language):
        return [adverb]
    return found


def _belongs_to_verb(tree: Tree, verb: int, adverb: int, language: Language) -> bool:
    """Not *met two years back*, or *stood far away*."""
    own = (tree.lemmas[child] for child in tree.children[adverb] if child < adverb)
    return adverb - verb <= 3 and language.particle_intensifiers.issuperset(own)


def particle_name(tree: Tree, particle: int, language: Language) -> str:
    """A fused particle goes by its form: the lemma of Hungarian *rá* is the pronoun *ő*."""
    return (
        tree.sentence.forms[particle].lower() if language.fuses_particles else tree.lemmas[particle]
    )


def stem(tree: Tree, verb: int, particle: str, language: Language) -> str:
    """The verb's lemma without the particle, which some lemmatisers have joined to it already."""
    lemma, form = tree.lemmas[verb], tree.sentence.forms[verb].lower()
    if not language.fuses_particles:
        return lemma.removesuffix(f" {particle}").removesuffix(f"_{particle}")
    bare = lemma.removeprefix(particle)
    return lemma if form.startswith(particle) or len(bare) < SHORTEST_STEM else bare


def joined(verb: str, particle: str, language: Language) -> str:
    return particle + verb if language.fuses_particles else f"{verb} {particle}"


def without_enclitics(lemma: str, language: Language) -> str:
    return lemma.partition(" ")[0] if language.has_enclitics else lemma


def headword(tree: Tree, verb: int, its_particles: list[int], language: Language) -> str:
    if not its_particles:
        return without_enclitics(tree.lemmas[verb], language)
    names = dict.fromkeys(particle_name(tree, word, language) for word in its_particles)
    particle = ("" if language.fuses_particles else " ").join(names)
    return joined(stem(tree, verb, particle, language), particle, language)
