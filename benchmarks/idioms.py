"""Verdicts on idioms: their accuracy and speed, and how idioms are found."""

import gzip
import time
from collections.abc import Iterator
from itertools import islice

from benchmarks.deployment import daemon_with_defaults, deployment, stored_clauses
from benchmarks.entries import idioms_and_light_verbs, parseme, verb_and_fillers
from benchmarks.fit_idioms import labelled
from benchmarks.harness import Bench, Figure, run, shared
from tests.support.programs import eventually
from verblattice import Corpus

SETS = {"en": "en-magpie", "de": "de-colf"}
TOP, GERMAN_CANDIDATES, LOAD = 50, 2_000, 500_000


def accuracy(bench: Bench) -> Iterator[Figure]:
    """Each store holds its candidates' sentences. `fit_idioms` measures the English encoder."""
    for code, name in SETS.items():
        corpus, file = Corpus(bench.fresh("idioms")), shared(f"idioms/{name}.jsonl.gz")
        corpus.ingest(file, language=code)
        candidates, labels, is_balanced = labelled(name)
        for method in ("counts", "paper", *["encoder"] * (code != "en")):
            said = {v.id: v.verdict == "idiomatic" for v in corpus.validate(file, method=method)}
            are_right = labels == [said[one.id] for one in candidates]
            measured = f"balanced {are_right[is_balanced].mean():.1%}, all {are_right.mean():.1%}"
            yield Figure(f"accuracy, {code}, {method}", measured, f"majority {labels.mean():.1%}")


def speed(bench: Bench) -> Iterator[Figure]:
    english, store = shared("idioms/en-magpie.jsonl.gz"), bench.fresh("idioms")
    background = [shared("tatoeba-en-es/en.conllu.gz"), *shared("ud").glob("en_ewt-*")]
    Corpus(store).ingest(english, *background, language="en")
    german = gzip.decompress(shared("idioms/de-colf.jsonl.gz").read_bytes()).splitlines()
    (some := bench.folder / "german.jsonl").write_bytes(b"\n".join(german[:GERMAN_CANDIDATES]))
    size = gzip.decompress(english.read_bytes()).count(b"\n")
    for what, number, arguments in (
        *(
            (f"English, {m}", size, (english, "--store", store, "--method", m))
            for m in ("encoder", "counts", "paper")
        ),
        ("German, encoder", GERMAN_CANDIDATES, (some, "--language", "de")),
    ):
        done = run("validate", *arguments, "--output", "jsonl")
        yield Figure(
            f"validate {number:,}, {what}", f"{done.seconds:.1f} s, {number / done.seconds:,.0f}/s"
        )


def ranking(bench: Bench) -> Iterator[Figure]:
    """Against the pVCCs that have a filler, and the same constructions, each by frequency."""
    for language in ("en", "fr"):
        corpus, files = parseme(bench, language)
        marked = idioms_and_light_verbs(files)
        filled = (p for p in corpus.pvccs() if any(p.slots.values()))
        rivals = (
            sorted(some, key=lambda one: (-one.frequency, str(one)))
            for some in (filled, corpus.idioms(None))
        )
        tops = (
            {verb_and_fillers(c.verb, c.slots) for c in top[:TOP]}
            for top in (corpus.idioms(TOP), *rivals)
        )
        ours, pvccs, same = (len(top & marked.keys()) for top in tops)
        yield Figure(
            f"marked, of the top {TOP}, {language}", str(ours), f"pVCCs {pvccs}, the same {same}"
        )


def beside_ingestion(bench: Bench) -> Iterator[Figure]:
    """A backlog of clauses until all are stored, alone and while candidates wait."""
    candidates = gzip.decompress(shared("idioms/en-magpie.jsonl.gz").read_bytes()).splitlines()
    with deployment(bench) as cluster:
        daemon = daemon_with_defaults(cluster, "--language", "en").ready()

        def taken(turn: int) -> float:
            with bench.corpus(LOAD, turn * LOAD).open("rb") as lines:
                arrays = [
                    b"[%s]" % b",".join(some) for some in iter(lambda: list(islice(lines, 500)), [])
                ]
            started = time.perf_counter()
            cluster.send("clauses", arrays)
            eventually(lambda: stored_clauses(cluster) >= (turn + 1) * LOAD)
            eventually(lambda: not daemon.metric("dirty_verbs"))
            return time.perf_counter() - started

        taken(0)
        alone = taken(1)
        cluster.send("candidates", candidates)
        eventually(lambda: daemon.metric("verdicts_total"))
        before, beside = daemon.metric("verdicts_total"), taken(2)
        rate = (daemon.metric("verdicts_total") - before) / beside
    yield Figure(
        "ingestion while candidates stream",
        f"{alone / beside:.0%} of its rate",
        f"{rate:,.0f} verdicts/s",
    )
