"""Taking back and correcting, against the ingest that would make the store anew."""

import shutil
from collections.abc import Iterator
from statistics import median

from benchmarks.harness import WARM_UP_CLAUSES, Bench, Figure, compare_lists, run
from benchmarks.parsed import ENGLISH, REAL_TEXT, real_text

REMOVED, REMOVALS = 1_000, 5
RARE_CORRECTION = "morph\ttransform\n"


def taking_back(bench: Bench) -> Iterator[Figure]:
    # Removal has kernels of its own to compile.
    store, file = bench.warm_up(), bench.corpus(REMOVED, WARM_UP_CLAUSES)
    run("ingest", file, "--store", store)
    run("remove", file, "--store", store)
    for size in bench.sizes:
        yield _clauses(bench, size)
    yield from _parsed_text(bench)


def _clauses(bench: Bench, size: int) -> Figure:
    first, *later = (bench.corpus(REMOVED, size + n * REMOVED) for n in range(REMOVALS))
    store = bench.fresh("removal")
    ingest = run("ingest", bench.corpus(size), first, "--store", store).seconds
    times = [run("remove", first, "--store", store).seconds]
    for file in later:
        run("ingest", file, "--store", store)
        times.append(run("remove", file, "--store", store).seconds)
    same = compare_lists(store, bench.store(size))
    shutil.rmtree(store)
    return Figure(
        f"`remove` {REMOVED:,} clauses from {size:,}, all lists current, median of {REMOVALS}",
        f"{median(times):.2f} s, from {min(times):.2f} to {max(times):.2f}",
        f"{median(times) / ingest:.1%} of the ingest's {ingest:.1f} s; "
        f"`export` gives {same} as a store that never had them",
    )


def _parsed_text(bench: Bench) -> Iterator[Figure]:
    store, lemmas = bench.fresh("removal"), bench.folder / "lemmas.tsv"
    lemmas.write_text(RARE_CORRECTION)
    ingest = run("ingest", *real_text(bench), *ENGLISH, "--store", store).seconds
    yield Figure(f"`ingest` {REAL_TEXT}", f"{ingest:.1f} s")
    commands = {
        "`documents`": ["documents"],
        "`remove --where genre=news`": ["remove", "--where", "genre=news"],
        "`reextract --lemmas`, one rare lemma": ["reextract", "--lemmas", lemmas],
        "`purge`": ["purge"],
    }
    for name, command in commands.items():
        taken = run(*command, "--store", store).seconds
        yield Figure(f"  {name}", f"{taken:.2f} s", f"{taken / ingest:.0%} of the ingest")
