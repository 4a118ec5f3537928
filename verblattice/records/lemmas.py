"""One lemma for one word, whatever the lemmatiser's habits."""

import re
from unicodedata import normalize

from verblattice.languages import Language
from verblattice.records.memo import remembered

_MISSING = frozenset(("_", "", "|", "<unknown>", "-PRON-", "@card@"))
_JOINER = re.compile(r"(?<=[^\W\d])[+#](?=[^\W\d])")
_UNDERSCORE = re.compile(r"(?<=[^\W\d_])_(?=[^\W\d_])")
# take-v, take_VERB, take.v.01, take..vb.1, být-1 an(ii) and stát-2_^(a gloss)
_TAG_SUFFIX = re.compile(
    r"(?<=.)(-[a-z]|[-_/][A-Z][A-Za-z]?[A-Z]{0,3}|\.\.?[a-z]{1,2}(\.\d+)?"
    r"|[-_]\d|\([IViv]{1,3}\)|(-\d)?_[,:;^].*)$"
)


def clean_lemma(lemma: str) -> str:
    """In lower case; the first of `a|b`; without the joiners in `el+telik` and `ruoka#pöytä`."""
    lemma = lemma.strip("| ").partition("|")[0] or lemma
    lemma = _UNDERSCORE.sub(" ", _JOINER.sub("", lemma))
    # Turkish has a capital İ, which Python lowers to two characters.
    return normalize("NFC", " ".join(lemma.replace("İ", "i").lower().split()))


def clean_lemmas(forms: list[str], written: list[str]) -> list[str]:
    """By the rules that hold for any language."""
    lemmas = list(map(_cleaned_alone, written))
    if "" in lemmas:
        pairs = zip(lemmas, forms, written, strict=True)
        return [done or clean_lemma(_beside_form(form, lemma)) for done, form, lemma in pairs]
    return lemmas


def rewritten_lemmas(forms: list[str], written: list[str], language: Language) -> list[str]:
    """By the language's own rules first."""
    return clean_lemmas(
        forms, [_rewritten(*pair, language) for pair in zip(forms, written, strict=True)]
    )


@remembered(2**17)
def _cleaned_alone(lemma: str) -> str:
    """Empty for a lemma that cannot be judged without its form."""
    return "" if lemma in _MISSING or _TAG_SUFFIX.search(lemma) else clean_lemma(lemma)


def _beside_form(form: str, lemma: str) -> str:
    """What looks like a tag is part of the word if the form has it too, as in *vitamin-d*."""
    if (suffix := _TAG_SUFFIX.search(lemma)) and suffix[0].lower() not in form.lower():
        lemma = lemma[: suffix.start()]
    return form if lemma in _MISSING else lemma


def _rewritten(form: str, lemma: str, language: Language) -> str:
    for rewrite in language.lemma_rewrites:
        if not rewrite.form or rewrite.form.fullmatch(form):
            lemma = rewrite.lemma.sub(rewrite.to, lemma)
    joiner = language.compound_joiner
    if joiner and joiner in lemma and lemma not in _MISSING:
        return _compound(form.lower(), *_beside_form(form, lemma).lower().split(joiner))
    return lemma


def _compound(form: str, *parts: str) -> str:
    """The form has the sounds that link the parts: *geit_stal* is *geitenstal*."""
    start = "".join(parts[:-1])
    if len(parts) > 1 and form.startswith(start[:2]):
        last = form.find(parts[-1][:3], len(start) - 1)
        # A participle has *ge* there, and an infinitive may have *te*.
        if last > 0 and form[:last] not in (start + "ge", start + "te"):
            start = form[:last]
    return start + parts[-1]
