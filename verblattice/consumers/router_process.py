"""Routing runs in a process of its own, which gives the daemon a second core.

It gets its orders on standard input, where no one else can read the password, and it reports on
standard output. It ends when standard input does, so it never outlives the daemon.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import msgspec
from kafka.errors import KafkaError
from msgspec import Struct

from verblattice import logs, processes
from verblattice.consumers.routing import TRANSACTION_BYTES, Report, Routing
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Transactor
from verblattice.kafka.connecting import explain
from verblattice.kafka.deployment import INPUTS, Deployment
from verblattice.kafka.group import Member
from verblattice.records.profile import Profile

RETRY_SECONDS = 1
GRACE_SECONDS = 2


class Orders(Struct):
    broker: Broker
    name: str
    """The same after a restart, so that the transaction left open is aborted at once."""
    accept_loss: bool
    log_format: logs.LogFormat


@contextmanager
def standing_by(on_report: Callable[[Report], None]) -> Iterator[Callable[[Orders], None]]:
    """Yields the call that sets it to work.

    `on_report` is called on another thread. If the process dies, it gets a fatal report.
    """
    with processes.start(__name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        pipe, lines = process.stdin, process.stdout

        def begin(orders: Orders) -> None:
            with suppress(BrokenPipeError):  # `listen` reports it.
                pipe.write(msgspec.json.encode(orders) + b"\n")
                pipe.flush()

        def listen() -> None:
            with suppress(ValueError):  # The pipe was closed on our side.
                for line in lines:
                    on_report(msgspec.json.decode(line, type=Report))
                on_report(Report(trouble="the routing process ended unexpectedly", fatal=True))

        threading.Thread(target=listen, name="reports", daemon=True).start()
        try:
            yield begin
        finally:
            with suppress(OSError, subprocess.TimeoutExpired):
                process.stdin.close()
                process.wait(GRACE_SECONDS)
            process.kill()


def _route(orders: Orders, stopping: threading.Event) -> None:
    broker = orders.broker
    timeout = min(max(2 * broker.session_timeout, 10), 600)
    sizes = {"fetch_max_bytes": TRANSACTION_BYTES, "max_partition_fetch_bytes": TRANSACTION_BYTES}
    with (
        Deployment.reached(broker) as deployment,
        Transactor.opened(broker, f"route.{orders.name}", timeout) as transactor,
    ):
        deployment.open(Profile())
        with Member.joined(broker, "routers", INPUTS, **sizes) as member:
            routing = Routing(deployment, member, transactor, _send)
            while not stopping.is_set():
                routing.step(orders.accept_loss)


def _send(report: Report) -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), msgspec.json.encode(report) + b"\n")


def _main() -> None:
    if not (line := sys.stdin.buffer.readline()):
        return
    orders = msgspec.json.decode(line, type=Orders)
    processes.collect_garbage_rarely()
    logs.configure(orders.log_format)
    stopping = threading.Event()

    def end_with_the_daemon() -> None:
        os.read(sys.stdin.fileno(), 1)
        stopping.set()
        signal.alarm(GRACE_SECONDS)

    threading.Thread(target=end_with_the_daemon, daemon=True).start()
    while not stopping.is_set():
        try:
            _route(orders, stopping)
        except KafkaError as error:
            _send(Report(trouble=explain(orders.broker, error)))
            stopping.wait(RETRY_SECONDS)
        except VerblatticeError as error:
            _send(Report(trouble=str(error), fatal=True))
            return


if __name__ == "__main__":
    _main()
