"""Whether the daemon is alive and ready, and if not, why."""

import logging
import threading
import time

logger = logging.getLogger(__name__)

STUCK_SECONDS = 900


class Health:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._troubles = {"daemon": "starting"}
        self._lock = threading.Lock()
        self._last_beat = time.monotonic()

    def beat(self) -> None:
        self._last_beat = time.monotonic()

    def is_alive(self) -> bool:
        return time.monotonic() - self._last_beat < STUCK_SECONDS

    def set(self, part: str, trouble: str | None) -> None:
        with self._lock:
            if trouble == self._troubles.get(part):
                return
            others = {name: why for name, why in self._troubles.items() if name != part}
            self._troubles = others | {part: trouble} if trouble else others
        if trouble:
            logger.info("not ready", extra={"part": part, "why": trouble})
        elif not self._troubles:
            logger.info("ready")

    @property
    def troubles(self) -> dict[str, str]:
        return self._troubles
