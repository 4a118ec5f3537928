"""What the Tatoeba pairs give. As a program, it draws a store's translations, for judging.

python -m benchmarks.translations STORE SEED
"""

import random
import sys
from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, shared
from verblattice import Corpus
from verblattice.records.batch import Kind
from verblattice.records.notation import slot_word
from verblattice.store import queries
from verblattice.store.store import Store

SAMPLE, LEAST_USES, LEAST_HEADWORD_USES = 100, 10, 5


def particles(bench: Bench) -> Iterator[Figure]:
    folder, alone = shared("tatoeba-en-es"), Corpus(bench.fresh("source"))
    alone.ingest(folder / "en.conllu.gz", language="en")
    phrasal = {v for v, uses in alone.verbs().items() if " " in v and uses >= LEAST_HEADWORD_USES}
    for name in ("dense", "sparse"):
        sides = {"target": folder / "es.conllu.gz", "links": folder / f"en-es.{name}.align.gz"}
        corpus = Corpus(bench.fresh(name))
        corpus.ingest(folder / "en.conllu.gz", language="en", target_language="es", **sides)
        for what, options in (
            ("default", {}),
            ("paper", {"method": "paper"}),
            ("grouping first", {"group_first": True}),
        ):
            found = corpus.vpcs(known=shared("known-vpcs.tsv"), **options)
            known, held = sum(vpc.known for vpc in found), len(phrasal & set(map(str, found)))
            yield Figure(
                f"VPCs, {name} links, {what}",
                f"{len(found)}, {known} known",
                f"{held} of {len(phrasal)} headwords",
            )


def main(path: str, seed: str) -> None:
    with Store(path) as store:
        every, vpcs = (
            list(queries.constructions(store, k, None, None)) for k in (Kind.TRANSLATION, Kind.VPC)
        )
    telling = [
        one
        for one in every
        if one.frequency >= LEAST_USES and any(f or slot_word(s) for s, f in one.slots.items())
    ]
    for group in (telling, vpcs):
        for number, one in enumerate(random.Random(seed).sample(group, SAMPLE), 1):
            best = one.translations[0]
            print(number, getattr(one, "citation", one), one.frequency, "→", best, best.frequency)


if __name__ == "__main__":
    main(*sys.argv[1:])
