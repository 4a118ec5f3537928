from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from verblattice.cli.options import (
    Columns,
    Encoder,
    Encoding,
    ListEncoding,
    Output,
    Parser,
    including,
    setting,
)
from verblattice.cli.output import say, show, write_json
from verblattice.cli.reporting import conclude, report
from verblattice.consumers.sources import Sources
from verblattice.records.candidate import Method
from verblattice.store.location import store_path
from verblattice.views.sheets import Column
from verblattice.views.summaries import marked

Idioms = Annotated[
    Path | None, Option(help="Find these idioms, one a line, in tagged text.", metavar="FILE")
]
OptionalStore = Annotated[
    Path | None,
    setting("store", "For counts, and its own idioms.", metavar="DIR", parser=store_path),
]
TextLanguage = Annotated[
    str | None, setting("language", "The text's, if there is no store.", metavar="xx")
]

_FIRST = (
    Column("id", lambda verdict: str(verdict.id)),
    Column("verdict", lambda verdict: verdict.verdict),
    Column("score", lambda verdict: f"{verdict.score:.3f}"),
    Column("idiom", lambda verdict: verdict.idiom),
)
_EVIDENCE = (
    Column("evidence", lambda verdict: verdict.evidence),
    Column("note", lambda verdict: "" if verdict.enough_evidence else "too little evidence"),
)
_SENTENCE = Column("sentence", lambda verdict: marked(verdict.text, verdict.marks))


def text_options(
    files: Annotated[list[str], Argument(metavar="FILE...", help="- is standard input.")],
    encoding: Encoding = "utf-8",
    parser: Parser = None,
    columns: Columns = None,
) -> Sources:
    return Sources(files, encoding=encoding, columns=columns, model=parser)


@including(sources=text_options)
def validate(
    sources: Sources,
    store: OptionalStore = None,
    language: TextLanguage = None,
    method: Annotated[
        Method, Option(help="By default the encoder, if it is installed.")
    ] = "default",
    encoder: Encoder = None,
    idioms: Idioms = None,
    own_idioms: Annotated[
        bool, Option("--own-idioms", help="Find the store's pVCCs that have fillers.")
    ] = False,
    list_encoding: ListEncoding = "utf-8",
    output: Output = "table",
) -> None:
    """Say of each candidate whether it is idiomatic or literal in its context."""
    from verblattice.consumers.candidates import about_of, candidates_in, matcher
    from verblattice.consumers.sinks import Summary
    from verblattice.formats import idiom_models
    from verblattice.store.store import Store
    from verblattice.views.verdicts import Judge

    summary = Summary()
    with Store(store) if store else nullcontext() as opened:
        code = (about := about_of(opened, language)).profile.language
        judge = Judge(opened, partial(idiom_models.load, code, encoder), method)
        finder = matcher(opened, code, idioms, list_encoding) if idioms or own_idioms else None
        for note in judge.notes():
            say(note)
        found = candidates_in(about, sources, finder, report, summary)
        verdicts = chain.from_iterable(map(judge.verdicts, found))
        sheet = (*_FIRST, *_EVIDENCE, _SENTENCE)
        table = (*_FIRST, _SENTENCE) if judge.method == "encoder" else sheet
        summary.extracted["verdicts"] = show(verdicts, output, table, sheet, with_header=True)
    conclude(summary, "Read", code)


@including(sources=text_options)
def candidates(
    sources: Sources,
    store: OptionalStore = None,
    language: TextLanguage = None,
    idioms: Idioms = None,
    list_encoding: ListEncoding = "utf-8",
) -> None:
    """Find idioms in tagged text, and print them as candidate records.

    Without --idioms, it looks for the store's pVCCs that have fillers.
    """
    from verblattice.consumers.candidates import about_of, candidates_in, matcher
    from verblattice.consumers.sinks import Summary
    from verblattice.store.store import Store

    with Store(store) if store else nullcontext() as opened:
        code = (about := about_of(opened, language)).profile.language
        finder, summary = matcher(opened, code, idioms, list_encoding), Summary()
    for some in candidates_in(about, sources, finder, report, summary):
        write_json([candidate.wire() for candidate in some])
        summary.extracted["candidates"] += len(some)
    conclude(summary, "Read", code)
