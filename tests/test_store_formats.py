"""A store of every format version opens, whole, and can be added to.

Each `data/stores/N.mdb.xz` is a backup of `ingest data/stores/inputs/* --language en --shards 2`.
"""

import gzip
import json
import lzma
from pathlib import Path

import msgspec
import pytest

from tests.support.data import oracle_lists, random_clauses, write
from tests.support.pairs import as_vpc_lists, random_pairs
from tests.support.programs import cli, stored_lists
from verblattice import Corpus
from verblattice.store.environment import FORMAT_VERSION

STORES = Path(__file__).parent / "data" / "stores"
INPUTS = sorted((STORES / "inputs").iterdir())


def without_examples(entry):
    """Format 1 chose among equally good ones by their order of arrival."""
    return [msgspec.structs.replace(one, examples=len(one.examples)) for one in entry.constructions]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_old_store(store, tmp_path, version):
    store.mkdir()
    (store / "data.mdb").write_bytes(lzma.decompress((STORES / f"{version}.mdb.xz").read_bytes()))
    old, new = Corpus(store), Corpus(tmp_path / "new")
    new.ingest(*INPUTS, language="en", shards=2)
    clauses = list(map(json.loads, gzip.decompress(INPUTS[0].read_bytes()).splitlines()))
    assert stored_lists(store) == oracle_lists(clauses)
    cli("check", "--store", store)
    assert len(old.ingest(*INPUTS).repeats) == len(INPUTS)

    more, pairs = random_clauses(72, 50), [pair for pair, _ in random_pairs(72, 30)]
    for corpus in (old, new):
        corpus.ingest(write(tmp_path / "clauses", more), write(tmp_path / "pairs", pairs))
    assert stored_lists(store) == oracle_lists(clauses + more)
    assert (
        as_vpc_lists(msgspec.to_builtins(old.vpcs()))
        == as_vpc_lists(msgspec.to_builtins(new.vpcs()))
        != {}
    )
    assert without_examples(old.entry("take")) == without_examples(new.entry("take"))
    # Format 1 counted a repeated sentence each time, which moves the scores a little.
    verdicts = [
        [(v.verdict, v.evidence) for v in one.validate(INPUTS[2], method="counts")]
        for one in (old, new)
    ]
    assert verdicts[0] == verdicts[1] != []
