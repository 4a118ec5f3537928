"""The kernels, against the oracle."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.data import SLOTS, oracle_lists, random_clauses
from verblattice.errors import VerblatticeError
from verblattice.lattice.lattice import Lattice
from verblattice.records import notation
from verblattice.records.limits import MAX_COUNT, TooLargeError
from verblattice.records.rows import fold
from verblattice.records.thresholds import Thresholds

clauses = st.fixed_dictionaries(
    {
        "verb": st.just("v"),
        "slots": st.dictionaries(
            st.sampled_from(SLOTS), st.sampled_from([None, "a", "b", "é", "SBJ"]), max_size=5
        ),
        "count": st.sampled_from([1, 1, 1, 2, 3, 7, 40]),
    }
)
thresholds = st.just(Thresholds()) | st.builds(
    Thresholds,
    stay=st.sampled_from([1.1, 1.5, 2]),
    jump=st.sampled_from([2, 2.5, 4]),
    min_frequency=st.sampled_from([2, 3, 6, 30]),
    max_length=st.sampled_from([0, 2, 3, 8]),
)


def packed(batch):
    return b"".join(msgspec.msgpack.encode([c["slots"], c["count"], None]) for c in batch)


def listed(rows):
    return {("v", tuple(msgspec.msgpack.decode(r.key).items())): r.frequency for r in rows}


@settings(max_examples=400)
@given(st.lists(st.tuples(st.lists(clauses, max_size=8), thresholds, st.booleans()), max_size=8))
def test_every_step_gives_the_oracles_list(steps):
    lattice, so_far, changes = Lattice.empty(), [], []
    for batch, rules, reload in steps:
        so_far += batch
        lattice.merge(packed(batch))
        changes.append(lattice.rank(rules))
        expected = oracle_lists(so_far, rules)
        assert listed(fold(changes)) == listed(lattice.rows().unpack()) == expected
        assert lattice.listed == len(expected)
        lattice.trim()
        if reload:
            lattice = Lattice.load([[part] for part in lattice.dump()].__getitem__, rules)


@pytest.mark.parametrize(
    "rules", [Thresholds(), Thresholds(2, 2, 2, 3), Thresholds(1.3, 3, 12, 4)], ids=repr
)
@pytest.mark.parametrize("seed", range(4))
def test_a_trickle_reports_just_what_changed(seed, rules):
    stream = random_clauses(seed, 400, ["v"])
    lattice, held = Lattice.empty(), {}
    for number, clause in enumerate(stream, 1):
        lattice.merge(packed([clause]))
        for key, frequency in listed(lattice.rank(rules).unpack()).items():
            assert held.get(key, 0) != frequency
            held[key] = frequency
        if number % 25 == 0:
            assert {k: f for k, f in held.items() if f} == oracle_lists(stream[:number], rules)


def test_counts_do_not_wrap_and_long_words_survive():
    long = "😀" * 200
    stream = [
        {"verb": "v", "slots": {long: long, "x" * 40: str(n % 3)}, "count": MAX_COUNT}
        for n in range(12)
    ]
    lattice = Lattice.empty()
    lattice.merge(packed(stream))
    found = listed(lattice.rank(Thresholds()).unpack())
    assert found == oracle_lists(stream)
    assert max(found.values()) == 12 * MAX_COUNT


def test_the_largest_cubes():
    filled, free = {f"s{n}": "w" for n in range(10)}, {f"t{n}": None for n in range(15)}
    stream = [{"verb": "v", "slots": slots, "count": 3} for slots in (filled, free, {"s0": "w"})]
    lattice = Lattice.empty()
    lattice.merge(packed(stream))
    assert listed(lattice.rank(Thresholds()).unpack()) == oracle_lists(stream)
    with pytest.raises(TooLargeError):
        Lattice.empty().merge(packed(stream), 1000)


@pytest.mark.parametrize(
    "wrong",
    [{"stay": 1}, {"stay": 2.1}, {"jump": 1.5}, {"min_frequency": 1}, {"stay": float("nan")}],
)
def test_thresholds_that_would_break_the_walk_are_refused(wrong):
    with pytest.raises(VerblatticeError):
        Thresholds(**wrong).checked()


def test_notation():
    slots = {"in": None, "OBJ": "part", "SBJ": None}
    assert notation.spell("take", slots) == "take + SBJ + OBJ:part + in"
    assert notation.parse("take", "take + SBJ + OBJ:part + in") == slots
    assert notation.parse("take", "SBJ+OBJ:part+in") == slots
    assert notation.parse("take", "") == {}
