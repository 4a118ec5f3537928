"""Several daemons share the shards."""

import os
import shutil
import signal
import time

import pytest

from tests.support.data import oracle_lists
from tests.support.programs import CRASHING, cli, eventually, records, stored_lists
from tests.support.stream import Stream
from verblattice.records.thresholds import Thresholds

pytestmark = pytest.mark.slow


def test_every_shard_advances_through_many_rebalances(cluster):
    """dpkp/kafka-python#3131"""
    stream, steady = Stream(cluster), cluster.daemon(store="a", shards=4).ready()
    for _ in range(4):
        visitor = cluster.daemon(store="b", shards=4)
        while not (visitor.is_ready() and visitor.metric("shards_owned")):
            stream.more(20)
            time.sleep(0.1)
        stream.more()
        visitor.stop()
    stream.more().settles()
    eventually(lambda: steady.metric("shards_owned") == 4)


def test_a_shard_moves_away_and_back(cluster, tmp_path):
    """faust-streaming/faust#91"""
    stream, first = Stream(cluster), cluster.daemon(store="a").ready()
    stream.more().settles()
    assert not cli("pvcc", "verb1", "--store", tmp_path / "a").stderr
    first.stop()
    second = cluster.daemon(store="b").ready()
    stream.more(600).settles()
    assert "may be stale in shard" in cli("pvcc", "verb1", "--store", tmp_path / "a").stderr
    second.stop()
    stream.more()
    cluster.daemon(store="a")
    stream.settles()
    eventually(lambda: stored_lists(tmp_path / "a") == oracle_lists(stream.sent))
    cli("check", "--store", tmp_path / "a")


def test_a_store_says_which_shards_it_lacks(cluster, tmp_path):
    stream = Stream(cluster)
    first = cluster.daemon(store="a", shards=4).ready()
    second = cluster.daemon(store="b", shards=4).ready()
    eventually(lambda: first.metric("shards_owned") + second.metric("shards_owned") == 4)
    stream.more().settles()
    assert "lacks shard" in cli("pvcc", "--store", tmp_path / "b").stderr
    (status,) = records("status", "--store", tmp_path / "b")
    assert {shard["standing"] for shard in status["shards"]} == {"current", "missing"}


def test_a_wiped_store_is_rebuilt_and_repeats_nothing(cluster, store):
    """quixio/quix-streams#817"""
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    stream.more().settles()
    daemon.stop()
    shutil.rmtree(store)
    published = len(cluster.messages("pvcc.entries"))
    cluster.daemon().ready()
    eventually(lambda: stored_lists(store) == oracle_lists(stream.sent))
    assert len(cluster.messages("pvcc.entries")) == published
    stream.more().settles()


def test_a_frozen_owner_cannot_overwrite_a_newer_list(cluster):
    """It freezes with a list in hand, so only fencing can keep that from being published."""
    freezing = {"PYTHONPATH": CRASHING, "CRASH_AT": "shard begin_transaction frozen"}
    stream, zombie = Stream(cluster), cluster.daemon(store="a", env=os.environ | freezing).ready()
    stream.more()
    eventually(lambda: "freezing" in zombie.log)
    successor = cluster.daemon(store="b")
    stream.more(600).settles()
    zombie.signal(signal.SIGCONT)
    eventually(lambda: "another process took this work over" in zombie.log)
    successor.stop()
    stream.more().settles()


def test_one_hot_verb_has_exact_totals_through_kills(cluster, store):
    """faust-streaming/faust#333"""
    stream = Stream(cluster, ["take"])
    for batches in (1, 3, 2):
        daemon = cluster.daemon().ready()
        for _ in range(batches):
            stream.more()
            time.sleep(0.07)
        daemon.kill()
    cluster.daemon()
    stream.settles()
    total = sum(clause["count"] for clause in stream.sent)
    (status,) = records("status", "--store", store)
    assert sum(shard["clauses"] for shard in status["shards"]) == total


def test_new_thresholds_reach_subscribers(cluster):
    stream, daemon = Stream(cluster), cluster.daemon(store="a").ready()
    stream.more(400).settles()
    daemon.stop()
    cluster.daemon("--min-frequency", 8, store="b")
    cluster.await_lists(oracle_lists(stream.sent, Thresholds(min_frequency=8)))
