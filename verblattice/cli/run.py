import tomllib
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from verblattice import logs
from verblattice.cli.columns import show_update, wants_table
from verblattice.cli.options import (
    DEFAULT_HTTP,
    Columns,
    Encoder,
    Encoding,
    Http,
    HttpHosts,
    Interval,
    LogFormat,
    Memory,
    Parser,
    StorePath,
    broker_options,
    counting_options,
    including,
    is_typed,
    listed,
    setting,
    size_in_bytes,
)
from verblattice.consumers.sources import Sources
from verblattice.daemon.settings import Settings
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker
from verblattice.pipeline.counting import Counting


def _read_config(context: typer.Context, path: Path | None) -> Path | None:
    if path:
        try:
            values = tomllib.loads(path.read_text("utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise VerblatticeError(f"cannot read {path}: {error}") from None
        known = sorted(str(option.name) for option in context.command.params)
        context.default_map = {}
        for key, value in values.items():
            if (name := key.replace("-", "_")) not in known:
                raise VerblatticeError(f"{path}: {key} is no setting; there are {', '.join(known)}")
            context.default_map[name] = (
                ",".join(map(str, value)) if type(value) is list else str(value)
            )
    return path


@including(broker=broker_options, counting=counting_options)
def run(
    context: typer.Context,
    store: StorePath,
    broker: Broker | None,
    counting: Counting,
    watch: Annotated[
        Path | None, setting("watch", "Read this folder, in place of Kafka.", metavar="DIR")
    ] = None,
    http: Http = DEFAULT_HTTP,
    http_hosts: HttpHosts = "",
    interval: Interval = 0.25,
    memory: Memory = "1GB",
    encoding: Encoding = "utf-8",
    parser: Parser = None,
    columns: Columns = None,
    encoder: Encoder = None,
    output: Annotated[
        Literal["table", "jsonl"] | None,
        setting("output", "Updates, with --watch. Default: a table on a terminal."),
    ] = None,
    log_format: LogFormat = None,
    session_timeout: Annotated[
        float,
        setting(
            "session-timeout", "Seconds until a silent daemon loses its shards.", "Kafka", min=1
        ),
    ] = 15.0,
    accept_loss: Annotated[
        bool, setting("accept-loss", "Go on past input that Kafka has lost.", "Kafka")
    ] = False,
    config: Annotated[
        Path | None,
        setting(
            "config",
            "A TOML file of options.",
            metavar="FILE",
            is_eager=True,
            callback=_read_config,
        ),
    ] = None,
) -> None:
    """Run the daemon, on Kafka or on a folder of files.

    Each option can also be set in the environment, as in VERBLATTICE_STORE, or by --config.
    """
    if (broker is None) == (watch is None):
        raise typer.BadParameter(
            "give one of the two", param_hint="--kafka HOST:PORT or --watch DIR"
        )
    if broker and (is_typed(context, "parser") or is_typed(context, "columns")):
        raise typer.BadParameter(
            "with Kafka, give it to `verblattice send`", param_hint="--parser or --columns"
        )
    budget, hosts = size_in_bytes(memory), listed(http_hosts)
    settings = Settings(store, counting, http, interval, budget, hosts, encoder)
    log_format = log_format or logs.default_format()
    logs.configure(log_format)
    from verblattice.daemon import loop

    if broker:
        from verblattice.daemon.kafka_feed import KafkaFeed

        broker = msgspec.structs.replace(broker, session_timeout=session_timeout)
        loop.run(settings, lambda daemon: KafkaFeed(daemon, broker, accept_loss, log_format))
    elif watch:
        from verblattice.daemon.folder_feed import FolderFeed

        show = partial(show_update, as_table=wants_table(output))
        with Sources([], encoding=encoding, columns=columns, model=parser).opened() as sources:
            sources.hints()  # What is wrong with the options is no file's fault.
            loop.run(settings, lambda daemon: nullcontext(FolderFeed(daemon, watch, sources, show)))
