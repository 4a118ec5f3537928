"""Store and worker together: any batching, with restarts and evictions between."""

import tempfile
from itertools import pairwise
from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.data import as_lists, oracle_lists, random_clauses
from tests.support.programs import stored_lists
from verblattice.lattice.lattice import Lattice
from verblattice.pipeline import worker as worker_module
from verblattice.pipeline.check import faults
from verblattice.pipeline.metrics import Metrics
from verblattice.pipeline.store_sink import StoreSink
from verblattice.pipeline.worker import Worker
from verblattice.records.clause import Clause
from verblattice.records.document import Document
from verblattice.records.intake import Intake, Tally
from verblattice.records.limits import MAX_VERTICES
from verblattice.records.notation import json_spelling
from verblattice.records.profile import Profile
from verblattice.records.published import Pvcc
from verblattice.records.thresholds import Thresholds
from verblattice.store import snapshots
from verblattice.store.store import Store


class Pipeline:
    def __init__(self, path, budget, updates, thresholds=Thresholds()):  # noqa: B008
        self.store, metrics = Store(path, write=True), Metrics()
        self.store.amend(thresholds=thresholds)
        self.worker = Worker(
            self.store, metrics, budget, MAX_VERTICES, lambda _, u: updates.extend(u)
        )
        self.sink = StoreSink(self.store, Profile(shards=2), metrics, 0, self.worker.note)
        self.worker.take_all()

    def add(self, clauses):
        document, tally = Document("test", None, "2024", {}), Tally()
        intake = Intake(msgspec.convert(clauses, list[Clause]), document=document)
        self.sink.add(self.sink.converter()([intake], tally), None, tally)
        self.sink.commit([], [])

    def finish(self):
        self.worker.catch_up()

    def close(self):
        self.store.__exit__()


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.lists(st.integers(0, 1200), max_size=12), st.data())
def test_any_batching_gives_the_oracles_lists(seed, cuts, data):
    clauses, updates = random_clauses(seed, 1200, ["take", "take", "take", "húz", "be"]), []
    budgets = st.sampled_from([0, 60_000, 10**9])
    with tempfile.TemporaryDirectory() as path:
        pipeline = Pipeline(path, data.draw(budgets), updates)
        for start, end in pairwise([0, *sorted(cuts), 1200]):
            pipeline.add(clauses[start:end])
            if data.draw(st.booleans(), label="rank"):
                pipeline.finish()
            if data.draw(st.booleans(), label="restart"):
                pipeline.close()
                rules = data.draw(st.sampled_from([Thresholds(), Thresholds(1.4, 3, 5, 6)]))
                pipeline = Pipeline(path, data.draw(budgets), updates, rules)
        pipeline.finish()
        expected = oracle_lists(clauses, pipeline.store.about.thresholds)
        pipeline.close()
        assert stored_lists(path) == expected

    changes = [Pvcc.of(u.key.verb, row) for u in updates for row in u.changes]
    assert {k: f for k, f in as_lists(msgspec.to_builtins(changes)).items() if f} == expected
    for verb, message in {u.key.verb: u.message for u in updates}.items():
        ranking = sorted(
            (-f, json_spelling(dict(s))) for (v, s), f in expected.items() if v == verb
        )
        assert [(-r.frequency, r.tie_breaker()) for r in message.top] == ranking[:20]
        assert message.total == len(ranking)


def test_a_busy_verb_starves_no_other(store, monkeypatch):
    monkeypatch.setattr(worker_module, "SLICE_VERBS", 1)
    updates, verbs = [], [f"verb{n}" for n in range(8)]
    pipeline = Pipeline(store, 10**9, updates)
    pipeline.add(random_clauses(1, 400, verbs))
    pipeline.worker.start_round()
    for _ in verbs:
        pipeline.add(random_clauses(2, 5, verbs[:1]))
        pipeline.worker.work()
    pipeline.close()
    assert sorted(update.key.verb for update in updates) == verbs


def test_a_new_clause_extends_the_stored_lattice(store, monkeypatch):
    clauses, merged = random_clauses(3, 2001, ["take"]), []
    pipeline = Pipeline(store, 0, [])
    pipeline.add(clauses[:2000])
    pipeline.finish()
    merge = Lattice.merge
    monkeypatch.setattr(Lattice, "merge", lambda *given: merged.append(given[1]) or merge(*given))
    pipeline.add(clauses[2000:])
    pipeline.finish()
    pipeline.close()
    assert sum(run.size for run in merged) == 1
    assert stored_lists(store) == oracle_lists(clauses)


def test_a_borrowed_lattice_outlasts_the_reuse_of_other_pages(store, monkeypatch):
    """It lies in the store's file, and must be given up when its snapshot is replaced."""
    monkeypatch.setattr(snapshots, "COPYING_SHARE", 0)
    clauses = [
        {"verb": "take", "slots": {"OBJ": f"{n % 3000:060}", "in": str(n % 7), f"s{n % 5}": None}}
        for n in range(12_000)
    ]
    pipeline = Pipeline(store, 0, [])
    pipeline.add(clauses[:6_000])
    pipeline.finish()
    pipeline.close()
    pipeline, has_borrowed = Pipeline(store, 10**9, updates := []), []
    for start in range(6_000, len(clauses), 400):
        pipeline.add(clauses[start : start + 400])
        pipeline.finish()
        maps = Path("/proc/self/maps").read_text().splitlines()
        has_borrowed.append(any("rw-p" in line and str(store) in line for line in maps))
    pipeline.close()
    assert has_borrowed[:5] == [True, True, True, False, True]
    assert stored_lists(store) == (expected := oracle_lists(clauses))
    assert [one.frequency for one in updates[-1].message.top] == sorted(expected.values())[:-21:-1]
    with Store(store) as opened:
        assert list(faults(opened, lambda *_: None)) == []


def test_rare_verbs_that_need_more_room_get_jobs_of_their_own(store):
    wide = [{"verb": "wide", "slots": dict.fromkeys("abcdefghij", "x")}] * 3
    clauses = random_clauses(4, 900, [f"v{n}" for n in range(40)]) + wide
    pipeline = Pipeline(store, 10**9, updates := [])
    for half in (clauses[::2], clauses[1::2]):
        pipeline.add(half)
        pipeline.finish()
    pipeline.close()
    changes = [Pvcc.of(u.key.verb, row) for u in updates for row in u.changes]
    published = {k: f for k, f in as_lists(msgspec.to_builtins(changes)).items() if f}
    assert stored_lists(store) == published == oracle_lists(clauses)
