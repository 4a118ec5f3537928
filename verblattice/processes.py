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
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain, islice
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Self, TypeVar, cast

from verblattice.errors import VerblatticeError

T = TypeVar("T")
R = TypeVar("R")

MAX_HELPERS = 6
TASKS_AHEAD = 3
ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
"""Nothing here uses linear algebra, and its threads would spin for a while when numpy loads."""
STOPPING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def collect_garbage_rarely() -> None:
    """Records make few cycles, and by default the collector would scan them over and over."""
    gc.set_threshold(100_000, 20, 20)


def start(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """It finds modules where this process does: a notebook may have changed its own path."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    environment |= ONE_BLAS_THREAD
    command = [sys.executable, "-P", "-m", module, *arguments]
    # A terminal or systemd signals the whole group, but the parent decides when a helper ends.
    # The helper inherits the blocking, and so has it from its first moment.
    unblocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOPPING_SIGNALS)
    try:
        return subprocess.Popen(command, env=environment, **options)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, unblocked)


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

    def is_done(self) -> bool:
        return self._connection.poll()

    def result(self) -> Any:
        try:
            error, result = self._connection.recv()
        except (EOFError, ConnectionError):
            status = self._process.wait()
            cause = "; is memory short?" if status == -signal.SIGKILL else f", with status {status}"
            raise ChildProcessError(f"a helper process died{cause}") from None
        if error:
            raise error
        return result


class Pool(ExitStack):
    """A helper for each core. Threads feed them, so they go on while the caller is busy."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self._threads = self.enter_context(ThreadPoolExecutor(size, "feeder"))
        self._idle: SimpleQueue[Helper] = SimpleQueue()
        for _ in range(size):
            self._idle.put(self.enter_context(Helper()))

    def submit(self, function: Callable[[T], R], task: T) -> Future[R]:
        return self._threads.submit(self._call, function, task)

    def in_order(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Each task with its result. The first few are handed out before this returns."""
        submitted = self._submit_each(function, tasks)
        waiting = deque(islice(submitted, TASKS_AHEAD * self.size))

        def results() -> Iterator[tuple[T, R]]:
            while waiting:
                waiting.extend(islice(submitted, 1))
                if isinstance(one := waiting.popleft(), VerblatticeError):
                    raise one
                yield one[0], one[1].result()

        return results()

    def _submit_each(
        self, function: Callable[[T], R], tasks: Iterable[T]
    ) -> Iterator[tuple[T, Future[R]] | VerblatticeError]:
        try:
            for task in tasks:
                yield task, self.submit(function, task)
        except VerblatticeError as error:
            yield error  # It must wait its turn, as the tasks before it are still good.

    def _call(self, function: Callable[[T], R], task: T) -> R:
        helper = self._idle.get()
        try:
            helper.submit(function, task)
            return cast(R, helper.result())
        finally:
            self._idle.put(helper)


def in_order(
    function: Callable[[T], R], tasks: Iterable[T], is_large: Callable[[T], bool]
) -> Iterator[tuple[T, R]]:
    """Each task with its result. Helpers start at the first large task, if there are cores."""
    tasks = iter(tasks)
    for task in tasks:
        if cores() > 1 and is_large(task):
            with Pool(cores()) as pool:
                yield from pool.in_order(function, chain([task], tasks))
        else:
            yield task, function(task)


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MAX_HELPERS)


def _serve(connection: Connection) -> None:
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
