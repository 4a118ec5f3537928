import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import typer

from verblattice import logs
from verblattice.cli.options import (
    DEFAULT_HTTP,
    Encoder,
    Http,
    HttpHosts,
    Interval,
    LogFormat,
    MaxVertices,
    Memory,
    StorePath,
    broker_options,
    including,
    is_typed,
    listed,
    size_in_bytes,
)
from verblattice.cli.output import say
from verblattice.daemon.settings import Settings
from verblattice.kafka.broker import Broker
from verblattice.pipeline.counting import Counting
from verblattice.records.limits import MAX_VERTICES


@including(broker=broker_options)
def serve(
    context: typer.Context,
    store: StorePath,
    broker: Broker | None,
    http: Http = DEFAULT_HTTP,
    http_hosts: HttpHosts = "",
    interval: Interval = 0.25,
    memory: Memory = "1GB",
    max_vertices: MaxVertices = MAX_VERTICES,
    encoder: Encoder = None,
    log_format: LogFormat = None,
) -> None:
    """Serve the page and the JSON API on a store.

    With --kafka it is a read replica: it keeps a store of its own current with the whole
    ledger, and publishes nothing. Without, it only reads.
    """
    # A daemon's environment names its Kafka, and does not ask for a replica.
    if not (broker and is_typed(context, "kafka")):
        _serve_store(store, http, listed(http_hosts), encoder)
        return
    counting = Counting(max_vertices=max_vertices)
    budget, hosts = size_in_bytes(memory), listed(http_hosts)
    settings = Settings(store, counting, http, interval, budget, hosts, encoder)
    logs.configure(log_format or logs.default_format())
    from verblattice.daemon import loop
    from verblattice.daemon.replica import ReplicaFeed

    loop.run(settings, lambda daemon: ReplicaFeed(daemon, broker))


def _serve_store(store: Path, http: str, hosts: Sequence[str], encoder: Path | None) -> None:
    from verblattice.store.store import Store
    from verblattice.web.routes import reader_routes
    from verblattice.web.server import serving

    with Store(store):
        pass  # A mistyped name is refused now, rather than at the first request.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        reader_routes(store, encoder) as routes,
        serving(http, routes, hosts) as url,
        suppress(KeyboardInterrupt),
    ):
        say(f"Serving {url}. Ctrl-C ends it.")
        signal.pause()
