"""The idiom validator: its accuracy, and its speed."""

import gzip
import zlib
from collections.abc import Iterator
from statistics import mean

from benchmarks.harness import Bench, Figure, run, shared
from verblattice import Corpus

SETS = {"en": "en-magpie", "de": "de-colf"}


def accuracy(bench: Bench) -> Iterator[Figure]:
    """Each store holds its candidates' sentences, and nothing else."""
    for code, name in SETS.items():
        corpus, file = Corpus(bench.fresh("idioms")), shared(f"idioms/{name}.jsonl.gz")
        corpus.ingest(file, language=code)
        rows = [row.split() for row in shared(f"idioms/{name}.labels.tsv").read_text().splitlines()]
        labels = {key: (label, balanced == "1") for key, label, balanced in rows[1:]}
        majority = mean(label == "idiomatic" for label, _ in labels.values())
        for method in ("default", "paper"):
            judged = [v for v in corpus.validate(file, method=method) if v.id in labels]
            balanced = [verdict for verdict in judged if labels[verdict.id][1]]
            # The cues and their weights were chosen on the other idioms. English has none of these.
            held_out = [verdict for verdict in balanced if zlib.crc32(verdict.idiom.encode()) % 2]
            measured = ", ".join(
                f"{part} {mean(v.verdict == labels[v.id][0] for v in some):.1%} of {len(some):,}"
                for part, some in (("balanced", balanced), ("held out", held_out), ("all", judged))
                if some
            )
            yield Figure(f"accuracy, {code}, {method}", measured, f"majority, all: {majority:.1%}")


def speed(bench: Bench) -> Iterator[Figure]:
    file, store = shared("idioms/en-magpie.jsonl.gz"), bench.fresh("idioms")
    candidates = gzip.decompress(file.read_bytes()).count(b"\n")
    background = [shared("tatoeba-en-es/en.conllu.gz"), *shared("ud").glob("en_ewt-*")]
    sentences = Corpus(store).ingest(file, *background, language="en").taken["sentences"]
    for method in ("default", "paper"):
        done = run("validate", file, "--store", store, "--method", method, "--output", "jsonl")
        what = f"validate {candidates:,} on {sentences:,} sentences, {method}"
        yield Figure(what, f"{done.seconds:.1f} s, {candidates / done.seconds:,.0f}/s")
