"""What an encoder makes of a candidate, as numbers for the fitted layer.

The phrase is also encoded alone. What its context changes says how it is used, and says little
about which idiom it is.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from verblattice.idioms.uses import FREELY_INSERTED
from verblattice.records.candidate import CONTENT, Candidate

Vectors = NDArray[np.float32]

REACH, WIDEST = 12, 56
"""In words: the context on each side, and all that is read."""
SCALARS_A_LAYER, SPELLING_CUES = 7, 7

_TELLING = CONTENT | {"PROPN"}
_ARTICLES = frozenset(("a", "an", "the"))


class Featurer:
    def __init__(self, states: Callable[[Sequence[str]], Vectors], knows_spelling: bool) -> None:
        """`states` gives each layer's vector for each word."""
        self._states, self._knows_spelling = states, knows_spelling
        self._alone = lru_cache(4096)(states)

    def __call__(self, candidate: Candidate) -> Vectors:
        """Two vectors, and then the scalars."""
        words = window(candidate)
        forms, upos = candidate.words.forms[words], candidate.words.upos[words]
        span = [
            word - words.start for word in candidate.span[: bisect_left(candidate.span, words.stop)]
        ]
        states, alone = self._states(forms), self._alone(tuple(forms[word] for word in span))
        around = [word for word in range(len(forms)) if word not in span] or span
        own = states[:, span]
        context = states[:, [w for w in around if upos[w] in _TELLING] or around]
        nouns = [n for n, word in enumerate(span) if upos[word] in _TELLING - {"VERB"}]
        change, setting = own[-1].mean(0) - alone[-1].mean(0), states[-1, around].mean(0)
        likenesses = _likenesses(
            _unit(own), _unit(alone), _unit(context), nouns or list(range(len(span)))
        )
        cues = _spelling(candidate) if self._knows_spelling else ()
        return np.concatenate([change, setting, likenesses, cues], dtype=np.float32)


def window(candidate: Candidate) -> slice:
    start = max(candidate.span[0] - REACH, 0)
    return slice(start, min(candidate.span[-1] + REACH + 1, start + WIDEST))


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None])


def _likenesses(own: Vectors, alone: Vectors, context: Vectors, nouns: list[int]) -> Vectors:
    """A literal *bucket* is like the words around it, and stays like itself."""
    turned, layers = context.transpose(0, 2, 1), len(own)
    used, lone = ((one[:, nouns] @ turned).reshape(layers, -1) for one in (own, alone))
    kept = np.vecdot(own, alone)
    cohesion = np.square(own.mean(1)).sum(1) - np.square(alone.mean(1)).sum(1)
    means = (one.mean(1) for one in (used, lone, kept, kept[:, nouns]))
    return np.concatenate([used.max(1), lone.max(1), *means, cohesion])


def _spelling(candidate: Candidate) -> list[float]:
    """Idioms inflect their verb, and take possessors and modifiers, but keep the rest."""
    (first, *_), last, upos = candidate.span, candidate.span[-1], candidate.words.upos
    spelt = set(re.split(r"[ +:]+", candidate.idiom.lower()))
    if " + " in candidate.idiom:  # A construction's name has lemmas, and no articles.
        spelt |= _ARTICLES
    forms = {
        w: candidate.words.forms[w].lower()
        for w in range(max(first - 2, 0), min(last + 1, first + WIDEST))
    }
    foreign = [word for word, form in forms.items() if word >= first and form not in spelt]
    inserted = [upos[word] for word in foreign if word not in candidate.span]
    odd = sum(tag not in FREELY_INSERTED for tag in inserted)
    is_inflected = any(upos[word] == "NOUN" for word in foreign if word in candidate.span)
    lacks_article = " + " not in candidate.idiom and not spelt & _ARTICLES <= set(forms.values())
    is_in_compound = upos[last + 1 : last + 2] == ["NOUN"]
    departs = bool(odd or is_inflected or lacks_article)
    return [
        odd > 0,
        min(odd, 4),
        is_inflected,
        lacks_article,
        "ADJ" in inserted,
        is_in_compound,
        departs,
    ]
