"""A dependency parser, on every core. Each helper process loads the model once."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial

import msgspec

from verblattice.errors import VerblatticeError
from verblattice.formats import spacy_model
from verblattice.processes import Pool, cores
from verblattice.records.sentence import Sentence

BATCH = 2**14
"""The characters that a helper is given at once."""
BATCHES_AHEAD = 4
"""For each helper."""
KEPT_BATCHES = 128

_decode = msgspec.msgpack.Decoder(list[Sentence | str]).decode


class _Batch:
    def __init__(self) -> None:
        self.places: dict[str, int] = {}
        self.size = 0
        self.parsed: Future[list[bytes]] | None = None


class Parser(ExitStack):
    """Tell it what to `expect`, and it has the sentences ready by the time they are asked for.

    It keeps the latest, so a small file that is looked at twice is parsed once.
    """

    def __init__(self, spec: str) -> None:
        """Blocks until the model is loaded, and raises if it cannot be."""
        super().__init__()
        kind, _, self.model = (part.strip() for part in spec.partition(":"))
        if kind.lower() != "spacy" or not self.model:
            raise VerblatticeError(
                f"--parser takes spacy:MODEL, as in spacy:en_core_web_sm, not {spec!r}"
            )
        helpers = cores()
        self.appetite = helpers * BATCHES_AHEAD * BATCH
        """So many characters ahead keep every helper busy."""
        self._batches = deque([_Batch()])
        self._batch_of: dict[str, _Batch] = {}
        with ExitStack() as stack:
            self._pool = stack.enter_context(Pool(helpers))
            loads = [self._pool.submit(spacy_model.language_of, self.model) for _ in range(helpers)]
            self.language = loads[0].result()
            """None for a model of many languages."""
            self.push(stack.pop_all())

    def expect(self, passages: Iterable[str]) -> None:
        for passage in passages:
            if passage not in self._batch_of:
                self._batch_of[passage] = batch = self._batches[-1]
                batch.places[passage] = len(batch.places)
                batch.size += len(passage)
                if batch.size >= BATCH:
                    self._submit()

    def sentences(self, passage: str) -> list[Sentence | str]:
        """A string stands for a sentence that is refused, and says why."""
        self.expect([passage])
        batch = self._batch_of[passage]
        parsed = batch.parsed or self._submit()
        return _decode(parsed.result()[batch.places[passage]])

    def _submit(self) -> Future[list[bytes]]:
        batch = self._batches[-1]
        batch.parsed = self._pool.submit(partial(spacy_model.parse, self.model), list(batch.places))
        self._batches.append(_Batch())
        if len(self._batches) > KEPT_BATCHES:
            for passage in self._batches.popleft().places:
                del self._batch_of[passage]
        return batch.parsed
