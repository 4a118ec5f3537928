"""Pure Python work on other cores.

The helpers are plain subprocesses. Those of `multiprocessing` would run a user's script again,
or fork a process that holds LMDB and Kafka's threads.
"""

import gc
import os
import signal
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

from verblattice.errors import VerblatticeError

T = TypeVar("T")
R = TypeVar("R")

MAX_HELPERS = 6


def collect_garbage_rarely() -> None:
    """Records make few cycles, and by default the collector would scan them over and over."""
    gc.set_threshold(100_000, 20, 20)


def start(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """It finds modules where this process does: a notebook may have changed its own path."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, env=environment, **options)


class Helper:
    """Runs one picklable call at a time. It ends when its parent does."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = start(
                __name__, str(theirs.fileno()), stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
            )
        self._connection = Connection(ours.detach())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._connection.close()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        with suppress(ConnectionError):  # `result` reports it.
            self._connection.send((function, arguments))

    def result(self) -> Any:
        try:
            error, result = self._connection.recv()
        except (EOFError, ConnectionError):
            raise ChildProcessError("a helper process died; is memory short?") from None
        if error:
            raise error
        return result


def in_order(
    function: Callable[[T], R], tasks: Iterable[T], is_large: Callable[[T], bool]
) -> Iterator[tuple[T, R]]:
    """Each task with its result. Helpers start at the first large task, if there are cores."""
    busy: deque[tuple[T, Helper]] = deque()
    idle: list[Helper] = []
    failure = None
    with ExitStack() as stack:
        try:
            for task in tasks:
                if not busy and is_large(task) and (cores := _cores()) > 1:
                    idle = [stack.enter_context(Helper()) for _ in range(cores)]
                if idle:
                    idle[-1].submit(function, task)
                    busy.append((task, idle.pop()))
                elif busy:
                    done, helper = busy.popleft()
                    result = helper.result()
                    helper.submit(function, task)
                    busy.append((task, helper))
                    yield done, result
                else:
                    yield task, function(task)
        except VerblatticeError as error:
            failure = error  # The tasks that came before it are still good.
        for task, helper in busy:
            yield task, helper.result()
    if failure:
        raise failure


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MAX_HELPERS)


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            try:
                outcome = None, function(*arguments)
            except VerblatticeError as error:
                outcome = error, None  # type: ignore[assignment]
            connection.send(outcome)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
