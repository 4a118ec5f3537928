"""Time the product's interfaces, each beside its baseline. Run it on a quiet machine."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks import (
    clauses,
    commands,
    entries,
    growth,
    idioms,
    live,
    parsed,
    questions,
    raw_text,
    release,
    removal,
    scaling,
    soak,
    streaming,
    translations,
)
from benchmarks.harness import Bench, SkipError

BENCHMARKS = {
    "ingest": clauses.ingest,
    "budget": clauses.small_budget,
    "kafka-1": streaming.one_a_message,
    "kafka-500": streaming.many_a_message,
    "replica": streaming.replica,
    "live": live.kept_current,
    "daemons": scaling.more_daemons,
    "stages": scaling.stages,
    "commands": commands.short,
    "growth": growth.interfaces,
    "conllu": parsed.treebank,
    "aligned": parsed.aligned,
    "particles": translations.particles,
    "raw": raw_text.speed,
    "raw-quality": raw_text.quality,
    "release": release.compared,
    "removal": removal.taking_back,
    "validate": idioms.speed,
    "accuracy": idioms.accuracy,
    "idioms": idioms.ranking,
    "judging": idioms.beside_ingestion,
    "questions": questions.over_http,
    "asked": questions.beside_ingestion,
    "recall": entries.recall,
    "soak": soak.soak,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default all of: {' '.join(BENCHMARKS)}")
    parser.add_argument("--millions", type=float, nargs="+", default=[1], help="corpus sizes")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--folder", type=Path, help="keep corpora and stores here, to use again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        bench = Bench(folder, options.seed, [int(size * 10**6) for size in options.millions])
        bench.warm_up()
        print(f"Seed {options.seed}\n\n| What | Measured | Against |\n|---|---|---|")
        for name in options.names or BENCHMARKS:
            try:
                for figure in BENCHMARKS[name](bench):
                    print(f"| {' | '.join(figure)} |", flush=True)
            except SkipError as reason:
                print(f"| {name} | skipped: {reason} | |")


main()
