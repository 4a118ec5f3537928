"""What both methods share: the threshold, and the ranking of translations."""

from collections import Counter
from collections.abc import Mapping

from verblattice.records.notation import in_reading_order
from verblattice.records.origins import small_digest
from verblattice.records.published import ExamplePair, Translation
from verblattice.translations.growing import Answer, wholes
from verblattice.translations.pairing import decode_pairing, decode_sides, decode_target

MIN_FREQUENCY = 5
MAX_TRANSLATIONS = 100
WITH_EXAMPLES = 5
"""In each language."""

Key = tuple[str, str]
"""A language and a lemma."""


def ranked_translations(
    counts: Mapping[Key, int], examples: Mapping[Key, tuple[str, str]], uses: Mapping[str, int]
) -> list[Translation]:
    """A share is of its language's `uses`, or else of the translations into that."""
    totals, places, ranked = Counter[str](), Counter[str](), []
    for (language, _), count in counts.items():
        totals[language] += count
    totals |= Counter(uses)
    for key in sorted(counts, key=lambda key: (-counts[key], key))[:MAX_TRANSLATIONS]:
        language, lemma = key
        places[language] += 1
        shown = examples.get(key) if places[language] <= WITH_EXAMPLES else None
        share = round(counts[key] / totals[language], 3)
        example = ExamplePair(*shown) if shown else None
        ranked.append(Translation(language, lemma, counts[key], share, example))
    return ranked


def made_whole(translation: Translation, packed: list[bytes], stay: float) -> Translation:
    """By the pairings in which it answers to its VPC."""
    if not packed:
        return translation
    from verblattice.translations import rendering  # It loads the compiler, which is slow.

    pairings = [decode_pairing(one) for one in sorted(packed, key=small_digest)]
    answers = [Answer(decode_target(one.target), 1, n) for n, one in enumerate(pairings)]
    whole = next(wholes({}, answers, stay))
    sample = [decode_sides(pairings[one.number].sides) for one in whole.answers[: rendering.SAMPLE]]
    targets, translation.slots = [target for _, target in sample], in_reading_order(whole.slots)
    translation.citation = rendering.cited(
        translation.lemma, whole.slots, translation.language, targets
    )
    if translation.example:
        translation.example = rendering.example({}, whole.slots, sample) or translation.example
    return translation
