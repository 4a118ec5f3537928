"""The `verblattice` command."""

import logging
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from verblattice import logs
from verblattice.cli import (
    backup,
    carry,
    check,
    clauses,
    compare,
    documents,
    entry,
    explain,
    export,
    find,
    idioms,
    ingest,
    lines,
    purge,
    pvcc,
    reextract,
    remove,
    run,
    send,
    serve,
    status,
    subscribe,
    translate,
    trends,
    validate,
    vpc,
)
from verblattice.cli.output import say
from verblattice.errors import VerblatticeError
from verblattice.processes import ONE_BLAS_THREAD, collect_garbage_rarely


def _bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help puts `<bool>` after a flag, as though it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _bare_flags(super().get_params(ctx))


app = typer.Typer(
    cls=_Group,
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
        lines.lines,
        find.find,
        compare.compare,
        trends.trends,
        translate.translate,
        export.export,
        serve.serve,
        subscribe.subscribe,
    ),
    "Idiom or literal?": (validate.validate, validate.candidates, idioms.idioms),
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
        app.command(cls=_Command, rich_help_panel=panel)(command)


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
