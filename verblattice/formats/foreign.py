"""Whether a text is evidently in another language than the store's.

Such text is refused, so a miss is far better than a false alarm. A text is never foreign for what
it lacks: it must show another language's function words, or another script.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice

from verblattice.formats.function_words import (
    ALIASES,
    CLOSE_RELATIVES,
    FUNCTION_WORDS,
    NAME_PARTICLES,
    SCRIPT_ALIASES,
    SCRIPTS,
    UNCASED_SCRIPTS,
)

MAX_FORMS = 400
STEP_FORMS = 20
MIN_WORDS = 12

# Reading stops at this many of the expected language's function words, if they are also this share
# of all the different function words seen.
FAMILIAR_WORDS = 3
FAMILIAR_SHARE = 0.7
# A text in Latin letters with fewer function words of other languages gets no closer look.
MIN_STRANGE_WORDS = 3

# Another language must show this many different function words that the expected one lacks. They
# must be this share of the words, and this many times as frequent as the evidence the other way.
MIN_TELLING_WORDS = 5
MIN_TELLING_SHARE = 0.12
MIN_ODDS = 8

# This many different function words, not of the kind found in names, tell prose from a list.
MIN_PROSE_WORDS = 2
MIN_SCRIPT_SHARE = 0.8
MAX_CODE_SHARE = 0.04

_ABBREVIATION_LETTERS = 3
_SENTENCE_ENDS = frozenset(".!?…")
_QUOTATION_MARKS = frozenset(('"', "“", "”", "„", "«", "»", "``", "''", "「", "」"))
_CODE_SIGNS = frozenset("={}_\\")


def evident_language(forms: Iterable[str], expected: str) -> str | None:
    """None, or a phrase for a message, such as "German" or "a language written in Cyrillic".

    `expected` is an ISO 639-1 code. With one that is not known here, no text is foreign. It reads
    at most `MAX_FORMS` forms, and usually a few dozen.
    """
    expected = ALIASES.get(expected, expected)
    if not _scripts_of(expected):
        return None
    sample = _sample_unless_familiar(forms, expected)
    if len(sample) < MIN_WORDS:
        return None
    words = [form for form in sample if form[:1].isalpha()]
    if len(words) < MIN_WORDS or _is_code(sample):
        return None
    ordinary = _ordinary_words(sample)
    # A word counts for the expected language however it is capitalised.
    own = Counter(word for word in map(str.lower, words) if word in _words_of(expected))
    # A quotation may add to the evidence, but the text around it must have some too.
    unquoted = set(_ordinary_words(_outside_quotations(sample)))
    if rival := _rival(Counter(ordinary), own, expected, len(words)):
        prose = (unquoted & _words_of(rival)) - _words_of(expected) - NAME_PARTICLES
        if len(prose) >= MIN_PROSE_WORDS and not _are_close(rival, expected):
            return FUNCTION_WORDS[rival][0]
    elif script := _other_script(words, ordinary, own, expected):
        prose = unquoted & _all_words() if script in UNCASED_SCRIPTS else unquoted
        if sum(_script(word) == script for word in prose) >= MIN_PROSE_WORDS:
            return f"a language written in {SCRIPTS[script][0]}"
    return None


def _sample_unless_familiar(forms: Iterable[str], expected: str) -> list[str]:
    """The text's first forms, or none once it is plain that they will not be refused."""
    rest, own, known = iter(forms), _words_of(expected), _all_words()
    sample: list[str] = []
    seen: set[str] = set()
    while len(sample) < MAX_FORMS and (step := list(islice(rest, STEP_FORMS))):
        sample += step
        if own:
            seen |= known.intersection(step)
            familiar = len(seen & own)
            if familiar >= FAMILIAR_WORDS and familiar >= FAMILIAR_SHARE * len(seen):
                return []
        elif _script(max(step, key=len)) in _scripts_of(expected):
            return []
    # Most short texts end here: they have too few strange words, and no strange script.
    if own and len(seen - own) < MIN_STRANGE_WORDS and _may_be_latin(sample):
        return []
    return sample


def _may_be_latin(forms: list[str]) -> bool:
    text = "".join(forms)
    return 2 * len(text.encode("ascii", "ignore")) >= len(text)


def _is_code(forms: list[str]) -> bool:
    """Keywords are English function words, and short names may be any language's."""
    if all(len(form) <= _ABBREVIATION_LETTERS and form.isascii() for form in forms):
        return True
    return sum(not _CODE_SIGNS.isdisjoint(form) for form in forms) > MAX_CODE_SHARE * len(forms)


def _ordinary_words(forms: list[str]) -> list[str]:
    """In lower case. Names and acronyms are left out, and so are letters used as symbols."""
    words = []
    for before, form in zip([".", *forms], forms, strict=False):
        word = form.lower()
        if not word[:1].isalpha() or (len(word) == 1 and word.isascii()):
            continue
        if form == word or (before in _SENTENCE_ENDS and form.istitle()):
            words.append(word.replace("’", "'"))
    return words


def _outside_quotations(forms: list[str]) -> list[str]:
    outside, is_quoted = [], False
    for form in forms:
        is_quoted ^= form in _QUOTATION_MARKS
        if not is_quoted:
            outside.append(form)
    return outside


def _rival(ordinary: Counter[str], own: Counter[str], expected: str, total: int) -> str | None:
    """The language that fits best, if it evidently fits better than the expected one."""
    found = {code: _words_of(code).intersection(ordinary) for code in FUNCTION_WORDS}
    best = max(found, key=lambda code: len(found[code]))
    telling = found[best] - _words_of(expected)
    support = sum(ordinary[word] for word in telling)
    against = sum(count for word, count in own.items() if word not in _words_of(best))
    if len(telling) < MIN_TELLING_WORDS or support < MIN_TELLING_SHARE * total:
        return None
    return best if support >= MIN_ODDS * against else None


def _are_close(rival: str, expected: str) -> bool:
    if expected not in FUNCTION_WORDS:
        # Without its words, any language in the same script may be a relative.
        return not _scripts_of(rival).isdisjoint(_scripts_of(expected))
    return any({rival, expected} <= set(group.split()) for group in CLOSE_RELATIVES)


def _other_script(
    words: list[str], ordinary: list[str], own: Counter[str], expected: str
) -> str | None:
    """The script of nearly all the words, if the expected language is not written in it."""
    script, count = Counter(map(_script, words)).most_common(1)[0]
    # Any language may be transliterated into Latin letters, and names and codes are written so.
    if script == "LATIN" or script not in SCRIPTS or script in _scripts_of(expected):
        return None
    if count < MIN_SCRIPT_SHARE * len(words) or count < MIN_ODDS * own.total():
        return None
    prose = {word for word in ordinary if len(word) > 1 or script == "CJK"}
    # A list of names has few words without a capital, and a formula has only single letters.
    return script if len(prose) >= max(MIN_WORDS, len(set(words))) / 2 else None


def _script(word: str) -> str:
    name = unicodedata.name(word[0], "").partition(" ")[0] if word else ""
    return SCRIPT_ALIASES.get(name, name)


@cache
def _scripts_of(code: str) -> frozenset[str]:
    return frozenset(script for script, (_, codes) in SCRIPTS.items() if code in codes.split())


@cache
def _words_of(code: str) -> frozenset[str]:
    return frozenset(FUNCTION_WORDS[code][1].split() if code in FUNCTION_WORDS else ())


@cache
def _all_words() -> frozenset[str]:
    return frozenset().union(*map(_words_of, FUNCTION_WORDS))
