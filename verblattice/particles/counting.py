"""The default method: one verb's evidence, tallied. The order of the evidence does not matter."""

from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verblattice.particles.evidence import Evidence
from verblattice.particles.translations import MIN_FREQUENCY, made_whole, ranked_translations
from verblattice.records.origins import NO_MARK
from verblattice.records.parts import Parts
from verblattice.records.published import FUSED, Translation
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import Run, are_counted, are_live
from verblattice.records.thresholds import Thresholds

BYTES_AN_ENTRY = 200

_decode = msgspec.msgpack.Decoder(Evidence).decode


def unpack(run: Run) -> Iterator[Evidence]:
    """It must hold no withdrawals."""
    return map(_decode, run.each_content())


class _Particle(Struct, array_like=True):
    frequency: int = 0
    pairs: set[tuple[int, str | None]] = set()
    """Each pair seen, alone and with each translation that it gave."""
    uses: dict[int | None, dict[str, int]] = {}
    """For each use in a source sentence, its number of pairs in each target language."""
    translations: dict[tuple[str, str], int] = {}
    examples: dict[tuple[str, str], tuple[str, str]] = {}
    pairings: dict[tuple[str, str], list[bytes]] = {}
    totals: dict[str, int] = {}
    """For each language, the pairs of which a share is taken."""
    is_fused: bool = False
    is_sure: bool = False
    is_whole: bool = False
    """False while all its evidence is of format 1, whose list must stay as it was published."""

    def add(self, found: Evidence) -> None:
        self.is_fused |= found.is_fused
        self.is_whole |= bool(found.pairing)
        self.is_sure |= not found.is_doubtful
        if self._is_new(found.pair, None):
            self.totals[found.language] = self.totals.get(found.language, 0) + found.count
            languages = self.uses.setdefault(found.use, {})
            # A sentence that comes again with another target language is not another use.
            before = max(languages.values(), default=0)
            languages[found.language] = languages.get(found.language, 0) + found.count
            self.frequency += max(languages.values()) - before
        if found.translation:
            key = found.language, found.translation
            if self._is_new(found.pair, found.translation):
                self.translations[key] = self.translations.get(key, 0) + found.count
            if found.pairing:
                self.pairings.setdefault(key, []).append(found.pairing)
            if found.example:
                rival = self.examples.get(key, found.example)
                self.examples[key] = min(rival, found.example, key=_awkwardness)

    def ranked(self, stay: float) -> list[Translation]:
        found = ranked_translations(
            self.translations, self.examples, self.totals if self.is_whole else {}
        )
        return [
            made_whole(one, self.pairings.get((one.language, one.lemma), []), stay) for one in found
        ]

    def _is_new(self, pair: int | None, translation: str | None) -> bool:
        if pair is None:
            return True
        is_new = (pair, translation) not in self.pairs
        self.pairs.add((pair, translation))
        return is_new


def _awkwardness(example: tuple[str, str]) -> tuple[int, tuple[str, str]]:
    """A sentence of about 40 characters shows a use, and little else."""
    return abs(len(example[0]) - 40), example


class ParticleCounts:
    """It keeps its records. When one stops counting, which is rare, all are counted anew."""

    withdrawn = 0
    """It keeps no waste."""

    def __init__(self, min_frequency: int = MIN_FREQUENCY) -> None:
        self._min_frequency = min_frequency
        self._runs: list[Run] = []
        self._analyses: dict[int, int] = {}
        """For each mark, that of the record that counts."""
        self._particles: dict[str, _Particle] = {}
        self._changed: set[str] = set()
        self._rows: dict[str, Row] = {}
        self.occurrences = self.live = 0
        self._stay = 0.0

    @classmethod
    def empty(cls, expected_records: int) -> "ParticleCounts":
        return cls()

    @classmethod
    def load(cls, part: Parts, thresholds: Thresholds) -> "ParticleCounts":
        counts = cls()
        particles, origins, contents = (part(number).joined() for number in range(3))
        counts._restart(Run(origins, contents))
        counts._particles = msgspec.msgpack.decode(particles, type=dict[str, _Particle])
        counts._changed = set(counts._particles)
        counts.rank(thresholds)
        return counts

    def dump(self) -> list[memoryview]:
        self._runs = [run := Run.joined(self._runs)]
        return [
            memoryview(part)
            for part in (msgspec.msgpack.encode(self._particles), run.origins, run.contents)
        ]

    def merge(self, run: Run, max_size: int = 0) -> None:
        """It grows only in step with its records, so it has no limit to pass."""
        self._runs.append(run)
        self.live += run.size
        rows = run.rows()[["mark", "analysis", "count"]].tolist()
        for (mark, analysis, count), content in zip(rows, run.each_content(), strict=True):
            holder = None if mark == NO_MARK else self._analyses.get(mark)
            if not count or (holder is not None and analysis < holder):
                self._recount()
                return
            if holder is None:
                self._analyses[mark] = analysis
                self.occurrences += count
                self._add(_decode(content))

    def merge_for_index(self, run: Run, max_size: int = 0) -> None:
        """Its evidence has no elements."""
        self.merge(run)

    def _add(self, found: Evidence) -> None:
        if found.is_likely:
            self._particles.setdefault(found.particle, _Particle()).add(found)
            self._changed.add(found.particle)

    def _recount(self) -> None:
        whole = Run.joined(self._runs)
        live = whole.only(are_live(whole.rows()))
        self._changed |= self._particles.keys()
        self._particles = {}
        for found in unpack(live.only(self._restart(live))):
            self._add(found)

    def _restart(self, live: Run) -> NDArray[np.bool_]:
        """Hold just these records. Returns which of them count."""
        counted = live.rows()[is_counted := are_counted(live.rows())]
        self._runs, self.live, self.occurrences = [live], live.size, int(counted["count"].sum())
        self._analyses = dict(counted[["mark", "analysis"]].tolist())
        return is_counted

    def rank(self, thresholds: Thresholds) -> Rows:
        changes = []
        if self._stay != thresholds.stay:
            self._stay, self._changed = thresholds.stay, self._changed | self._particles.keys()
        for name in sorted(self._changed):
            particle = self._particles.get(name, _Particle())
            is_listed = particle.frequency >= self._min_frequency and particle.is_sure
            if is_listed and particle.translations:
                key = name.encode() + FUSED * particle.is_fused
                row = Row(
                    key,
                    particle.frequency,
                    msgspec.msgpack.encode(particle.ranked(thresholds.stay)),
                )
                if (former := self._rows.get(name)) and former.key != key:
                    changes.append(Row(former.key, 0, former.detail))
                if row != self._rows.get(name):
                    self._rows[name] = row
                    changes.append(row)
            elif former := self._rows.pop(name, None):
                changes.append(Row(former.key, 0, former.detail))
        self._changed.clear()
        return Rows.of(changes)

    def trim(self) -> None:
        """It holds no spare room."""

    def rows(self, top: int | None = None) -> Rows:
        return Rows.of(self._rows.values())

    @property
    def size(self) -> int:
        return sum(len(p.pairs) + len(p.uses) for p in self._particles.values())

    @property
    def nbytes(self) -> int:
        return (self.size + self.live) * BYTES_AN_ENTRY + 2 * sum(
            len(r.contents) for r in self._runs
        )

    @property
    def listed(self) -> int:
        return len(self._rows)
