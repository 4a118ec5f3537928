"""What the daemon waits out, and what stops it."""

import resource
import shutil
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from kafka import TopicPartition
from kafka.errors import KafkaError, TopicAlreadyExistsError

from tests.support.data import oracle_lists, random_clauses
from tests.support.programs import cli, eventually, get, stored_lists
from tests.support.stream import Stream, routed
from verblattice.kafka import clients, connecting
from verblattice.kafka.broker import Broker
from verblattice.records.clause import Clause
from verblattice.records.intake import Intake
from verblattice.records.profile import Profile

pytestmark = pytest.mark.slow


def says_kafka_is_away(daemon):
    status, body = get(f"{daemon.url}/readyz")
    return status == 503 and "cannot reach Kafka" in body


def make_anew(cluster, name, partitions):
    admin, topic = cluster.admin(), cluster.prefix + name
    admin.delete_topics([topic])
    with suppress(TopicAlreadyExistsError):  # A plain client's next request may create it.
        admin.create_topics({topic: {"num_partitions": partitions}}, wait_for_metadata=True)


def test_a_broker_that_is_down_at_the_start_or_later(cluster):
    cluster.broker.stop(kill=True)
    stream, daemon, leaving = Stream(cluster), cluster.daemon(), cluster.daemon(store="b")
    eventually(lambda: says_kafka_is_away(daemon) and says_kafka_is_away(leaving))
    assert get(f"{daemon.url}/healthz")[0] == 200
    leaving.stop()
    threads = len(list(Path(f"/proc/{daemon.process.pid}/task").iterdir()))
    eventually(lambda: daemon.metric("reconnects_total") >= 4)
    assert len(list(Path(f"/proc/{daemon.process.pid}/task").iterdir())) <= threads + 1
    cluster.broker.start()
    leaving = cluster.daemon(store="b").ready()
    stream.more().settles()

    stream.more()
    cluster.broker.stop(kill=True)
    eventually(lambda: says_kafka_is_away(daemon))
    leaving.stop()
    cluster.broker.start()
    stream.more().settles()
    daemon.ready()


def test_an_outage_past_the_delivery_timeout_is_an_error(cluster, monkeypatch):
    """dpkp/kafka-python#2198"""
    for module in (clients, connecting):
        monkeypatch.setattr(module, "CALL_SECONDS", 2)
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    broker, topic = Broker(cluster.broker.address, cluster.prefix), cluster.prefix + "clauses"

    def messages():
        for number, clause in enumerate(random_clauses(0, 10)):
            if number == 5:
                cluster.broker.stop(kill=True)
            yield clients.Message(topic, 0, None, msgspec.json.encode(clause))

    with clients.Transactor.opened(broker, "test", 5) as transactor, pytest.raises(KafkaError):
        transactor.commit(messages())
    cluster.broker.start()
    stream.more().settles()
    daemon.ready()


def test_a_broker_restart_during_a_rebuild(cluster, store):
    """apache/kafka#23339"""
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more(2000).settles()
    daemon.stop()
    shutil.rmtree(store)
    published = len(cluster.messages("pvcc.lists"))
    daemon = cluster.daemon()
    while "taking shards" not in daemon.log:
        time.sleep(0.002)
    cluster.broker.stop(kill=True)
    cluster.broker.start()
    eventually(lambda: stored_lists(store) == oracle_lists(stream.sent), 120)
    stream.settles()
    assert len(cluster.messages("pvcc.lists")) == published


def test_a_ledger_that_ends_in_an_aborted_batch(cluster, store):
    """quixio/quix-streams#1017"""
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    daemon.stop()
    shutil.rmtree(store)
    producer = cluster.producer(transactional_id=cluster.prefix + "aborting")
    producer.init_transactions()
    producer.begin_transaction()
    intake = Intake(msgspec.convert(stream.sent, list[Clause]))
    for batch in routed(Profile(shards=2), intake):
        value = msgspec.msgpack.encode(batch)
        producer.send(cluster.prefix + "ledger", value, partition=batch.shard).get(30)
    producer.abort_transaction()
    cluster.send("ledger", [b"a stranger's message"])
    cluster.daemon().ready()
    eventually(lambda: stored_lists(store) == oracle_lists(stream.sent))


def test_input_that_was_deleted_unread(cluster, store):
    """quixio/quix-streams#1114"""
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    daemon.stop()
    cluster.send("clauses", random_clauses(1, 50))
    cluster.admin().delete_records(
        {TopicPartition(cluster.prefix + "clauses", n): -1 for n in range(4)}
    )
    words = cluster.daemon().last_words()
    assert "input is lost" in words
    assert "--accept-loss" in words
    cluster.daemon("--accept-loss").ready()
    stream.more().settles()


def test_offsets_that_kafka_has_forgotten_count_nothing_twice(cluster):
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    daemon.stop()
    admin, group = cluster.admin(), cluster.prefix + "routers"
    eventually(lambda: admin.delete_groups([group]) and not admin.list_group_offsets(group)[group])
    cluster.daemon()
    stream.more().settles()


@pytest.mark.parametrize("length", [1, 400], ids=["shorter", "longer"])
def test_an_input_topic_made_anew(cluster, store, length):
    """faust-streaming/faust#158"""
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    eventually(lambda: stored_lists(store) == oracle_lists(stream.sent))
    make_anew(cluster, "clauses", 4)
    later = random_clauses(2, length)
    cluster.send("clauses", later, cluster.producer())
    assert "deleted or made anew" in daemon.last_words()
    assert "--accept-loss" in cluster.daemon().last_words()
    assert stored_lists(store) == oracle_lists(stream.sent)
    cluster.daemon("--accept-loss")
    cluster.await_lists(oracle_lists(stream.sent + later))


def test_a_ledger_made_anew_and_the_way_out(cluster, store):
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    make_anew(cluster, "ledger", 3)
    assert "carry" in daemon.last_words()
    assert "another" in cluster.daemon().last_words()
    assert "made anew" in cluster.daemon(store="new").last_words()
    with type(cluster)(cluster.broker, cluster.prefix + "2.", cluster.daemons) as successor:
        cli("carry", "--store", store, *successor.options)
        successor.daemon(store="newer")
        successor.await_lists(oracle_lists(stream.sent))


def test_a_full_disk(cluster, store):
    """jnwatson/py-lmdb#161"""
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    size = (store / "data.mdb").stat().st_size
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size + 20_000, size + 20_000))
    stream.more(4000)
    assert "free some space" in daemon.last_words()
    cli("check", "--store", store)
    cluster.daemon()
    stream.settles()
    eventually(lambda: stored_lists(store) == oracle_lists(stream.sent))
