"""What both methods share: the threshold, and the ranking of translations."""

from collections import Counter
from collections.abc import Mapping

from verblattice.records.published import ExamplePair, Translation

MIN_FREQUENCY = 5
MAX_TRANSLATIONS = 100
WITH_EXAMPLES = 5
"""In each language."""

Key = tuple[str, str]
"""A language and a lemma."""


def ranked_translations(
    counts: Mapping[Key, int], examples: Mapping[Key, tuple[str, str]]
) -> list[Translation]:
    """A share is of the translations into its own language."""
    totals, places, ranked = Counter[str](), Counter[str](), []
    for (language, _), count in counts.items():
        totals[language] += count
    for key in sorted(counts, key=lambda key: (-counts[key], key))[:MAX_TRANSLATIONS]:
        language, lemma = key
        places[language] += 1
        shown = examples.get(key) if places[language] <= WITH_EXAMPLES else None
        share = round(counts[key] / totals[language], 3)
        example = ExamplePair(*shown) if shown else None
        ranked.append(Translation(language, lemma, counts[key], share, example))
    return ranked
