"""Whether the daemon is alive and ready, and if not, why."""

import logging
import threading
import time

logger = logging.getLogger(__name__)

STUCK_SECONDS = 900
BUSY_SECONDS = 15
"""After so long on one step, the page no longer says that it is live."""
STALLED_SECONDS = 90
"""Longer than a dead writer's open transaction holds readers up."""


class Health:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._troubles = {"daemon": "starting"}
        self._waiting_since: dict[str, float] = {}
        self._lock = threading.Lock()
        self._last_beat = time.monotonic()

    def beat(self) -> None:
        self._last_beat = time.monotonic()

    def is_alive(self) -> bool:
        return time.monotonic() - self._last_beat < STUCK_SECONDS

    def complaints(self) -> list[str]:
        """For people."""
        seconds = time.monotonic() - self._last_beat
        found = [f"The daemon is not ready ({part}): {why}" for part, why in self.troubles.items()]
        if seconds > BUSY_SECONDS and not found:
            found.append(f"The daemon has been on one step for {seconds:.0f} seconds")
        return found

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

    def note_progress(self, stage: str, lag: int, has_moved: bool) -> None:
        if has_moved or not lag:
            self._waiting_since.pop(stage, None)
        if lag:
            self._waiting_since.setdefault(stage, time.monotonic())

    @property
    def has_waiting_input(self) -> bool:
        return bool(self._waiting_since)

    def stalled_seconds(self, stage: str) -> float:
        now = time.monotonic()
        return max(0, now - self._waiting_since.get(stage, now))

    @property
    def troubles(self) -> dict[str, str]:
        stalled = (
            s for s in list(self._waiting_since) if self.stalled_seconds(s) > STALLED_SECONDS
        )
        return self._troubles | dict.fromkeys(stalled, "stalled: records wait, and none is taken")
