"""The default method: one verb's evidence, tallied. The order of the evidence does not matter."""

import io
from collections.abc import Callable, Iterator

import msgpack
import msgspec
from msgspec import Struct

from verblattice.particles.evidence import Evidence
from verblattice.particles.translations import MIN_FREQUENCY, ranked_translations
from verblattice.records.rows import Row, Rows
from verblattice.records.thresholds import Thresholds

BYTES_AN_ENTRY = 200


def unpack(packed: bytes) -> Iterator[Evidence]:
    """From a log, whose integers are of no concern here."""
    for item in msgpack.Unpacker(io.BytesIO(packed), max_buffer_size=0):
        if isinstance(item, list):
            yield msgspec.convert(item, Evidence)


class _Particle(Struct, array_like=True):
    frequency: int = 0
    pairs: set[tuple[int, str | None]] = set()
    """Each pair seen, alone and with each translation that it gave."""
    uses: dict[int | None, dict[str, int]] = {}
    """For each use in a source sentence, its number of pairs in each target language."""
    translations: dict[tuple[str, str], int] = {}
    examples: dict[tuple[str, str], tuple[str, str]] = {}

    def add(self, found: Evidence) -> None:
        if self._is_new(found.pair, None):
            languages = self.uses.setdefault(found.use, {})
            # A sentence that comes again with another target language is not another use.
            before = max(languages.values(), default=0)
            languages[found.language] = languages.get(found.language, 0) + found.count
            self.frequency += max(languages.values()) - before
        if found.translation:
            key = found.language, found.translation
            if self._is_new(found.pair, found.translation):
                self.translations[key] = self.translations.get(key, 0) + found.count
            if found.example:
                rival = self.examples.get(key, found.example)
                self.examples[key] = min(rival, found.example, key=_awkwardness)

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
    def __init__(self, min_frequency: int = MIN_FREQUENCY) -> None:
        self._min_frequency = min_frequency
        self._particles: dict[str, _Particle] = {}
        self._changed: set[str] = set()
        self._rows: dict[str, Row] = {}

    @classmethod
    def empty(cls, expected_records: int) -> "ParticleCounts":
        return cls()

    @classmethod
    def load(
        cls, part: Callable[[int], list[memoryview]], thresholds: Thresholds
    ) -> "ParticleCounts":
        counts = cls()
        counts._particles = msgspec.msgpack.decode(b"".join(part(0)), type=dict[str, _Particle])
        counts._changed = set(counts._particles)
        counts.rank(thresholds)
        return counts

    def dump(self) -> list[memoryview]:
        return [memoryview(msgspec.msgpack.encode(self._particles))]

    def merge(self, records: bytes, max_size: int = 0) -> None:
        """It grows only in step with its records, so it has no limit to pass."""
        for found in unpack(records):
            if found.is_likely:
                self._particles.setdefault(found.particle, _Particle()).add(found)
                self._changed.add(found.particle)

    def rank(self, thresholds: Thresholds) -> Rows:
        changes = []
        for name in sorted(self._changed):
            particle = self._particles[name]
            if particle.frequency >= self._min_frequency and particle.translations:
                translations = ranked_translations(particle.translations, particle.examples)
                row = Row(name.encode(), particle.frequency, msgspec.msgpack.encode(translations))
                if row != self._rows.get(name):
                    self._rows[name] = row
                    changes.append(row)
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
        return self.size * BYTES_AN_ENTRY

    @property
    def listed(self) -> int:
        return len(self._rows)
