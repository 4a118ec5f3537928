"""The worker's memory stays within the sizing rule, whatever the input."""

import subprocess
from pathlib import Path

import pytest

from tests.support.data import oracle_lists, random_clauses, write
from tests.support.programs import COMMAND, eventually, stored_lists
from tests.test_pipeline import Pipeline
from verblattice.pipeline import job, slices, worker
from verblattice.pipeline.check import faults
from verblattice.pipeline.job import Job
from verblattice.pipeline.memory import Memory
from verblattice.pipeline.outcome import Outcome
from verblattice.records.batch import Kind
from verblattice.store import queries
from verblattice.store.snapshots import Loaded
from verblattice.store.store import Store
from verblattice.store.verb_state import VerbKey

MB = 2**20
BASE = 300 * MB
"""The rule's "about 250 MB", and a verb of a few megabytes."""


def wide(verbs, times=2):
    """Each verb's lattice has 3^10 vertices."""
    slots = {f"s{n}": "x" for n in range(10)}
    return [{"verb": f"v{n}", "slots": slots} for n in range(verbs) for _ in range(times)]


@pytest.mark.slow
def test_ingest_of_many_wide_verbs(store, tmp_path):
    command = [*COMMAND, "ingest", write(tmp_path / "in", wide(120)), "--store", store]
    with subprocess.Popen([*command, "--shards", "1"]) as process:
        assert peak_until_exit(process) < BASE
    assert process.returncode == 0
    assert current_verbs(store) == 120


@pytest.mark.slow
def test_the_daemon_on_many_wide_verbs(store, tmp_path, daemons):
    (folder := tmp_path / "watched").mkdir()
    write(folder / "in.jsonl", wide(120))
    options = "--watch", folder, "--store", store, "--shards", 1, "--memory", "100MB"
    daemon = daemons.start(*options).ready()
    eventually(lambda: current_verbs(store) == 120)
    assert peak(daemon.process) < BASE + 100 * MB
    assert 90 * 10**6 < daemon.metric("lattice_memory_bytes") <= 100 * MB


def peak(process):
    """`getrusage` would count the memory of the process that forked it."""
    with Path(f"/proc/{process.pid}/status").open() as lines:
        return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM"))


def peak_until_exit(process):
    peaks = [0]

    def has_ended():
        peaks.append(peak(process))
        return process.poll() is not None

    eventually(has_ended, 150)
    assert max(peaks) > 50 * MB
    return max(peaks)


def current_verbs(store):
    with Store(store) as opened:
        states = [state for _, state in queries.states(opened, Kind.PVCC)]
        return sum(state.is_current(opened.about.thresholds) for state in states)


@pytest.mark.parametrize("budget", [0, 10**9])
@pytest.mark.parametrize(
    "limits",
    [
        {(slices, "GROWTH_BYTES"): 1},
        {(worker, "COMMIT_BYTES"): 1},
        {(worker, "SLICE_BYTES"): 20_000},
        {(job, "SURPRISE_VERTICES"): 1, (job, "VERTICES_A_RECORD"): 0},
    ],
    ids=["growth", "commit", "reading", "surprise"],
)
def test_jobs_that_are_put_back_publish_once_and_exactly(store, monkeypatch, limits, budget):
    for (module, name), value in limits.items():
        monkeypatch.setattr(module, name, value)
    verbs, updates, clauses = [f"pick {n}" for n in range(12)], [], []
    pipeline = Pipeline(store, budget, updates)
    for seed in range(3):
        pipeline.add(more := random_clauses(seed, 2_000, verbs))
        clauses += more
        updates.clear()
        pipeline.worker.catch_up()
        assert sorted(update.key.verb for update in updates) == sorted(verbs)
    pipeline.close()
    assert stored_lists(store) == oracle_lists(clauses)
    with Store(store) as opened:
        assert list(faults(opened, lambda *_: None)) == []


def test_one_large_verb_is_in_hand_at_a_time(store, monkeypatch):
    monkeypatch.setattr(job, "SURPRISE_VERTICES", 10_000)
    events, run, save = [], Job.run, Outcome.save

    def running(self, *given):
        run(self, *given)
        if self.loaded.counts.size == 3**10:
            events.append("built")

    monkeypatch.setattr(Job, "run", running)
    monkeypatch.setattr(Outcome, "save", lambda *given: events.append("saved") or save(*given))
    pipeline = Pipeline(store, 0, [])
    pipeline.add(wide(6))
    pipeline.worker.catch_up()
    pipeline.close()
    assert events == ["built", "saved"] * 6


def test_verbs_of_long_words_are_read_one_at_a_time(store, monkeypatch):
    monkeypatch.setattr(worker, "SLICE_BYTES", 200_000)
    events, read, save = [], Job.__init__, Outcome.save
    monkeypatch.setattr(Job, "__init__", lambda *given: events.append("read") or read(*given))
    monkeypatch.setattr(Outcome, "save", lambda *given: events.append("saved") or save(*given))
    slots = [{f"{n:0200}": f"{n:0200}"} for n in range(200)]
    pipeline = Pipeline(store, 0, [])
    pipeline.add([{"verb": f"v{n}", "slots": one} for n in range(6) for one in slots])
    pipeline.worker.catch_up()
    pipeline.close()
    assert events == ["read", "saved"] * 6


def test_a_lattice_that_is_taken_out_still_counts():
    def loaded():
        return Loaded(job.counts_type(Kind.PVCC).empty(0), None)

    a, b, c = (VerbKey(0, Kind.PVCC, verb) for verb in "abc")
    memory = Memory(10**9)
    memory.keep(a, loaded())
    memory.budget = 2 * memory.used
    taken = memory.take(a)
    for key in (b, c):
        memory.keep(key, loaded())
    memory.keep(a, taken)
    assert [memory.holds(key) for key in (a, b, c)] == [True, True, False]
    assert memory.used == memory.budget

    for holding in ([True, True, False], [True, False, True]):  # Only an idle one makes way.
        memory.start_round()
        memory.keep(a, memory.take(a))
        memory.keep(c, loaded())
        assert [memory.holds(key) for key in (a, b, c)] == holding
