"""Three daemons under load and random faults. FAULTS=100 SEED=n gives the long form."""

import os
import random
import shutil
import signal
import time

from tests.support.data import oracle_lists, random_clauses
from tests.support.pairs import as_vpc_lists, random_pairs, recount
from tests.support.programs import cli, eventually

FAULTS, SEED = int(os.environ.get("FAULTS", 6)), int(os.environ.get("SEED", 1))
VERBS = [f"verb{number}" for number in range(30)]


def test_nothing_is_lost_doubled_or_stale(cluster, tmp_path):
    def start(name):
        return cluster.daemon("--language", "en", "--memory", "1MB", store=name, shards=6)

    def load(seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            new = random_clauses(chance.random(), 12, VERBS)
            aligned = random_pairs(chance.random(), 1)
            cluster.send("clauses", [*new[:2], new[2:]])
            cluster.send("alignments", [record for record, _ in aligned])
            clauses.extend(new)
            facts.extend(fact for _, fact in aligned)
            time.sleep(0.05)

    chance, clauses, facts = random.Random(SEED), [], []
    daemons = {name: start(name) for name in "abc"}
    daemons["a"].ready()
    faults = ["kill", "freeze", "wipe", "broker", "kill"] * FAULTS
    for fault in random.Random(SEED).sample(faults[:FAULTS], FAULTS):
        name = chance.choice("abc")
        load(chance.uniform(0.5, 5))
        assert not [d.log[-2000:] for d in daemons.values() if d.process.poll() is not None]
        if fault == "freeze":
            daemons[name].signal(signal.SIGSTOP)
            load(4)
            daemons[name].signal(signal.SIGCONT)
        elif fault == "broker":
            cluster.broker.stop(kill=chance.random() < 0.5)
            cluster.broker.start()
        else:
            daemons[name].kill()
            if fault == "wipe":
                shutil.rmtree(tmp_path / name, ignore_errors=True)
            daemons[name] = start(name)
    load(1)

    cluster.await_lists(oracle_lists(clauses), 180)
    eventually(lambda: as_vpc_lists(cluster.view("vpc.entries")) == recount(facts))
    latest = {}
    for update in cluster.values("pvcc.lists"):
        assert update["revision"] > latest.get(update["verb"], 0)
        latest[update["verb"]] = update["revision"]
    assert not cluster.messages("dead-letters")
    for name, daemon in daemons.items():
        daemon.ready()
        cli("check", "--store", tmp_path / name)
    print(
        f"{len(clauses)} clauses, {len(facts)} pairs, {len(cluster.messages('pvcc.lists'))} lists"
    )
