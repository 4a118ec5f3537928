"""Entries: how much of what people marked they hold, and how fast they come."""

import gzip
import json
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

import conllu

from benchmarks.harness import Bench, Figure, run, seconds, shared
from tests.support.programs import Daemons, eventually, get
from verblattice import Corpus

ARTICLES = {"a", "an", "the"}


def marked_expressions() -> list[tuple[str, frozenset[str]]]:
    """Each one that STREUSLE marks three times or more: its verb, and all its lemmas."""
    counts: Counter[tuple[str, frozenset[str]]] = Counter()
    with gzip.open(shared("vmwe/streusle.cupt.gz"), "rt", encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            groups = defaultdict(list)
            for token in sentence:
                for mark in (token.get("parseme:mwe") or "*").split(";"):
                    groups[mark.partition(":")[0]].append(token)
            for number, tokens in groups.items():
                if number.isdigit():
                    verb = next((t for t in tokens if t["upos"] in ("VERB", "AUX")), tokens[0])
                    lemmas = frozenset(token["lemma"].lower() for token in tokens) - ARTICLES
                    counts[verb["lemma"].lower(), lemmas] += 1
    return [expression for expression, count in counts.items() if count >= 3]


def held_by_entries(corpus: Corpus) -> tuple[int, int]:
    expressions, verbs, found = marked_expressions(), corpus.verbs(), 0
    for verb, lemmas in expressions:
        entries = [corpus.entry(other) for other in verbs if other.split()[0] == verb]
        spelt = (
            {
                word
                for part in (c.verb, *c.slots, *c.slots.values())
                for word in (part or "").split()
            }
            for entry in entries
            for c in entry.constructions
        )
        found += any({word for word in words if not word.isupper()} == lemmas for words in spelt)
    return found, len(expressions)


def recall(bench: Bench) -> Iterator[Figure]:
    corpus = Corpus(bench.fresh("recall"))
    corpus.ingest(*sorted(shared("ud").glob("en_ewt-*")), language="en")
    found, total = held_by_entries(corpus)
    yield Figure("marked expressions in EWT's entries", f"{found} of {total}, {found / total:.0%}")


def over_http(bench: Bench) -> Iterator[Figure]:
    """The verbs are synthetic ones, joined until they have the size wanted."""
    sizes, store, inbox = (
        {"small": 10_000, "large": 1_000_000},
        bench.fresh("entry"),
        bench.fresh("inbox"),
    )
    inbox.mkdir()
    with bench.corpus(1_010_000).open() as lines, (bench.folder / "entry.jsonl").open("w") as out:
        for number, line in enumerate(lines):
            verb = "small" if number < sizes["small"] else "large"
            out.write(
                json.dumps(json.loads(line) | {"verb": verb, "text": f"Sentence {number}."}) + "\n"
            )
    run("ingest", bench.folder / "entry.jsonl", bench.corpus(100_000, 2 * 10**6), "--store", store)

    def ingestion(name: str, skip: int) -> float:
        before, source = daemon.metric("records_taken_total"), bench.corpus(300_000, skip)
        started = time.perf_counter()
        (inbox / name).hardlink_to(source)
        eventually(lambda: daemon.metric("records_taken_total") >= before + 300_000)
        eventually(lambda: not daemon.metric("dirty_verbs"))
        return time.perf_counter() - started

    def ask(verb: str) -> None:
        assert get(f"{daemon.url}/api/entry?verb={verb}")[0] == 200

    with Daemons(bench.folder, quiet=True) as daemons:
        daemon = daemons.start("--store", store, "--watch", inbox).ready()
        yield Figure("entry over HTTP, the daemon's first", f"{seconds(lambda: ask('v500')):.2f} s")
        for verb, size in sizes.items():
            times = [seconds(lambda: ask(verb)) * 1000 for _ in range(5)]  # noqa: B023
            measured = f"{median(times):.0f} ms, at worst {max(times):.0f} ms"
            yield Figure(f"entry over HTTP, {size:,} clauses", measured)
        ingestion("warm-up", 3 * 10**6)
        alone, done = ingestion("alone", 4 * 10**6), threading.Event()
        bench.corpus(300_000, 5 * 10**6)
        asker = threading.Thread(target=lambda: [ask("large") for _ in iter(done.is_set, True)])
        asker.start()
        beside = ingestion("beside", 5 * 10**6)
        done.set()
        asker.join()
        yield Figure(
            "300,000 clauses, while that is asked without pause",
            f"{beside:.1f} s",
            f"{alone:.1f} s alone",
        )
