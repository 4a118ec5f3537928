"""The paper's method, from its filtered entries on: count, keep the frequent, and group."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import msgspec
import numpy as np

from verblattice.particles.counting import unpack
from verblattice.particles.evidence import Evidence
from verblattice.particles.translations import Key, ranked_translations
from verblattice.records.origins import NO_MARK
from verblattice.records.rows import Row
from verblattice.records.runs import Run, are_counted, are_live


def papers_evidence(log: Run) -> Iterator[Evidence]:
    """A repeated pair counts each time, but not where one file repeats a run of another.

    A pair's `citation` tells its place in its file, and such a run shares the places.
    """
    live = log.only(are_live(log.rows()))
    rows = live.rows().copy()
    at_a_place = (rows["mark"] != NO_MARK) & (rows["citation"] != 0)
    rows["mark"] = np.where(at_a_place, rows["mark"] + rows["citation"].astype(np.uint64), NO_MARK)
    return unpack(live.only(are_counted(rows)))


def papers_list(evidence: Iterable[Evidence], min_frequency: int, group_first: bool) -> list[Row]:
    """The threshold is on identical entries or, if `group_first`, on those of the same lemmas."""
    entries = Counter[tuple[str, Key, str | None]]()
    examples: dict[str, dict[Key, tuple[str, str]]] = defaultdict(dict)
    for found in evidence:
        if found.entry and found.entry_translation:
            key = found.language, found.entry_translation
            entries[found.particle, key, None if group_first else found.entry] += found.count
            if found.example:
                known = examples[found.particle]
                known[key] = min(known.get(key, found.example), found.example)

    groups: dict[str, Counter[Key]] = defaultdict(Counter)
    for (particle, key, _), count in entries.items():
        if count >= min_frequency:
            groups[particle][key] += count

    rows = []
    for particle, translations in groups.items():
        by_language = Counter[str]()
        for (language, _), count in translations.items():
            by_language[language] += count
        detail = msgspec.msgpack.encode(ranked_translations(translations, examples[particle], {}))
        rows.append(Row(particle.encode(), max(by_language.values()), detail))
    return rows
