"""Three brokers, three daemons and a replica, under faults. FAULTS=100 is the long form."""

import os
import random
import shutil
import signal
import time
import uuid

import pytest

from tests.support.cluster import Cluster, ThreeNodes
from tests.support.data import oracle_lists, random_clauses, write
from tests.support.pairs import as_vpc_lists, random_pairs, recount
from tests.support.programs import cli, eventually, require, stored_lists
from tests.support.texts import as_text, clauses_of, random_sentences

pytestmark = pytest.mark.slow

FAULTS, SEED = int(os.environ.get("FAULTS", 7)), int(os.environ.get("SEED", 1))
VERBS = [f"verb{number}" for number in range(30)]


@pytest.fixture
def cluster(tmp_path_factory, daemons):
    require("java", "mvn")
    with (
        ThreeNodes(tmp_path_factory.mktemp("three")) as brokers,
        Cluster(brokers, f"t{uuid.uuid4().hex[:8]}.", daemons) as deployment,
    ):
        yield deployment


def test_all_starts_while_a_broker_is_frozen(cluster, tmp_path):
    frozen, awake, _ = cluster.broker.nodes
    frozen.freeze()
    eventually(lambda: len(awake.known_ports()) == 2)
    clauses = [random_clauses(seed, 50) for seed in range(4)]
    daemon = cluster.daemon()
    for number, some in enumerate(clauses):
        cli("send", write(tmp_path / f"file{number}", some), *cluster.options)
    daemon.ready()
    cluster.await_lists(oracle_lists([clause for some in clauses for clause in some]))
    admin = cluster.admin()
    ours = admin.describe_topics([t for t in admin.list_topics() if t.startswith(cluster.prefix)])
    assert {len(p["replica_nodes"]) for topic in ours for p in topic["partitions"]} == {3}


def test_commands_outlast_the_moment_at_which_a_broker_freezes(cluster, tmp_path):
    cluster.daemon().ready()
    clauses = [random_clauses(seed, 50) for seed in range(3)]
    for number, node in enumerate(cluster.broker.nodes):
        node.freeze()
        cli("send", write(tmp_path / f"file{number}", clauses[number]), *cluster.options)
        cluster.broker.start()
    cluster.await_lists(oracle_lists([clause for some in clauses for clause in some]), 120)


def test_nothing_is_lost_doubled_or_stale(cluster, tmp_path):
    def start(name):
        if name == "r":
            return cluster.replica(name)
        return cluster.daemon("--language", "en", "--memory", "1MB", store=name, shards=6)

    def amend():
        """A document comes, comes again, is replaced or is withdrawn, on any partition."""
        name, action = (
            f"doc{chance.randrange(12)}",
            chance.choice(["text", "clauses", "again", "gone"]),
        )
        if action == "text":
            documents[name] = chance.choices(sentences, k=15)
        elif action == "clauses":
            documents[name] = {"clauses": random_clauses(chance.random(), 15, VERBS)}
        elif action == "gone":
            documents.pop(name, None)
        content = documents.get(name)
        cluster.put(
            name,
            as_text(content) if isinstance(content, list) else content,
            partition=chance.randrange(4),
        )

    def send_or_remove():
        """The same for a file."""
        path = tmp_path / f"file{chance.randrange(3)}"
        if path in files and chance.random() < 0.3:
            del files[path]
            commands = [["remove", path]]
        else:
            replacing = ["--replace", path] if path in files else []
            files[path] = random_clauses(chance.random(), 60, VERBS)
            commands = [["send", write(path, files[path]), *replacing], ["send", path]]
        for command in commands:
            cli(*command, *cluster.options)

    def load(seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            new = random_clauses(chance.random(), 12, VERBS)
            aligned = random_pairs(chance.random(), 1)
            cluster.send("clauses", [*new[:2], new[2:]])
            cluster.send("alignments", [record for record, _ in aligned])
            clauses.extend(new)
            facts.extend(fact for _, fact in aligned)
            amend()
            time.sleep(0.05)

    chance, clauses, facts = random.Random(SEED), [], []
    sentences, documents, files = random_sentences(SEED, 150), {}, {}
    daemons = {name: start(name) for name in "abcr"}
    daemons["a"].ready()
    faults = ["kill", "freeze", "wipe", "broker", "kill", "frozen broker", "kill"] * FAULTS
    for fault in random.Random(SEED).sample(faults[:FAULTS], FAULTS):
        name, node = chance.choice("abcr"), chance.choice(cluster.broker.nodes)
        send_or_remove()
        load(chance.uniform(0.5, 3))
        assert not [d.log[-2000:] for d in daemons.values() if d.process.poll() is not None]
        if fault == "freeze":
            daemons[name].signal(signal.SIGSTOP)
            load(4)
            daemons[name].signal(signal.SIGCONT)
        elif "broker" in fault:
            node.freeze() if "frozen" in fault else node.stop(kill=chance.random() < 0.5)
            load(4)
            cluster.broker.start()
        else:
            daemons[name].kill()
            if fault == "wipe":
                shutil.rmtree(tmp_path / name, ignore_errors=True)
            daemons[name] = start(name)
    load(1)

    clauses += [clause for file in files.values() for clause in file]
    clauses += [c for d in documents.values() if isinstance(d, dict) for c in d["clauses"]]
    clauses += clauses_of(*(d for d in documents.values() if isinstance(d, list)))
    cluster.await_lists(oracle_lists(clauses), 180)
    eventually(lambda: as_vpc_lists(cluster.view("vpc.entries")) == recount(facts))
    eventually(lambda: stored_lists(tmp_path / "r") == oracle_lists(clauses))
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
