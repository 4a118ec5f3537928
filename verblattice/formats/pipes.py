"""Standard input and other pipes, which may go quiet for long, and may never end."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Queue
from typing import Any, Self

from verblattice.errors import VerblatticeError
from verblattice.formats.text import TextFile
from verblattice.processes import STOPPING_SIGNALS

PAUSE_SECONDS = 0.5
"""Text waits this long to be committed, unless more is coming as fast as it can be taken."""
LOOK_SECONDS = 0.1
READ_AHEAD = 16


class SignalledError(VerblatticeError):
    """A signal ended the reading of a pipe. All whole records before it are good."""


class Pipe:
    """While it is open, a first signal only ends the reading. A second acts as it would have."""

    def __init__(self, file: TextFile) -> None:
        self.signal: int | None = None
        self._file = file
        self._arrived: Queue[str | Exception | None] = Queue(READ_AHEAD)
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            heeded = (one for one in STOPPING_SIGNALS if signal.getsignal(one) != signal.SIG_IGN)
            self._handlers = {one: signal.signal(one, self._on_signal) for one in heeded}
        threading.Thread(target=self._read, name="pipe", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def pieces(self) -> Iterator[str]:
        """An empty piece says that now is the time to commit."""
        due: float | None = None
        while not self.signal:
            if due and time.monotonic() >= due and self._arrived.empty():
                due = None
                yield ""
            with suppress(Empty):
                if (piece := self._next()) is None:
                    break
                due = due or time.monotonic() + PAUSE_SECONDS
                yield piece
        else:
            # What was written before the signal is here, or in the pipe's own buffer.
            with suppress(Empty):
                for _ in range(2 * READ_AHEAD):
                    if (piece := self._next()) is None:
                        break
                    yield piece
        if self.signal:
            raise SignalledError(f"stopped by {signal.Signals(self.signal).name}")

    def _next(self) -> str | None:
        """None at the end."""
        arrived = self._arrived.get(timeout=LOOK_SECONDS)
        if isinstance(arrived, Exception):
            if self.signal:  # The signal also ended the writer, half-way through something.
                return None
            raise arrived
        return arrived

    def _read(self) -> None:
        try:
            for piece in filter(None, self._file.as_it_comes()):
                self._arrived.put(piece)
            self._arrived.put(None)
        except VerblatticeError as error:
            self._arrived.put(error)

    def _on_signal(self, number: int, _: object) -> None:
        self.signal = number
        self.__exit__()
