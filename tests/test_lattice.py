"""The kernels, against the oracle."""

import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.data import SLOTS, oracle_lists, random_clauses
from tests.support.logged import logged, withdrawn
from verblattice.errors import VerblatticeError
from verblattice.lattice.concordance import Concordance
from verblattice.lattice.lattice import Clauses, Lattice
from verblattice.records import notation
from verblattice.records.limits import MAX_COUNT, TooLargeError
from verblattice.records.origins import ALWAYS
from verblattice.records.parts import Part
from verblattice.records.rows import fold
from verblattice.records.runs import Run, are_counted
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


def listed(rows):
    return {("v", tuple(msgspec.msgpack.decode(r.key).items())): r.frequency for r in rows}


@settings(max_examples=400)
@given(st.lists(st.tuples(st.lists(clauses, max_size=8), thresholds, st.booleans()), max_size=8))
def test_every_step_gives_the_oracles_list(steps):
    lattice, so_far, changes = Lattice.empty(), [], []
    for batch, rules, reload in steps:
        so_far += batch
        lattice.merge(logged(batch))
        changes.append(lattice.rank(rules))
        expected = oracle_lists(so_far, rules)
        assert listed(fold(changes)) == listed(lattice.rows().unpack()) == expected
        assert lattice.listed == len(expected)
        lattice.trim()
        if reload:
            lattice = Lattice.load([Part([part]) for part in lattice.dump()].__getitem__, rules)


@pytest.mark.parametrize(
    "rules", [Thresholds(), Thresholds(2, 2, 2, 3), Thresholds(1.3, 3, 12, 4)], ids=repr
)
@pytest.mark.parametrize("seed", range(4))
def test_a_trickle_reports_just_what_changed(seed, rules):
    stream = random_clauses(seed, 400, ["v"])
    lattice, held = Lattice.empty(), {}
    for number, clause in enumerate(stream, 1):
        lattice.merge(logged([clause]))
        for key, frequency in listed(lattice.rank(rules).unpack()).items():
            assert held.get(key, 0) != frequency
            held[key] = frequency
        if number % 25 == 0:
            assert {k: f for k, f in held.items() if f} == oracle_lists(stream[:number], rules)


def counted(live):
    """The rule for repeats, the obvious way."""
    best = {}
    for clause in live:
        rival = best.setdefault(clause["mark"], clause)
        best[clause["mark"]] = min(rival, clause, key=lambda c: (c["analysis"], c["citation"]))
    return [c for c in live if not c["mark"] or c["analysis"] == ALWAYS or best[c["mark"]] is c]


@pytest.mark.parametrize("seed", range(60))
def test_repeats_and_withdrawals_give_the_oracles_list_of_what_counts(seed):
    chance, rules = random.Random(seed), [Thresholds(), Thresholds(2, 2, 2, 3)][seed % 2]
    pool = random_clauses(seed, chance.choice([6, 40, 300]), ["v"])
    lattice, bare, live, log, changes = Lattice.empty(), Clauses.empty(), [], [], []
    for piece in range(25):
        new = []
        for _ in range(chance.choice([0, 1, 3, 30])):
            # As in a corpus, a mark and an analysis decide the clause. Piece 0 is format 1's.
            mark, analysis = (
                chance.randrange(len(pool)),
                chance.choice([1, 1, 2, 3]) if piece else ALWAYS,
            )
            origin = {"piece": piece, "mark": mark << 30, "analysis": analysis}
            clause = pool[(mark + analysis // 2) % len(pool)] if mark else chance.choice(pool)
            new.append(clause | origin | {"citation": chance.randrange(3) if piece else 0})
        gone = chance.sample(range(piece + 1), min(piece, chance.choice([0, 0, 1, 5])))
        live = [clause for clause in live + new if clause["piece"] not in gone]
        log.append(Run.joined([logged(new), withdrawn(*gone)]))
        lattice.merge(log[-1])
        bare.merge(log[-1])
        total, rows = sum(clause["count"] for clause in counted(live)), Run.joined(log).rows()
        assert lattice.occurrences == Concordance(bare).total == total
        assert rows["count"][are_counted(rows)].sum() == total
        if chance.random() < 0.7:
            changes.append(lattice.rank(rules))
            expected = oracle_lists(counted(live), rules)
            assert listed(fold(changes)) == listed(lattice.rows().unpack()) == expected
            lattice.trim()
            if chance.random() < 0.3:
                lattice = Lattice.load([Part([part]) for part in lattice.dump()].__getitem__, rules)


def test_a_clause_that_is_replaced_by_itself_changes_nothing():
    stream = [c | {"mark": n} for n, c in enumerate(random_clauses(1, 200, ["v"]), 1)]
    lattice = Lattice.empty()
    lattice.merge(logged(stream))
    assert lattice.rank(Thresholds()).count
    lattice.merge(Run.joined([logged(c | {"piece": 2} for c in stream), withdrawn(1)]))
    assert not lattice.rank(Thresholds()).count


def test_counts_do_not_wrap_and_long_words_survive():
    long = "😀" * 200
    stream = [
        {"verb": "v", "slots": {long: long, "x" * 40: str(n % 3)}, "count": MAX_COUNT}
        for n in range(12)
    ]
    lattice = Lattice.empty()
    lattice.merge(logged(stream))
    found = listed(lattice.rank(Thresholds()).unpack())
    assert found == oracle_lists(stream)
    assert max(found.values()) == 12 * MAX_COUNT


def test_the_largest_cubes():
    filled, free = {f"s{n}": "w" for n in range(10)}, {f"t{n}": None for n in range(15)}
    stream = [{"verb": "v", "slots": slots, "count": 3} for slots in (filled, free, {"s0": "w"})]
    lattice = Lattice.empty()
    lattice.merge(logged(stream))
    assert listed(lattice.rank(Thresholds()).unpack()) == oracle_lists(stream)
    with pytest.raises(TooLargeError):
        Lattice.empty().merge(logged(stream), 1000)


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


@settings(max_examples=300)
@given(
    st.sets(
        st.text('a !"\\~\x7f\0\n\béő€\ud7ff\uffff😀😁', min_size=1, max_size=3),
        min_size=2,
        max_size=4,
    ),
    st.sampled_from([0, 7, 40, 190]),
)
def test_ties_fall_as_json_orders_the_slots(endings, length):
    """From the bare verb, each slot is as good a stay as the others."""
    names = ["é" * length + ending for ending in endings]
    stream = [
        {"verb": "v", "slots": dict.fromkeys(set(names) - {lacking}) | {"z": str(n)}, "count": 1}
        for lacking in names
        for n in range(3)
    ]
    lattice, rules = Lattice.empty(), Thresholds(2.1, 9, 3 * len(names), 1)
    lattice.merge(logged(stream))
    assert listed(lattice.rank(rules).unpack()) == oracle_lists(stream, rules)
