"""Clauses to test with, and what the oracle makes of them."""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

import pytest

from benchmarks import oracle
from verblattice.records.thresholds import Thresholds

REPOSITORY = Path(__file__).parents[2]
SHARED = REPOSITORY.parent / "shared" / "data"
CASE_FILES = REPOSITORY / "tests" / "data" / "cases"

# Their plain order is not their order as ASCII-escaped JSON.
SLOTS = [
    "SBJ",
    "OBJ",
    "out",
    "out of",
    "out!",
    "után",
    "utz",
    "ál",
    'q"',
    "q]",
    "\\",
    "😀",
    "\uffee",
]


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs the third-party data ../shared/data/{name}")
    return SHARED / name


def random_clauses(seed, number, verbs=("take", "look", "húz", "pick up", "pick")):
    chance = random.Random(seed)
    clauses = []
    for _ in range(number):
        slots = {
            slot: chance.choice([None, "a", "a", "b", f"w{int(chance.paretovariate(0.6))}"])
            for rank, slot in enumerate(SLOTS[:9])
            if chance.random() < 0.9 / (rank + 1)
        }
        count = chance.choice([1] * 8 + [2, 5])
        clauses.append({"verb": chance.choice(verbs), "slots": slots, "count": count})
    return clauses


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write(path, records):
    path.write_text(as_lines(records), encoding="utf-8")
    return path


def oracle_lists(clauses, thresholds=Thresholds()):  # noqa: B008
    """{(verb, vertex): frequency}"""
    by_verb = defaultdict(Counter)
    for clause in clauses:
        by_verb[clause["verb"]][tuple(sorted(clause["slots"].items()))] += clause.get("count", 1)
    settings = {name.upper(): getattr(thresholds, name) for name in thresholds.__struct_fields__}
    with mock.patch.multiple(oracle, **settings):
        return {
            (verb, vertex): frequency
            for verb, counts in by_verb.items()
            for vertex, frequency in oracle.proper_constructions(counts).items()
        }


def as_lists(records):
    """pVCC records, in the shape of `oracle_lists`."""
    return {(r["verb"], tuple(sorted(r["slots"].items()))): r["frequency"] for r in records}
