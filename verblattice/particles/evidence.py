"""What one aligned pair says about verb-particle constructions, for both methods."""

from collections.abc import Iterator

import xxhash
from msgspec import Struct

from verblattice.clauses import headwords
from verblattice.clauses.fillers import has_letters
from verblattice.clauses.tree import Tree
from verblattice.languages import Language
from verblattice.particles.finding import adjacent_particles
from verblattice.records.alignment import Alignment, Link
from verblattice.records.limits import MAX_VERB, MAX_WORD
from verblattice.records.sentence import EMPTY, Sentence
from verblattice.translations.pairing import Paired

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
    pairing: bytes = b""
    """Format 1 has none."""
    is_fused: bool = False
    """Whether its language writes the two as one word."""
    is_doubtful: bool = False
    """Whether it is one word that may only look so, as *antworten* does."""


def evidence(
    alignment: Alignment, source_language: Language, clauses: list[tuple[Paired, bytes]]
) -> Iterator[tuple[str, Evidence]]:
    """Each piece with its verb. `clauses` are the pair's, each with its packed pairing."""
    source, fuses = alignment.source, source_language.fuses_particles
    likely = {
        (one.verb, word): (one, packed) for one, packed in clauses for word in one.particles[:1]
    }
    adjacent = adjacent_particles(source)
    tree = Tree(source) if likely or adjacent else None
    for verb, particle in sorted({*adjacent, *likely}):
        assert tree
        name = headwords.particle_name(tree, particle, source_language)
        lemma = headwords.stem(tree, verb, name, source_language)
        if not (
            has_letters(lemma) and has_letters(name) and max(len(lemma), len(name)) <= MAX_VERB
        ):
            continue
        found = _evidence(alignment, name, f"{verb} {particle}", likely.get((verb, particle)))
        found.is_fused = fuses
        if (verb, particle) in adjacent:
            _apply_papers_filter(found, alignment, alignment.word_links(), verb)
        if found.is_likely or found.entry:
            yield lemma, found
    for paired in (one for one in clauses if not one[0].particles) if fuses else ():
        yield from _fused(alignment, source_language, paired)


def _fused(
    alignment: Alignment, its_language: Language, paired: tuple[Paired, bytes]
) -> Iterator[tuple[str, Evidence]]:
    """An infix leaves no doubt that the verb has a particle: *teilgenommen*."""
    verb, clause = paired[0].verb, paired[0].source.clause
    assert clause
    for lemma, name in headwords.splits(clause.verb, its_language):
        if name in its_language.plain_particles:
            found = _evidence(alignment, name, str(verb), paired)
            form = alignment.source.forms[verb].lower()
            infixes = tuple(
                name + infix for infix in its_language.infixes if not lemma.startswith(infix)
            )
            found.is_fused, found.is_doubtful = True, not form.startswith(infixes)
            yield lemma, found


def _evidence(
    alignment: Alignment, particle: str, place: str, paired: tuple[Paired, bytes] | None
) -> Evidence:
    source, target = alignment.source, alignment.target
    found = Evidence(particle, alignment.count or 1, alignment.target_language, None, None)
    if alignment.count is None:
        found.use = _digest(place, *source.forms)
        found.pair = _digest(f"{found.use} {found.language}", *target.forms)
        if max(len(source.text), len(target.text)) <= LONGEST_EXAMPLE:
            found.example = source.text, target.text
    if paired:
        found.is_likely, found.pairing, theirs = True, paired[1], paired[0].target.clause
        found.translation = theirs.verb if theirs else None
    return found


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
    sources = {word}
    targets: set[int] = set()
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
