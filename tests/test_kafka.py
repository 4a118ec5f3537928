"""One daemon on a real broker."""

import json
import subprocess

import msgpack
import pytest
from kafka.admin import ConfigResource

from tests.support.data import as_lists, oracle_lists, random_clauses, shared, write
from tests.support.programs import COMMAND, cli, eventually, records, stored_lists
from verblattice.kafka import packing
from verblattice.kafka.broker import Broker
from verblattice.kafka.clients import Transactor


def test_a_subscriber_gets_exact_lists_through_kills(cluster, store):
    clauses = random_clauses(11, 3000)
    cluster.send("clauses", clauses[:500])
    for start in (500, 1500):
        daemon = cluster.daemon().ready()
        cluster.send("clauses", clauses[start : start + 500])
        eventually(lambda: daemon.metric("worker_seconds_count"))  # noqa: B023
        cluster.send("clauses", clauses[start + 500 : start + 1000])
        daemon.kill()
    daemon = cluster.daemon()
    cluster.send("clauses", [clauses[2500:2700], msgpack.packb(clauses[2700:2999])])
    cluster.send("clauses", [msgpack.packb(clauses[2999])])
    cluster.await_lists(oracle_lists(clauses))
    eventually(lambda: stored_lists(store) == oracle_lists(clauses))
    assert any(message.value is None for message in cluster.messages("pvcc.entries"))

    published = len(cluster.messages("pvcc.lists")), len(cluster.messages("pvcc.entries"))
    daemon.stop()
    daemon = cluster.daemon().ready()
    # A later list shows that the daemon has been through whatever it found to do at its start.
    cluster.send("clauses", random_clauses(12, 200, ["later"]))
    eventually(lambda: cluster.values("pvcc.lists")[-1]["verb"] == "later")
    eventually(lambda: not daemon.metric("dirty_verbs"))
    for topic, before in zip(("pvcc.lists", "pvcc.entries"), published, strict=True):
        assert all(b"later" in message.key for message in cluster.messages(topic)[before:])

    (update,) = records("subscribe", "húz", "--once", *cluster.options)
    assert update["top"] == records("pvcc", "húz", "--store", store)
    assert update["revision"] == sum(clause["verb"] == "húz" for clause in clauses)


def test_the_authors_lists_through_a_kill(cluster):
    clauses, expected = [], []
    for name in ("hagy.train", "huz.test"):
        for row in map(json.loads, shared(f"sass2019/{name}.json").read_text().splitlines()):
            slots = {k: None if v == "NULL" else v for k, v in row.items() if k != "fq"}
            clauses.append({"verb": name, "slots": {"NOM": None} | slots, "count": row["fq"]})
        for row in shared(f"sass2019/{name}.expected.tsv").read_text().splitlines():
            flat, frequency = map(json.loads, row.split("\t")[:2])
            slots = dict(zip(flat[::2], flat[1::2], strict=True))
            expected.append({"verb": name, "slots": slots, "frequency": frequency})
    daemon = cluster.daemon().ready()
    cluster.send("clauses", clauses[::2])
    eventually(lambda: daemon.metric("records_taken_total"))
    daemon.kill()
    cluster.send("clauses", clauses[1::2])
    cluster.daemon()
    cluster.await_lists(as_lists(expected))


def test_bad_records_become_dead_letters(cluster):
    good, daemon = random_clauses(12, 60), cluster.daemon().ready()
    huge = {"verb": "take", "slots": {f"s{n}": "w" for n in range(11)}}
    cluster.send("clauses", [b"{not json", [*good[:30], huge, *good[30:]], b"\x85\xff"])
    cluster.await_lists(oracle_lists(good))
    eventually(lambda: len(cluster.values("dead-letters")) == 3)
    letter = next(letter for letter in cluster.values("dead-letters") if letter["index"])
    assert (letter["index"], letter["reason"], json.loads(letter["record"])) == (30, "limit", huge)
    assert letter["topic"] == cluster.prefix + "clauses"
    assert daemon.metric("records_refused_total") == 3
    assert daemon.metric("records_taken_total") == 60
    assert daemon.metric("constructions_added_total") - daemon.metric(
        "constructions_removed_total"
    ) == len(oracle_lists(good))


@pytest.mark.slow
def test_an_interrupted_send_is_simply_run_again(cluster, tmp_path, store):
    clauses = random_clauses(13, 2000)
    padded = [clause | {"note": "x" * 20_000} for clause in clauses]
    command = ["send", write(tmp_path / "in", padded), *cluster.options]
    daemon = cluster.daemon().ready()
    with subprocess.Popen([*COMMAND, *command]) as sender:
        eventually(lambda: daemon.metric("records_taken_total"))
        sender.kill()
    cli(*command)
    assert "nothing new" in cli(*command).stderr
    cluster.await_lists(oracle_lists(clauses))
    daemon.stop()
    assert "verblattice send" in cli("ingest", tmp_path / "in", "--store", store, status=1).stderr


def test_topics_that_a_client_made_by_asking_are_set_right(cluster):
    admin, topic = cluster.admin(), cluster.prefix + "pvcc.entries"
    admin.create_topics({topic: {"num_partitions": 1}}, wait_for_metadata=True)
    cluster.daemon().ready()
    configs = admin.describe_configs([ConfigResource("topic", topic)])["topic"][topic]
    assert configs["cleanup.policy"]["value"] == "compact"
    assert len(admin.describe_topics([topic])[0]["partitions"]) == 2


def test_subscribe_says_when_nothing_is_published(cluster):
    said = cli("subscribe", "take", "--once", *cluster.options).stderr
    assert f"Nothing is published for take under the topic prefix '{cluster.prefix}'" in said


def test_subscribe_follows_changes(cluster):
    command = [*COMMAND, "subscribe", "take", *cluster.options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as subscriber:
        try:
            cluster.daemon().ready()
            for revision in (40, 80):
                cluster.send("clauses", [random_clauses(revision, 40, ["take"])])
                assert json.loads(subscriber.stdout.readline())["revision"] == revision
        finally:
            subscriber.kill()


def test_batches_that_we_pack_are_read_as_any_others(cluster):
    header = packing.one_header("név", b"1")
    sent = [(b"%d" % n, b"x" * n if n % 7 else None, header) for n in range(2000)]
    sent.insert(900, (b"large", b"y" * (packing.BATCH_BYTES + 1), packing.NO_HEADERS))
    cluster.send("packed", [b"first"])
    with Transactor.opened(Broker(cluster.broker.address, cluster.prefix), "test", 10) as writer:
        writer.commit(batches := list(packing.packed(cluster.prefix + "packed", 0, sent)))
    eventually(lambda: len(cluster.messages("packed")) > len(sent))
    assert len(batches) > 3
    assert [(one.key, one.value, one.headers) for one in cluster.messages("packed") if one.key] == [
        (key, value, [("név", b"1")] if its == header else []) for key, value, its in sent
    ]
