"""One verb's list of translated constructions: its pVCCs in the aligned text, and its frames."""

from array import array
from collections import defaultdict
from itertools import count

import msgspec
import numpy as np

from verblattice.lattice.concordance import Concordance
from verblattice.lattice.lattice import MAX_ROWS, Lattice
from verblattice.records.notation import Slots
from verblattice.records.origins import WITHDRAWN_CONTENT
from verblattice.records.parts import Parts
from verblattice.records.rows import Row, Rows
from verblattice.records.runs import Run
from verblattice.records.thresholds import Thresholds
from verblattice.translations.pairing import Pairing, decode_pairing
from verblattice.translations.translator import Records, Translator

LEAST_FREQUENCY = 5
BYTES_A_RECORD = 400

_NOTHING = Pairing(msgspec.Raw(WITHDRAWN_CONTENT), msgspec.Raw(), 0, msgspec.Raw())
_decode_slots = msgspec.msgpack.Decoder(Slots).decode
_encode = msgspec.msgpack.Encoder(order="sorted").encode

Known = dict[bytes, tuple[int, Row]]
"""For each construction, the digest of its uses, and its row, with f = 0 if it is not listed."""


class TranslationCounts:
    """A lattice of the source clauses says which records count. Only what has changed is redone."""

    def __init__(self, expected_records: int = 0) -> None:
        self._lattice, self._runs = Lattice.empty(expected_records), list[Run]()
        self._pairings, self._targets = list[Pairing](), array("i")
        self._numbers = defaultdict[bytes, int](count().__next__)
        self._known: Known = {}
        self._stay, self._bytes = 0.0, 0

    @classmethod
    def empty(cls, expected_records: int) -> "TranslationCounts":
        return cls(expected_records)

    @classmethod
    def load(cls, part: Parts, thresholds: Thresholds) -> "TranslationCounts":
        known, origins, contents = (part(number).joined() for number in range(3))
        counts = cls((run := Run(origins, contents)).size)
        counts.merge(run)
        counts._known, counts._stay = msgspec.msgpack.decode(known, type=Known), thresholds.stay
        return counts

    def dump(self) -> list[memoryview]:
        run, known = Run.joined(self._runs), msgspec.msgpack.encode(self._known)
        return [memoryview(part) for part in (known, run.origins, run.contents)]

    def merge(self, run: Run, max_size: int = MAX_ROWS) -> None:
        origins, contents = run.rows().copy(), run.all_contents()
        counts = origins["count"].tolist()
        new = [
            decode_pairing(one) if n else _NOTHING for one, n in zip(contents, counts, strict=True)
        ]
        origins["example"] = len(self._pairings) + np.arange(run.size)
        # Samples are drawn by this, so it must not be the pair's place in its file.
        origins["citation"] = origins["analysis"]
        self._runs.append(run)
        self._pairings += new
        self._targets.extend([self._numbers[bytes(one.target)] for one in new])
        self._bytes += 2 * len(run.contents) + BYTES_A_RECORD * run.size
        self._lattice.merge(Run(origins.tobytes(), b"".join([one.slots for one in new])), max_size)

    def merge_for_index(self, run: Run, max_size: int = MAX_ROWS) -> None:
        """The index is of the corpus's own clauses."""
        self.merge(run, max_size)

    def translator(self, stay: float) -> Translator:
        records = Records(self._pairings, np.array(self._targets), list(self._numbers))
        return Translator(Concordance(self._lattice), records, stay)

    def rank(self, thresholds: Thresholds) -> Rows:
        self._lattice.rank(thresholds)
        before, self._known = self._known, {}
        if self.occurrences >= LEAST_FREQUENCY:
            self._translate(thresholds, before if self._stay == thresholds.stay else {})
        self._stay, old, new = thresholds.stay, _listed(before), _listed(self._known)
        gone = [Row(key, 0, row.detail) for key, row in old.items() if key not in new]
        return Rows.of([*(row for key, row in new.items() if row != old.get(key)), *gone])

    def _translate(self, thresholds: Thresholds, still_good: Known) -> None:
        translator = self.translator(thresholds.stay)
        pvccs = (
            _decode_slots(r.key)
            for r in self._lattice.rows().unpack()
            if r.frequency >= LEAST_FREQUENCY
        )
        frames = translator.frames(LEAST_FREQUENCY)
        branches = (one for frame in frames for one in translator.branches(frame, LEAST_FREQUENCY))
        wanted = {
            _encode(one): one for one in (*pvccs, *branches) if one.get("ADV", "") is not None
        }
        for key, slots in wanted.items():
            holders = translator.holders(slots)
            digest = translator.digest(slots, holders)
            if key in still_good and still_good[key][0] == digest:
                self._known[key] = still_good[key]
            elif len(holders) >= LEAST_FREQUENCY:
                found = translator.translated(slots, holders)
                is_listed = found.frequency >= LEAST_FREQUENCY and bool(found.translations)
                self._known[key] = digest, Row(key, found.frequency * is_listed, found.detail())

    def trim(self) -> None:
        self._lattice.trim()

    def rows(self, top: int | None = None) -> Rows:
        return Rows.of(_listed(self._known).values())

    @property
    def nbytes(self) -> int:
        return self._lattice.nbytes + self._bytes

    @property
    def size(self) -> int:
        return self._lattice.size

    @property
    def listed(self) -> int:
        return len(_listed(self._known))

    @property
    def occurrences(self) -> int:
        return self._lattice.occurrences

    @property
    def live(self) -> int:
        return self._lattice.live

    @property
    def withdrawn(self) -> int:
        return len(self._pairings) - self.live


def _listed(known: Known) -> dict[bytes, Row]:
    return {key: row for key, (_, row) in known.items() if row.frequency}
