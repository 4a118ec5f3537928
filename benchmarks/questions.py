"""How fast the API answers, on a corpus of many dated documents with one very large verb."""

import json
import shutil
import threading
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.harness import Bench, Figure, run, seconds
from tests.support.programs import Daemons, eventually, get
from verblattice.store.shards import get_totals, put_totals
from verblattice.store.store import Store

YEARS, FILES_A_YEAR = 8, 25
LARGE_SHARE = 10
"""Every tenth clause is of the verb `large`, and has a text."""
LOAD = 300_000

_touching = threading.Lock()


def dated_store(bench: Bench, clauses: int) -> Path:
    """Benchmarks share it, so they must not change it."""
    if (store := bench.folder / f"dated-{bench.seed}-{clauses}").exists():
        return store
    own = clauses // LARGE_SHARE
    with bench.corpus(clauses).open() as others, bench.corpus(own, 10**8, verbs=1).open() as large:
        lines = (
            _as_large(next(large), n) if n % LARGE_SHARE == 0 else line
            for n, line in enumerate(others)
        )
        for year in range(YEARS):
            (folder := bench.fresh(f"year-{year}")).mkdir()
            for number in range(FILES_A_YEAR):
                (folder / f"{number}.jsonl").write_text(
                    "".join(islice(lines, clauses // YEARS // FILES_A_YEAR))
                )
            genre = "genre=" + ("news", "fiction")[year % 2]
            run("ingest", folder, "--date", 2001 + year, "--meta", genre, "--store", store)
            shutil.rmtree(folder)
    return store


def _as_large(line: str, number: int) -> str:
    return json.dumps(json.loads(line) | {"verb": "large", "text": f"Sentence {number}."}) + "\n"


def over_http(bench: Bench) -> Iterator[Figure]:
    for clauses in bench.sizes:
        with Daemons(bench.folder, quiet=True) as daemons:
            store = dated_store(bench, clauses)
            url = daemons.start("--store", store, subcommand="serve").url
            eventually(lambda: get(url)[0])  # noqa: B023
            for what, measured in _timed(url, store):
                yield Figure(f"{what}, of {clauses:,} clauses", measured)


def touch(store: Path) -> None:
    """The server repeats a slow answer until the store has another commit."""
    with _touching, Store(store, write=True) as opened, opened.writing() as cursors:
        put_totals(cursors, 0, get_totals(cursors, 0))


def _timed(url: str, store: Path) -> Iterator[tuple[str, str]]:
    def ask(question: str, again: bool = False) -> float:
        if not again:
            touch(store)
        started = time.perf_counter()
        status, body = get(f"{url}/api/{question}")
        assert status == 200, body
        return 1000 * (time.perf_counter() - started)

    def spread(times: list[float]) -> str:
        return f"{median(times):,.0f} ms, at worst {max(times):,.0f} ms"

    yield "The server's first entry", f"{ask('entry?verb=v900'):,.0f} ms"
    for question in (
        "lines?verb=v900&sort=obj",
        "find?q=w9",
        "compare?verb=v900&where=genre=news",
        "trends?verb=v900",
        "verbs?q=v",
    ):
        ask(question)
    yield (
        "The first page of `lines`, of each of the 20 next largest verbs",
        spread([ask(f"lines?verb=v{n}&construction=obj") for n in range(20)]),
    )
    yield "The first of the largest verb, which loads it", f"{ask('lines?verb=large'):,.0f} ms"
    ask("entry?verb=large")
    yield "Its entry", spread([ask("entry?verb=large") for _ in range(5)])
    yield (
        "The same, when nothing has changed",
        spread([ask("entry?verb=large", again=True) for _ in range(6)][1:]),
    )
    for name, more in (("further pages", ""), ("pages by the object", "&sort=obj")):
        yield (
            f"Its {name}",
            spread(
                [ask(f"lines?verb=large&construction=obj&offset={20 * n}{more}") for n in range(9)]
            ),
        )
    yield "`find`, a filler in any slot", spread([ask(f"find?q=w{3**n}") for n in range(10)])
    yield "`find`, a slot that most verbs take", spread([ask("find?q=obj") for _ in range(5)])
    yield (
        "`compare`, all verbs",
        spread([ask("compare?where=genre=news&against=genre=fiction") for _ in range(3)]),
    )
    slow = [threading.Thread(target=ask, args=["trends?by=year"]) for _ in range(4)]
    yield "`trends`, all verbs", spread([ask("trends?by=year") for _ in range(3)])
    for thread in slow:
        thread.start()
    yield (
        "A page of `lines`, while four of those wait",
        spread([ask(f"lines?verb=v{n}") for n in range(100, 120)]),
    )
    for thread in slow:
        thread.join()


def beside_ingestion(bench: Bench) -> Iterator[Figure]:
    store = shutil.copytree(dated_store(bench, bench.sizes[0]), bench.fresh("asked"))
    inbox = bench.fresh("inbox")
    inbox.mkdir()
    loads, done = [bench.corpus(LOAD, (30 + n) * 10**6) for n in range(3)], threading.Event()

    def take(source: Path) -> None:
        before = daemon.metric("records_taken_total")
        (inbox / source.name).hardlink_to(source)
        eventually(lambda: daemon.metric("records_taken_total") >= before + LOAD)
        eventually(lambda: not daemon.metric("dirty_verbs"))

    def keep_asking() -> None:
        while not done.is_set():
            get(f"{daemon.url}/api/entry?verb=large")

    with Daemons(bench.folder, quiet=True) as daemons:
        daemon = daemons.start("--store", store, "--watch", inbox).ready()
        take(loads[0])
        alone = seconds(lambda: take(loads[1]))
        (asker := threading.Thread(target=keep_asking)).start()
        beside = seconds(lambda: take(loads[2]))
        done.set()
        asker.join()
    yield Figure(
        f"{LOAD:,} clauses, while an entry is asked for without pause",
        f"{beside:.1f} s",
        f"{alone:.1f} s alone",
    )
