"""The paper's method: an idiom's words attract each other more than they do its context."""

from collections.abc import Callable
from itertools import combinations, product

from verblattice.records.candidate import CONTENT, Candidate


def attractions(
    candidate: Candidate, frequency: Callable[[str], int], together: Callable[[str, str], int]
) -> tuple[float, float]:
    """ILA and CAL. Only content words attract, but every word counts in the divisors."""
    words, span = candidate.words, set(candidate.span)
    spoken = [word for word, tag in enumerate(words.upos) if tag != "PUNCT"]
    phrase, context = [w for w in spoken if w in span], [w for w in spoken if w not in span]
    inside, outside = (
        [words.lemmas[word] for word in part if words.upos[word] in CONTENT]
        for part in (phrase, context)
    )

    def p(a: str, b: str) -> float:
        return together(a, b) / frequency(a) if frequency(a) else 0.0

    n, m = len(phrase), len(context)
    internal = sum(p(a, b) for a, b in combinations(inside, 2)) / max(n * (n - 1) / 2, 1)
    contextual = sum(p(a, c) for a, c in product(inside, outside)) / max(n * m, 1)
    return internal, contextual
