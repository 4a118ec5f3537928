"""The `verblattice` command."""

import logging
import os
import sys
from typing import Annotated

import typer

from verblattice import logs
from verblattice.cli import (
    backup,
    carry,
    check,
    clauses,
    documents,
    entry,
    explain,
    export,
    ingest,
    purge,
    pvcc,
    reextract,
    remove,
    run,
    send,
    serve,
    status,
    subscribe,
    validate,
    vpc,
)
from verblattice.cli.output import say
from verblattice.errors import VerblatticeError
from verblattice.processes import ONE_BLAS_THREAD, collect_garbage_rarely

app = typer.Typer(
    help="An always-current inventory of verb constructions, from a stream of parsed text.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"verblattice {version('verblattice')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass


PANELS = {
    "Putting text in": (ingest.ingest, send.send, run.run, clauses.clauses),
    "Correcting a corpus": (documents.documents, remove.remove, reextract.reextract, purge.purge),
    "Getting constructions out": (
        pvcc.pvcc,
        vpc.vpc,
        entry.entry,
        explain.explain,
        export.export,
        serve.serve,
        subscribe.subscribe,
    ),
    "Idiom or literal?": (validate.validate, validate.candidates),
    "Looking after a store": (
        status.status,
        check.check,
        backup.backup,
        backup.restore,
        carry.carry,
    ),
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def main() -> None:
    collect_garbage_rarely()
    os.environ |= ONE_BLAS_THREAD
    logging.basicConfig(format="%(message)s")
    logs.silence_kafka()
    try:
        app(prog_name="verblattice")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (VerblatticeError, OSError) as error:
        say(f"verblattice: {error}")
        sys.exit(1)
