"""`serve --kafka` answers for the whole corpus."""

import pytest

from tests.support.data import oracle_lists, write
from tests.support.pairs import random_pairs
from tests.support.programs import cli, eventually, get, records, stored_lists
from tests.support.stream import VERBS, Stream
from tests.support.texts import as_text, random_sentences
from verblattice.records.thresholds import Thresholds


@pytest.mark.slow
def test_every_reading_command_answers_as_on_one_store_of_the_whole(cluster, tmp_path):
    cluster.daemon("--language", "en").ready()
    cluster.replica().ready()
    (text := tmp_path / "text.conllu").write_text(as_text(random_sentences(5, 200)))
    pairs = write(tmp_path / "pairs", [record for record, _ in random_pairs(5, 200)])
    (idioms := tmp_path / "idioms.txt").write_text("take part\n")
    replica, whole = tmp_path / "replica", tmp_path / "whole"
    cli("ingest", text, pairs, "--language", "en", "--store", whole)
    cli("send", text, pairs, *cluster.options)
    verb = records("pvcc", "--store", whole)[0]["verb"]
    for command in (
        ["pvcc"],
        ["vpc"],
        ["documents"],
        ["entry", verb],
        ["explain", verb, "OBJ"],
        ["validate", text, "--idioms", idioms],
    ):
        expected = records(*command, "--store", whole)
        assert expected
        eventually(lambda: records(*command, "--store", replica) == expected)  # noqa: B023
    for command in (["export", tmp_path / "all.tsv"], ["backup", tmp_path / "copy"], ["check"]):
        cli(*command, "--store", replica)


@pytest.mark.slow
def test_it_has_every_verb_and_publishes_nothing(cluster, tmp_path):
    replica, store = cluster.replica(), tmp_path / "replica"
    eventually(lambda: "waiting for a daemon" in get(f"{replica.url}/readyz")[1])
    assert not [t for t in cluster.admin().list_topics() if t.startswith(cluster.prefix)]
    halves = [cluster.daemon("--min-frequency", 4, store=name, shards=4) for name in "ab"]
    eventually(lambda: all(half.is_ready() and half.metric("shards_owned") for half in halves))
    stream = Stream(cluster).more(600)
    expected = oracle_lists(stream.sent, Thresholds(min_frequency=4))
    cluster.await_lists(expected)
    replica.ready()
    eventually(lambda: stored_lists(store) == expected)
    assert "verblattice serve --kafka" in cli("pvcc", "--store", tmp_path / "b").stderr
    for verb in VERBS[:2]:
        assert not cli("pvcc", verb, "--store", store).stderr

    for half in halves:
        half.stop()
    replica.kill()
    published = len(cluster.messages("pvcc.lists"))
    cluster.replica().ready().stop()
    assert len(cluster.messages("pvcc.lists")) == published
    (status,) = records("status", "--store", store)
    assert sum(s["clauses"] for s in status["shards"]) == sum(c["count"] for c in stream.sent)
