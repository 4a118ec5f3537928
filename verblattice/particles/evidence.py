"""What one aligned pair says about verb-particle constructions, for both methods."""

from collections.abc import Iterator

import xxhash
from msgspec import Struct

from verblattice.clauses import headwords
from verblattice.clauses.fillers import has_letters
from verblattice.clauses.predicates import Predicate
from verblattice.clauses.schemes import ud_tree
from verblattice.clauses.tree import Tree
from verblattice.languages import Language, language
from verblattice.particles.finding import adjacent_particles, likely_particles
from verblattice.records.alignment import Alignment, Link
from verblattice.records.limits import MAX_VERB, MAX_WORD
from verblattice.records.sentence import EMPTY, Sentence

LONGEST_EXAMPLE = 300
LONGEST_CHAIN = 10
"""Of links, from the verb. An alignment that reaches further is no phrase."""


class Evidence(Struct, array_like=True, gc=False):
    """One use of a verb with a particle."""

    particle: str
    count: int
    language: str
    use: int | None
    """A digest of the source sentence and the verb's place in it, if they are known."""
    pair: int | None
    """The same, with the target sentence and its language."""
    is_likely: bool = False
    """Whether the default method accepts it."""
    translation: str | None = None
    example: tuple[str, str] | None = None
    entry: str | None = None
    """Set if it passes the paper's filter: its words as `form/tag/lemma`."""
    entry_translation: str | None = None


def evidence(alignment: Alignment, source_language: Language) -> Iterator[tuple[str, Evidence]]:
    """Each piece with its verb."""
    source, target = alignment.source, alignment.target
    adjacent, likely = adjacent_particles(source), likely_particles(source, source_language)
    if not adjacent and not likely:
        return
    links, tree = alignment.word_links(), Tree(source)
    for verb, particle in sorted({*adjacent, *likely}):
        name = headwords.particle_name(tree, particle, source_language)
        lemma = headwords.stem(tree, verb, name, source_language)
        if not (
            has_letters(lemma) and has_letters(name) and max(len(lemma), len(name)) <= MAX_VERB
        ):
            continue
        found = Evidence(name, alignment.count or 1, alignment.target_language, None, None)
        if alignment.count is None:
            found.use = _digest(f"{verb} {particle}", *source.forms)
            found.pair = _digest(f"{found.use} {found.language}", *target.forms)
            if max(len(source.text), len(target.text)) <= LONGEST_EXAMPLE:
                found.example = source.text, target.text
        if (verb, particle) in likely:
            found.is_likely = True
            found.translation = _translation(alignment, links, verb, particle)
        if (verb, particle) in adjacent:
            _apply_papers_filter(found, alignment, links, verb)
        if found.is_likely or found.entry:
            yield lemma, found


def _translation(alignment: Alignment, links: list[Link], verb: int, particle: int) -> str | None:
    """A verb that either word is linked to: best if both are, and next if the verb is."""
    target, its_language = alignment.target, language(alignment.target_language)
    of_verb, of_particle = ({j for i, j in links if i == word} for word in (verb, particle))
    candidates = [j for j in of_verb | of_particle if target.upos[j] == "VERB"]
    if not candidates:
        return None
    best = max(candidates, key=lambda j: (j in of_verb, j in of_particle, j))
    lemma = headwords.without_pronouns(target.lemmas[best], its_language)
    if target.heads:
        lemma = headwords.headword(ud_tree(target), Predicate(best, best), its_language).name
    return lemma if len(lemma) <= MAX_WORD and has_letters(lemma) else None


def _apply_papers_filter(
    found: Evidence, alignment: Alignment, links: list[Link], verb: int
) -> None:
    """One alignment must start with the verb and the particle, and its other side with a verb."""
    sources, targets = _alignment_around(verb, links)
    if sources[:2] == [verb, verb + 1] and alignment.target.upos[targets[0]] in ("VERB", "AUX"):
        entry = f"{_written(alignment.source, sources)} /// {_written(alignment.target, targets)}"
        found.entry = entry if len(entry) <= MAX_WORD else xxhash.xxh3_128_hexdigest(entry.encode())
        found.entry_translation = " ".join(alignment.target.lemmas[j] for j in targets)[:MAX_WORD]


def _alignment_around(word: int, links: list[Link]) -> tuple[list[int], list[int]]:
    """The words of both sides that links tie to this one, directly or not."""
    sources, targets = {word}, set[int]()
    for _ in range(LONGEST_CHAIN):
        reached = {j for i, j in links if i in sources}
        if reached == targets:
            break
        sources, targets = {i for i, j in links if j in reached}, reached
    return sorted(sources), sorted(targets)


def _written(sentence: Sentence, words: list[int]) -> str:
    tags = [x if x != EMPTY else u for x, u in zip(sentence.xpos, sentence.upos, strict=True)]
    return " ".join(f"{sentence.forms[w]}/{tags[w]}/{sentence.lemmas[w]}" for w in words)


def _digest(*parts: str) -> int:
    return xxhash.xxh3_64_intdigest(" ".join(parts).encode())
