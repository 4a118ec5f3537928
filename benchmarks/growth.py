"""Every question, through each interface, on a store and on one ten times as large."""

import shutil
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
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
    Question("export"),
    Question("export --format dmlex"),
    Question("check"),
    Question("remove --where genre=news"),
    Question("reextract"),
    Question("purge"),
]
"""Those that change the store come last."""


def interfaces(bench: Bench) -> Iterator[Figure]:
    times = defaultdict[str, list[float]](list)
    # The first turn compiles, and loads the models.
    for size in (1, 1, LARGE):
        for name, taken in _timed(bench, _store(bench, size)):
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
                yield f"`{command}`", run(*command.split(), "--store", store).seconds
            if route:
                ask(route)
                touch(store)
                yield f"  `/api/{route.rstrip('?')}`", seconds(lambda: ask(route))  # noqa: B023
            if call:
                yield f"  From Python, as `{command or route}`", seconds(lambda: call(corpus))  # noqa: B023
