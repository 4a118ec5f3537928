"""Telling the user how the reading of files went."""

import shlex
import sys
from collections import Counter
from typing import TYPE_CHECKING

import typer

from verblattice.cli.output import counted, say

if TYPE_CHECKING:
    from verblattice.consumers.sinks import Summary
    from verblattice.records.decoding import Problem

SOME_REFUSED = 3
"""The exit status when good records were kept and bad ones were not."""
_NAMES = {"pvcc": "pVCCs", "vpc": "VPCs", "translation": "translated constructions"}


def report(name: str, problem: "Problem") -> None:
    say(f"{name}:{problem.place}: {'warning' if problem.kept else 'refused'}: {problem.detail}")


def conclude(summary: "Summary", done: str, language: str | None = None) -> None:
    for name in summary.repeats:
        say(f"{name}: nothing new, as it was read before")
    for remark in summary.remarks + summary.lacks:
        say(remark)
    for failure in summary.failures:
        say(f"verblattice: {failure}")
    if summary.unparsed:
        _advise_a_parser(summary.unparsed, language)
    if +summary.taken or summary.refused or not summary.failures:
        given = _listing(summary.extracted) or ", ".join(f"no {n}" for n in summary.extracted)
        giving = given and f", giving {given}"
        say(f"{done} {_listing(summary.taken) or 'nothing'}{giving}.")
        if summary.known.total():
            say(f"Known already, and so not counted again: {_listing(summary.known)}.")
        if summary.skipped:
            say(f"Skipped {_listing(summary.skipped)}.")
        if summary.refused:
            say(f"Refused {summary.refused.total():,} ({_listing(summary.refused)}).")
        if summary.listed:
            lists = Counter({_NAMES[kind]: count for kind, count in summary.listed.items()})
            verbs = counted(summary.verbs, "verbs")
            found = " and ".join(_listing(lists).rsplit(", ", 1))
            say(f"The store holds {verbs}, with {found or 'no constructions yet'}.")
    if summary.suspended:
        say(f"Past --max-vertices, and so not up to date: {', '.join(summary.suspended)}.")
    if summary.signal:
        say("A signal ended the reading. All that had come by then is kept.")
        raise typer.Exit(128 + summary.signal)
    if summary.failures:
        raise typer.Exit(1)
    if summary.refused or summary.suspended:
        raise typer.Exit(SOME_REFUSED)


def _advise_a_parser(files: int, language: str | None) -> None:
    from verblattice.formats.spacy_model import default_model, how_to_get

    if files > 1:
        say(f"The same goes for {counted(files - 1, 'more files')}.")
    if not (model := default_model(language or "en")):
        say(f"spaCy has no model for {language}. UDPipe or Stanza can parse it to CoNLL-U.")
        return
    say("To parse it, run:" if language else "If it is English, run:")
    again = shlex.join(["verblattice", *sys.argv[1:], "--parser", f"spacy:{model}"])
    for command in (*how_to_get(model), again):
        say(f"    {command}")


def _listing(counts: Counter[str]) -> str:
    return ", ".join(counted(count, name) for name, count in counts.items() if count)
