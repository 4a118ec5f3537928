"""Telling the user how the reading of files went."""

from collections import Counter
from typing import TYPE_CHECKING

import typer

from verblattice.cli.output import say

if TYPE_CHECKING:
    from verblattice.consumers.files import Summary
    from verblattice.records.decoding import Problem

SOME_REFUSED = 3
"""The exit status when good records were kept and bad ones were not."""


def report(name: str, problem: "Problem") -> None:
    say(f"{name}:{problem.place}: {'warning' if problem.kept else 'refused'}: {problem.detail}")


def conclude(summary: "Summary", done: str) -> None:
    for name in summary.repeats:
        say(f"{name}: nothing new, as it was read before")
    for failure in summary.failures:
        say(f"verblattice: {failure}")
    if +summary.taken or summary.refused or not summary.failures:
        say(f"{done} {_listing(summary.taken) or 'nothing'}.")
        if summary.refused:
            say(f"Refused {summary.refused.total():,} ({_listing(summary.refused)}).")
        if summary.listed:
            lists = " and ".join(f"{n:,} {kind}s" for kind, n in summary.listed.items() if n)
            lists = lists.replace("pvcc", "pVCC").replace("vpc", "VPC") or "no constructions yet"
            say(f"The store holds {summary.verbs:,} verbs, with {lists}.")
    if summary.suspended:
        say(f"Past --max-vertices, and so not up to date: {', '.join(summary.suspended)}.")
    if summary.failures:
        raise typer.Exit(1)
    if summary.refused or summary.suspended:
        raise typer.Exit(SOME_REFUSED)


def _listing(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
