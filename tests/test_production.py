"""What an operator does to a deployment, and what must come of it."""

import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec
import pytest
from kafka import KafkaConsumer, TopicPartition
from kafka.errors import OffsetNotAvailableError

from tests.support.cluster import Cluster
from tests.support.data import as_lists, oracle_lists, random_clauses, write
from tests.support.programs import COMMAND, cli, eventually, get, records
from tests.support.stream import Stream
from tests.support.texts import as_text, clauses_of, random_sentences
from tests.support.trees import conllu
from verblattice.consumers.messages import MessageReader
from verblattice.consumers.route import Router
from verblattice.daemon import health
from verblattice.kafka import clients, connecting
from verblattice.kafka.broker import Broker
from verblattice.kafka.group import Member
from verblattice.kafka.topics import LEAST_MESSAGE_BYTES
from verblattice.records.intake import Tally
from verblattice.records.profile import Profile
from verblattice.records.rules import Rules
from verblattice.records.thresholds import Thresholds

pytestmark = pytest.mark.slow

EAGER_CLEANING = {"delete.retention.ms": "1", "segment.ms": "50", "min.cleanable.dirty.ratio": "0"}


def test_stores_are_carried_exactly_in_any_order(cluster, broker, daemons, tmp_path):
    stream = Stream(cluster)
    for names in ("a", "b", "ab"):
        running = [cluster.daemon(store=name, shards=4) for name in names]
        eventually(lambda: all(d.is_ready() and d.metric("shards_owned") for d in running))  # noqa: B023
        stream.more(400).settles()
        for daemon in running:
            daemon.signal(signal.SIGKILL)
    for order in ("ab", "ba"):
        with Cluster(broker, f"{cluster.prefix}{order}.", daemons) as target:
            for name in order:
                cli("carry", "--store", tmp_path / name, *target.options)
            target.daemon(store=order, shards=4)
            target.await_lists(oracle_lists(stream.sent))


def test_carry_names_the_shards_that_it_lacks(cluster, broker, daemons, tmp_path):
    first = cluster.daemon(store="a", shards=4).ready()
    second = cluster.daemon(store="b", shards=4).ready()
    eventually(lambda: first.metric("shards_owned") + second.metric("shards_owned") == 4)
    with Cluster(broker, f"{cluster.prefix}new.", daemons) as target:
        said = cli("carry", "--store", tmp_path / "b", *target.options, status=3).stderr
        assert "Still lacking: shards" in said
        assert "lacking" not in cli("carry", "--store", tmp_path / "a", *target.options).stderr


def test_send_gives_a_running_deployment_its_language(cluster, tmp_path):
    cluster.daemon().ready()
    sentences, path = random_sentences(1, 100), tmp_path / "text.conllu"
    path.write_text(as_text(sentences))
    assert "--language" in cli("send", path, *cluster.options, status=1).stderr
    cli("send", path, "--language", "en", *cluster.options)
    cluster.await_lists(oracle_lists(clauses_of(sentences)))
    assert not cluster.messages("dead-letters")


def test_a_daemon_does_not_drop_text_that_was_sent_with_no_language(cluster, tmp_path):
    sentences, path = random_sentences(1, 100), tmp_path / "text.conllu"
    path.write_text(as_text(sentences))
    cli("send", path, *cluster.options)
    assert "give --language" in cluster.daemon().last_words()
    cluster.daemon("--language", "en").ready()
    cluster.await_lists(oracle_lists(clauses_of(sentences)))
    assert not cluster.messages("dead-letters")


def test_thresholds_belong_to_the_deployment(cluster):
    stream = Stream(cluster)
    first = cluster.daemon("--min-frequency", 10, store="a", shards=4).ready()
    second = cluster.daemon(store="b", shards=4).ready()
    eventually(lambda: first.metric("shards_owned") + second.metric("shards_owned") == 4)
    cluster.await_lists(oracle_lists(stream.more(600).sent, Thresholds(min_frequency=10)))
    cluster.daemon("--stay", 1.5, store="c", shards=4)
    cluster.await_lists(oracle_lists(stream.sent, Thresholds(stay=1.5, min_frequency=10)))


def test_subscribe_notices_tombstones_that_expired_unread(cluster, tmp_path):
    cluster.daemon(shards=1).ready()
    assert int(cluster.settings("pvcc.entries")["delete.retention.ms"]) >= 365 * 86_400_000
    cluster.configure("pvcc.entries", EAGER_CLEANING)
    doomed, printed = random_clauses(1, 300, ["gone", "stays"]), tmp_path / "printed"
    cluster.put("doomed", {"clauses": doomed})

    def view():
        lines = map(json.loads, printed.read_text().split("\n")[:-1])
        return {key: frequency for key, frequency in as_lists(lines).items() if frequency}

    def has_expired():
        stream.more(20)  # Only closed segments are cleaned.
        with closing(KafkaConsumer(bootstrap_servers=cluster.broker.address)) as consumer:
            consumer.assign([TopicPartition(cluster.prefix + "pvcc.entries", 0)])
            consumer.seek_to_beginning()
            keys = []
            while polled := consumer.poll(timeout_ms=1000, max_records=10**6):
                keys += [record.key for some in polled.values() for record in some]
        return keys and not any(key.startswith(b'["gone"') for key in keys)

    command = [*COMMAND, "subscribe", "--entries", *cluster.options]
    with printed.open("w") as out, subprocess.Popen(command, stdout=out) as subscriber:
        try:
            eventually(lambda: view() == oracle_lists(doomed))
            subscriber.send_signal(signal.SIGSTOP)
            stream = Stream(cluster, ["stays"]).more(20)
            cluster.await_lists(oracle_lists(doomed + stream.sent))
            cluster.put("doomed", None)
            eventually(has_expired, 120)
            subscriber.send_signal(signal.SIGCONT)
            eventually(lambda: view() == oracle_lists(stream.sent))
        finally:
            subscriber.kill()
    assert as_lists(records("subscribe", "--entries", "--once", *cluster.options)) == view()


def test_a_sentence_of_thousands_of_clauses_stops_nothing(cluster, store):
    daemon = cluster.daemon("--language", "en").ready()
    words = ["good/ADJ/0/root"]
    for letter in "abcdefg":
        words += [f"{letter * 190}/ADP/{len(words) + 2}/case", f"{letter * 199}/NOUN/1/obl"]
    cluster.put("long", conllu(" ".join(words + ["is=be/AUX/1/cop"] * 4980)))
    eventually(lambda: records("documents", "--store", store))
    Stream(cluster).more().settles()
    assert not cluster.messages("dead-letters")
    assert daemon.metric("records_skipped_total") == 1


def test_the_largest_messages_of_clauses_give_batches_that_any_service_takes():
    router = Router(Profile(shards=1).settled(), Rules(), Tally())
    reader = MessageReader("clauses", router.profile, 1)
    message = json.dumps([{"verb": "v", "slots": {}, "text": f"{n:x}"} for n in range(90_000)])
    for _ in range(3):
        for intake in reader.read(message.encode()):
            router.add(intake)
    batches = router.batches()
    assert sum(chunk.records for batch in batches for chunk in batch.chunks) == 270_000
    assert max(len(msgspec.msgpack.encode(batch)) for batch in batches) < LEAST_MESSAGE_BYTES


def test_input_that_is_held_up_shows(cluster):
    daemon = cluster.daemon().ready()
    producer = cluster.producer(transactional_id=cluster.prefix + "slow")
    producer.init_transactions()
    producer.begin_transaction()
    cluster.send("clauses", random_clauses(1, 10), producer)
    eventually(lambda: daemon.metric("stalled_seconds", stage="input") > 1)
    assert daemon.metric("consumer_lag", stage="input")
    producer.commit_transaction()
    eventually(lambda: not daemon.metric("stalled_seconds"))


def test_a_stalled_stage_is_not_ready(monkeypatch):
    state, now = health.Health(), 0
    monkeypatch.setattr(health.time, "monotonic", lambda: now)
    state.set("daemon", None)
    for now, has_moved, is_ready in [(0, False, True), (91, False, False), (92, True, True)]:  # noqa: B007
        state.note_progress("input", 5, has_moved)
        assert (not state.troubles) == is_ready


def test_an_empty_control_batch_is_passed_over(cluster, monkeypatch):
    topic, empty = cluster.prefix + "cleaned", []
    configs = EAGER_CLEANING | {"cleanup.policy": "compact"}
    cluster.admin().create_topics({topic: {"configs": configs}}, wait_for_metadata=True)
    writer, plain = cluster.producer(transactional_id=topic), cluster.producer()
    writer.init_transactions()
    writer.begin_transaction()
    writer.send(topic, b"aborted", b"key").get(30)
    cluster.producer(transactional_id=topic).init_transactions()  # As after a crash.
    is_abort = connecting.PartitionRecords._contains_abort_marker

    def watched(self, batch):
        empty.extend([batch] if batch.is_control_batch and not batch.records_count else [])
        return is_abort(self, batch)

    def has_read_past_one():
        last, partition = plain.send(topic, b"kept", b"key").get(30), TopicPartition(topic, 0)
        with connecting.consumer(Broker(cluster.broker.address)) as consumer:
            consumer.assign([partition])
            consumer.seek(partition, 0)
            while consumer.position(partition) <= last.offset:
                assert {r.value for r in consumer.poll(100).get(partition, ())} <= {b"kept"}
        return empty

    monkeypatch.setattr(connecting.PartitionRecords, "_contains_abort_marker", watched)
    eventually(has_read_past_one)


def test_sends_at_once_count_each_file_once(cluster, tmp_path):
    files = [random_clauses(seed, 200) for seed in range(3)]
    paths = [write(tmp_path / f"file{n}", clauses) for n, clauses in enumerate(files)]

    def send(path):
        command = [*COMMAND, "send", path, *cluster.options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    with ThreadPoolExecutor(5) as pool:
        outcomes = list(pool.map(send, [*paths, paths[2], paths[2]]))
    assert [outcome.returncode for outcome in outcomes[:2]] == [0, 0], outcomes
    assert all("safe to run again" in o.stderr for o in outcomes if o.returncode), outcomes
    cluster.daemon(shards=8)
    cluster.await_lists(oracle_lists([clause for file in files for clause in file]))


def test_a_new_input_partition_is_read_soon(cluster):
    cluster.daemon().ready()
    admin, topic = cluster.admin(), cluster.prefix + "clauses"
    admin.create_partitions({topic: 5})
    eventually(lambda: len(admin.describe_topics([topic])[0]["partitions"]) == 5)
    clauses = random_clauses(1, 100)
    cluster.producer().send(topic, json.dumps(clauses).encode(), partition=4).get(30)
    cluster.await_lists(oracle_lists(clauses))


def test_a_join_for_a_new_partition_ends_though_a_poll_gave_up_on_it(cluster):
    """KAFKA-9815, which kafka-python has too."""
    admin, topic = cluster.admin(), cluster.prefix + "any"
    admin.create_topics({topic: {"num_partitions": 1, "replication_factor": 1}})
    admin.wait_for_topics([topic])

    def holds(partitions):
        member.poll(0.1)
        return len(member.assignment or ()) == partitions

    with Member.joined(Broker(cluster.broker.address, cluster.prefix), "all", ["any"]) as member:
        eventually(lambda: holds(1))
        admin.create_partitions({topic: 2})
        eventually(lambda: len(member.client.partitions_for_topic(topic)) == 2)
        generation = member.client.group_metadata().generation_id
        member.poll(0)
        eventually(lambda: member.client.group_metadata().generation_id > generation)
        eventually(lambda: holds(2), 20)


def test_a_daemon_whose_router_waits_for_its_group_is_not_ready(cluster):
    daemon = cluster.daemon().ready()
    broker = Broker(cluster.broker.address, cluster.prefix, session_timeout=3)
    with Member.joined(broker, "routers", ["clauses"]) as sleeper:
        eventually(lambda: sleeper.poll(0.1) or sleeper.assignment is not None)
        # The group cannot form again until the sleeper polls.
        with Member.joined(broker, "routers", ["clauses"]) as newcomer:
            newcomer.poll(0.1)
            eventually(lambda: "routers" in get(f"{daemon.url}/readyz")[1], 20)
    daemon.ready()


def test_a_session_timeout_out_of_bounds_is_explained(cluster):
    cluster.options += ["--session-timeout", 1801]
    words = cluster.daemons.start("--store", cluster.daemons.folder / "s", *cluster.options)
    assert "group.max.session.timeout.ms" in words.last_words()


def test_offsets_are_asked_for_again_while_a_new_leader_catches_up(cluster, monkeypatch):
    admin, topic = cluster.admin(), cluster.prefix + "any"
    admin.create_topics({topic: {"num_partitions": 1}}, wait_for_metadata=True)
    cluster.send("any", [b"one"])

    def refuse_once(_):
        monkeypatch.undo()
        raise OffsetNotAvailableError

    monkeypatch.setattr(admin, "list_partition_offsets", refuse_once)
    partition = TopicPartition(topic, 0)
    assert clients.offsets(admin, [partition], "latest") == {partition: 1}
