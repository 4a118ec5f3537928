"""Every question, through each interface, on a store and on one ten times as large."""

import shutil
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Bench, Figure, run, seconds
from benchmarks.parsed import ENGLISH, aligned_arguments, ewt, gum, tatoeba
from benchmarks.questions import touch
from tests.support.programs import Daemons, eventually, get
from verblattice import Corpus

LARGE = 10


class Question(NamedTuple):
    command: str | None
    route: str | None = None
    call: Callable[[Corpus], object] | None = None


QUESTIONS = [
    Question("pvcc take", "pvcc?verb=take", lambda c: c.pvccs("take")),
    Question("vpc", "vpc?verb=take", lambda c: c.vpcs()),
    Question("entry take", "entry?verb=take", lambda c: c.entry("take")),
    Question(
        "entry take --where set=web",
        "entry?verb=take&where=set=web",
        lambda c: c.entry("take", where={"set": "web"}),
    ),
    Question(
        "explain take OBJ:care",
        "explain?verb=take&construction=OBJ:care",
        lambda c: c.explain("take", "OBJ:care"),
    ),
    Question(
        "lines take OBJ --sort OBJ",
        "lines?verb=take&construction=OBJ&sort=OBJ",
        lambda c: c.lines("take", "OBJ", sort="OBJ", limit=20),
    ),
    Question("find decision", "find?q=decision", lambda c: c.find("decision")),
    Question(
        "compare --where set=web",
        "compare?where=set=web",
        lambda c: c.compare(where={"set": "web"}),
    ),
    Question("trends", "trends?by=year", lambda c: c.trends()),
    Question("translate take", "translate?verb=take", lambda c: c.translate("take")),
    Question(
        "translate tomar --from es",
        "translate?verb=tomar&from=es",
        lambda c: c.translate("tomar", source="es"),
    ),
    Question("idioms", "idioms?limit=50", lambda c: c.idioms()),
    Question("documents", "documents?offset=0", lambda c: c.documents()),
    Question("status", "status?", lambda c: c.status()),
    Question(None, "search?q=took+care"),
    Question(None, "verbs?q=ta", lambda c: c.verbs()),
    Question(None, "growth?"),
    Question(None, "facets?"),
    Question(None, "changes?"),
    Question("validate text --idioms idioms", None, lambda c: c.validate("text", idioms="idioms")),
    Question("candidates text --idioms idioms"),
    Question("candidates sample"),
    Question("clauses text --language en"),
    Question("export", None, lambda c: c.export("all.tsv")),
    Question("export --format dmlex", None, lambda c: c.export("all.json")),
    Question("backup copy"),
    Question("check"),
    Question("remove --where genre=news", None, lambda c: c.remove(where={"genre": "bio"})),
    Question("reextract --lemmas first", None, lambda c: c.reextract("second")),
    Question("purge", None, Corpus.purge),
]
"""Those that change the store come last."""


def interfaces(bench: Bench) -> Iterator[Figure]:
    times = defaultdict[str, list[float]](list)
    # The first turn compiles, and loads the models.
    for size in (1, 1, LARGE):
        store = _store(bench, size)
        with chdir(_files(bench, size)):
            for name, taken in _timed(bench, store):
                times[name].append(taken)
    for name, (_, small, large) in times.items():
        against = f"{large / small:.1f} × its {small:.3f} s on a tenth of the text"
        yield Figure(name, f"{large:.3f} s", against)


def _store(bench: Bench, size: int) -> Path:
    """Copies of EWT and GUM, and as many tenths of the Tatoeba pairs."""
    if not (store := bench.folder / f"growth-{size}").exists():
        web = "--meta", "set=web", "--date", 2001
        run("ingest", ewt(bench, size), *ENGLISH, *web, "--store", store)
        run("ingest", gum(bench, size), "--store", store)
        pairs = [_start_of(bench, file, size / LARGE) for file in tatoeba(bench, 1)]
        run("ingest", *aligned_arguments(*pairs), "--store", store)
    return Path(shutil.copytree(store, bench.fresh("growth")))


def _files(bench: Bench, size: int) -> Path:
    """Those that the questions name. Only `text` grows with the store."""
    (folder := bench.fresh("growth-files")).mkdir()
    (folder / "text").symlink_to(ewt(bench, size))
    (folder / "sample").symlink_to(ewt(bench, 1))
    (folder / "idioms").write_text("take place\ntake care of\nmake sense\nkeep in mind\n")
    (folder / "first").write_text("colour\tcolor\n")
    (folder / "second").write_text("colour\tcolor\ncentre\tcenter\n")
    return folder


def _start_of(bench: Bench, file: Path, share: float) -> Path:
    separator = b"\n\n" if file.suffix == ".conllu" else b"\n"
    records = file.read_bytes().removesuffix(separator).split(separator)
    start = bench.folder / f"start-{file.name}"
    start.write_bytes(separator.join([*records[: int(share * len(records))], b""]))
    return start


def _timed(bench: Bench, store: Path) -> Iterator[tuple[str, float]]:
    corpus = Corpus(store)
    with Daemons(bench.folder, quiet=True) as daemons, warnings.catch_warnings(action="ignore"):
        url = daemons.start("--store", store, subcommand="serve").url
        eventually(lambda: get(url)[0])

        def ask(route: str) -> None:
            status, body = get(f"{url}/api/{route}")
            assert status == 200, body

        for command, route, call in QUESTIONS:
            if command:
                place = () if command.startswith("clauses") else ("--store", store)
                yield f"`{command}`", run(*command.split(), *place).seconds
            if route:
                ask(route)
                touch(store)
                yield f"  `/api/{route.rstrip('?')}`", seconds(lambda: ask(route))  # noqa: B023
            if call:
                yield f"  From Python, as `{command or route}`", seconds(lambda: call(corpus))  # noqa: B023
