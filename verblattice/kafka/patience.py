"""Commands outlast the moment at which a broker drops out, by starting again."""

import logging
import time

from verblattice.kafka.connecting import PassingError

logger = logging.getLogger(__name__)

RETRIES, WINDOW_SECONDS = 3, 180


class Patience:
    """For work that is safe to repeat: `while True: with patience: return work()`.

    It swallows a `PassingError`, unless several have come in a short time.
    """

    def __init__(self) -> None:
        self.may_repeat = True
        self._failures: list[float] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        now = time.monotonic()
        self._failures = [failure for failure in self._failures if failure > now - WINDOW_SECONDS]
        if isinstance(error, PassingError) and self.may_repeat and len(self._failures) < RETRIES:
            logger.warning("Starting again, which counts nothing twice, after this: %s", error)
            self._failures.append(now)
            return True
        return False
