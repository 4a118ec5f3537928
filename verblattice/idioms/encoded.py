"""The encoder method: a fitted layer on a frozen encoder. It needs no corpus."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from verblattice.idioms.features import Featurer, Vectors
from verblattice.idioms.models import Model
from verblattice.processes import cores
from verblattice.records.candidate import Candidate


class Encoded:
    def __init__(self, model: Model, folder: Path) -> None:
        from verblattice.idioms.encoder import Encoder  # It needs the extra.

        self.model = model
        self._featurer = Featurer(Encoder(folder, model.layers).states, model.knows_spelling)

    def features(self, candidates: Sequence[Candidate]) -> Vectors:
        """There must be some."""
        with ThreadPoolExecutor(cores(), "encoder") as threads:
            return np.stack(list(threads.map(self._featurer, candidates)))

    def log_odds(self, candidates: Sequence[Candidate]) -> list[float]:
        """That each is idiomatic."""
        fitted = self.model.fitted()
        weights, rows = np.array(fitted.weights), self.features(candidates) if candidates else ()
        return [float(row @ weights) + fitted.bias for row in rows]
