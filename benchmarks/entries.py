"""How much of what people marked the entries hold."""

import gzip
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import conllu

from benchmarks.harness import Bench, Figure, shared
from verblattice import Corpus
from verblattice.records.entry import Construction
from verblattice.records.notation import slot_word

ARTICLES = {"a", "an", "the"}
CONTENT_TAGS = ("VERB", "AUX", "NOUN", "ADJ")
LEAST_MARKS = 3

Expression = frozenset[str]


def marked(files: list[Path]) -> Iterator[tuple[str, list[conllu.Token]]]:
    """Each use of an expression, with its type."""
    for path in files:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for sentence in conllu.parse_incr(file):
                kinds, groups = {}, defaultdict(list)
                for token in sentence:
                    for mark in (token.get("parseme:mwe") or "*").split(";"):
                        number, _, kind = mark.partition(":")
                        kinds[number] = kind or kinds.get(number, "")
                        groups[number].append(token)
                yield from ((kinds[n], tokens) for n, tokens in groups.items() if n.isdigit())


def content_words(tokens: list[conllu.Token]) -> Expression:
    return frozenset(t["lemma"].lower() for t in tokens if t["upos"] in CONTENT_TAGS)


def idioms_and_light_verbs(files: list[Path]) -> Counter[Expression]:
    """PARSEME's, by their verbs, nouns and adjectives."""
    found = (tokens for kind, tokens in marked(files) if kind.startswith(("VID", "LVC")))
    return Counter(words for words in map(content_words, found) if len(words) > 1)


def verb_and_fillers(verb: str, slots: dict[str, str | None]) -> Expression:
    fillers = (filler for slot, filler in slots.items() if filler and slot != "EXPL")
    return frozenset((verb.split()[0], *fillers))


def parseme(bench: Bench, language: str) -> tuple[Corpus, list[Path]]:
    files = sorted(shared("vmwe").glob(f"parseme-{language}-*"))
    corpus = Corpus(bench.fresh("parseme"))
    with warnings.catch_warnings(action="ignore"):  # Some of its sentences have no lemmas.
        corpus.ingest(*files, language=language)
    return corpus, files


def recall(bench: Bench) -> Iterator[Figure]:
    for language in ("en", "fr"):
        corpus, files = parseme(bench, language)
        held = _held(
            corpus, idioms_and_light_verbs(files), lambda c: verb_and_fillers(c.verb, c.slots)
        )
        yield Figure(f"PARSEME's expressions in its entries, {language}", held)
    corpus = Corpus(bench.fresh("recall"))
    corpus.ingest(*sorted(shared("ud").glob("en_ewt-*")), language="en")
    uses = (tokens for _, tokens in marked([shared("vmwe/streusle.cupt.gz")]))
    counts = Counter(frozenset(t["lemma"].lower() for t in tokens) - ARTICLES for tokens in uses)
    yield Figure("STREUSLE's expressions in EWT's entries", _held(corpus, counts, _all_words))


def _all_words(construction: Construction) -> Expression:
    slots = construction.slots
    parts = (construction.verb, *map(slot_word, slots), *slots.values())
    return frozenset(word for part in parts if part for word in part.split() if word.islower())


def _held(
    corpus: Corpus, counts: Counter[Expression], words: Callable[[Construction], Expression]
) -> str:
    wanted = {expression for expression, count in counts.items() if count >= LEAST_MARKS}
    heads = frozenset[str]().union(*wanted)
    verbs = (verb for verb in corpus.verbs() if verb.split()[0] in heads)
    lines = [line for verb in verbs for line in corpus.entry(verb).constructions]
    found = wanted & set(map(words, lines))
    strong = wanted & {words(line) for line in lines if not line.is_weak}
    share = f"{len(found)} of {len(wanted)}, {len(found) / len(wanted):.0%}"
    return f"{share}; {len(strong)} not as weak lines"
