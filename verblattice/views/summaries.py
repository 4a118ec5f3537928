"""Parts of records, each as one line of text, for tables and sheets."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from verblattice.records.batch import POSSESSIVE, Span
from verblattice.records.entry import Citation, Construction
from verblattice.records.published import Equivalent, Translation

NOTABLE_SHARE = 0.2
"""A lower share of passives or of negations is not worth a word."""


def equivalents(found: Sequence[Translation | Equivalent], number: int | None = None) -> str:
    """So many for each language."""
    by_language: dict[str, list[str]] = {}
    for one in sorted(found, key=attrgetter("language")):
        by_language.setdefault(one.language, []).append(f"{one} {one.frequency} ({one.share:.0%})")
    return "; ".join(f"{code}: {', '.join(own[:number])}" for code, own in by_language.items())


def marked(text: str, marks: Sequence[Span], start: int = 0, end: int | None = None) -> str:
    """With brackets around the marked words."""
    shown, end = "", len(text) if end is None else end
    for first, last in marks:
        if start <= first and last <= end:
            shown += f"{text[start:first]}[{text[first:last]}]"
            start = last
    return shown + text[start:end]


def fillers(construction: Construction) -> str:
    return "; ".join(
        f"{slot}: " + ", ".join(f"{one.filler} {one.frequency}" for one in typical)
        for slot, typical in construction.fillers.items()
    )


def usage(construction: Construction) -> str:
    if not (found := construction.usage):
        return ""
    parts = []
    for slot, noun in found.nouns.items():
        article = {"": "no article", POSSESSIVE: "a possessive"}.get(
            noun.article, f"“{noun.article}”"
        )
        number = (
            f"plural {noun.plural:.0%}" if noun.plural > 0.5 else f"singular {1 - noun.plural:.0%}"
        )
        parts.append(f"{construction.slots[slot]}: {article} {noun.article_share:.0%}, {number}")
    shares = {"passive": found.passive, "negated": found.negated}
    parts += [f"{name} {share:.0%}" for name, share in shares.items() if share >= NOTABLE_SHARE]
    return "; ".join(parts)


def _example(number: int, show: Callable[[Citation], str | None]) -> Callable[[Construction], str]:
    return lambda c: "".join(show(example) or "" for example in c.examples[number : number + 1])


def _share(name: str) -> Callable[[Construction], object]:
    return lambda construction: getattr(construction.usage, name, "")


SHEET: dict[str, Callable[[Construction], object]] = {
    **{
        name: attrgetter(name)
        for name in ("verb", "spelling", "frequency", "share", "log_dice", "origin")
    },
    "fillers": fillers,
    "example": _example(0, lambda example: marked(example.text, example.marks)),
    "source": _example(0, attrgetter("source")),
    **{
        name: attrgetter(name)
        for name in ("citation", "documents", "plain", "is_weak", "fixedness")
    },
    "without": lambda construction: ", ".join(construction.without),
    "variants": lambda construction: "; ".join(construction.variants),
    "usage": usage,
    "passive": _share("passive"),
    "negated": _share("negated"),
    "example_2": _example(1, lambda example: marked(example.text, example.marks)),
    "source_2": _example(1, attrgetter("source")),
    "example_3": _example(2, lambda example: marked(example.text, example.marks)),
    "source_3": _example(2, attrgetter("source")),
    "translations": lambda construction: equivalents(construction.translations),
}
"""The columns of an entry's lines."""
