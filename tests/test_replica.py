"""`serve --kafka` answers for the whole corpus."""

from tests.support.data import oracle_lists
from tests.support.programs import cli, eventually, get, records, stored_lists
from tests.support.stream import VERBS, Stream
from verblattice.records.thresholds import Thresholds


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
    for command in (["entry", "verb1"], ["documents"], ["check"]):
        cli(*command, "--store", store)

    for half in halves:
        half.stop()
    replica.kill()
    published = len(cluster.messages("pvcc.lists"))
    cluster.replica().ready().stop()
    assert len(cluster.messages("pvcc.lists")) == published
    (status,) = records("status", "--store", store)
    assert sum(s["clauses"] for s in status["shards"]) == sum(c["count"] for c in stream.sent)
