"""Documents through Kafka: the `documents` topic, `send`, `remove` and `reextract`."""

import json

import msgpack
import pytest
from kafka import TopicPartition

from tests.support.data import oracle_lists, random_clauses, write
from tests.support.pairs import as_vpc_lists, random_pairs, recount
from tests.support.programs import cli, eventually, get, records, stored_lists
from tests.support.texts import GERMAN, as_document, as_text, clauses_of, random_sentences, save
from verblattice import Corpus
from verblattice.records.document import today

SENTENCES = random_sentences(4, 600)
A, B, C = SENTENCES[:200], SENTENCES[200:400], SENTENCES[400:]
CLAUSES = random_clauses(4, 400)


def ids(store):
    return [
        document["id"].rpartition("/")[2] for document in records("documents", "--store", store)
    ]


def test_the_topic_is_a_table(cluster, store):
    daemon, pairs = cluster.daemon("--language", "en").ready(), random_pairs(1, 200)
    cluster.put("text", as_document("ignored", A, genre="news", date="2001-02"))
    cluster.put("text#2", as_text(A[:50] + B))
    cluster.put("clauses", {"date": 1999, "meta": {"pages": 3}, "clauses": CLAUSES})
    cluster.put("pairs", msgpack.packb({"alignments": [pair for pair, _ in pairs]}))
    cluster.await_lists(oracle_lists(clauses_of(A, B) + CLAUSES))
    eventually(lambda: as_vpc_lists(cluster.view("vpc.entries")) == recount([f for _, f in pairs]))
    assert [(d.id, d.file, d.date, d.meta) for d in Corpus(store).documents()] == [
        ("clauses", None, "1999", {"pages": "3"}),
        ("pairs", None, today(), {}),
        ("text", None, "2001-02", {"genre": "news", "date": "2001-02"}),
        ("text#2", None, today(), {}),
    ]
    assert daemon.metric("records_known_total", kind="sentences") == 50

    cluster.put("text", as_text(C))
    cluster.put("clauses", {"clauses": CLAUSES[:100]})
    cluster.put("pairs", None)
    cluster.await_lists(oracle_lists(clauses_of(A[:50], B, C) + CLAUSES[:100]))
    eventually(lambda: not cluster.view("vpc.entries"))

    for key, value in (
        ("text", b"{oops"),
        ("text", GERMAN),
        (None, as_text(A)),
        ("text", {"date": "soon", "clauses": []}),
    ):
        cluster.put(key, value)
    eventually(lambda: len(cluster.values("dead-letters")) == 4)
    cli("remove", "--document", "text#2", "--document", "clauses", *cluster.options)
    cluster.await_lists(oracle_lists(clauses_of(C)))
    assert {update["verb"] for update in records("subscribe", "--once", *cluster.options)} == {
        s.verb for s in C
    }
    (refusals,) = json.loads(get(f"{daemon.url}/api/status")[1])["refusals"]
    assert (refusals["source"], refusals["records"]) == (f"documents/{today()}", 33)


@pytest.mark.slow
def test_the_later_version_wins_whatever_the_partitions(cluster):
    cluster.daemon("--language", "en").ready().stop()
    for number, (first, second) in enumerate([(0, 3), (3, 0), (1, 1)]):
        cluster.put(f"kept{number}", as_text(A), partition=first)
        cluster.put(f"gone{number}", as_text(A), partition=first)
        cluster.put(f"kept{number}", as_text(B[number::3]), partition=second)
        cluster.put(f"gone{number}", None, partition=second)
    cluster.put("back", None, partition=2)
    cluster.put("back", as_text(C), partition=0)
    cluster.daemon()
    cluster.await_lists(oracle_lists(clauses_of(B, C)))


@pytest.mark.slow
def test_a_bad_day_of_a_topic_can_be_taken_out(cluster):
    cluster.daemon("--language", "en").ready()
    cluster.send("clauses", [CLAUSES[:200]])
    cluster.send(
        "sentences",
        [as_text(A).encode(), as_document("d", B, genre="news").encode(), as_text(A).encode()],
    )
    cluster.await_lists(oracle_lists(CLAUSES[:200] + clauses_of(A, B)))
    cli("remove", "--where", "genre=news", *cluster.options)
    cli("remove", "--document", f"clauses/{today()}", *cluster.options)
    cluster.await_lists(oracle_lists(clauses_of(A)))
    cluster.send("clauses", [CLAUSES[200:]])
    cluster.await_lists(oracle_lists(CLAUSES[200:] + clauses_of(A)))


@pytest.mark.slow
def test_files_are_sent_corrected_replaced_and_removed(cluster, store, tmp_path):
    def send(*arguments):
        return cli("send", *arguments, *cluster.options).stderr

    text = save(tmp_path / "text", as_document("one", A, genre="news"), as_document("two", B))
    send(text, write(tmp_path / "a", CLAUSES[:300]), "--language", "en")
    assert "100 of its records repeat" in send(write(tmp_path / "b", CLAUSES[200:]))
    (chosen,) = records("remove", "--where", "genre=news", "--dry-run", *cluster.options)
    assert chosen["id"] == f"{text}#one"
    cluster.daemon()
    cluster.await_lists(oracle_lists(CLAUSES + clauses_of(A, B)))

    assert "a correction" in send(
        save(text, as_document("one", A, genre="news"), as_document("two", B[:150]))
    )
    cli("remove", tmp_path / "a", *cluster.options)
    cluster.await_lists(oracle_lists(CLAUSES[200:] + clauses_of(A, B[:150])))
    cli("remove", "--document", "one", *cluster.options)
    send(save(tmp_path / "c", C), "--replace", tmp_path / "b")
    cluster.await_lists(oracle_lists(clauses_of(B[:150], C)))
    assert ids(store) == ["c", "text#two"]
    send(text, tmp_path / "a")
    cluster.await_lists(oracle_lists(CLAUSES[:300] + clauses_of(A, B[:150], C)))
    assert "--kafka" in cli("remove", text, "--store", store, status=1).stderr
    assert (
        "--topic-prefix" in cli("remove", text, *cluster.options[:-1], "mistyped.", status=1).stderr
    )


@pytest.mark.slow
def test_a_document_larger_than_any_message(cluster, store, tmp_path):
    clauses = [clause | {"text": f"{n} " + "x" * 90_000} for n, clause in enumerate(CLAUSES)]
    cluster.daemon().ready()
    cli("send", write(tmp_path / "large", clauses), *cluster.options)
    cluster.await_lists(oracle_lists(CLAUSES))
    eventually(
        lambda: [d.clauses for d in Corpus(store).documents()] == [sum(c["count"] for c in CLAUSES)]
    )


@pytest.mark.slow
def test_lost_files_can_be_sent_again(cluster, tmp_path):
    kept, lost = write(tmp_path / "kept", CLAUSES[:200]), write(tmp_path / "lost", CLAUSES[150:])
    daemon = cluster.daemon("--language", "en").ready()
    cli("send", kept, *cluster.options)
    cluster.await_lists(oracle_lists(CLAUSES[:200]))
    daemon.stop()
    cli("send", lost, save(tmp_path / "text", A), *cluster.options)
    cluster.admin().delete_records(
        {TopicPartition(cluster.prefix + "documents", n): -1 for n in range(4)}
    )
    assert "input is lost" in cluster.daemon().last_words()
    cluster.daemon("--accept-loss").ready()
    cli("send", kept, lost, tmp_path / "text", *cluster.options)
    cluster.await_lists(oracle_lists(CLAUSES + clauses_of(A)))


@pytest.mark.slow
def test_corrections_reach_the_daemons(cluster, store, tmp_path):
    wrong = [said._replace(lemma="brake") if said.verb == "break" else said for said in SENTENCES]
    cluster.daemon("--language", "en").ready()
    cluster.put("a", as_text(wrong[:200]))
    cli("send", save(tmp_path / "b", wrong[200:400]), *cluster.options)
    cluster.await_lists(oracle_lists(clauses_of(wrong[:400])))
    cli("reextract", "--lemmas", save(tmp_path / "table", "brake\tbreak\n"), *cluster.options)
    cluster.put("c", as_text(wrong[400:]))
    cluster.await_lists(oracle_lists(clauses_of(SENTENCES)))
    assert (Corpus(store).status().outdated, Corpus(store).status().corrections) == (0, 1)
    cluster.put("a", None)
    cluster.await_lists(oracle_lists(clauses_of(B, C)))


@pytest.mark.slow
def test_carrying_to_a_new_prefix_leaves_removed_text_behind(cluster, store, tmp_path):
    secret = [clause | {"verb": "zzsecret"} for clause in CLAUSES]
    files = (
        write(tmp_path / "a", CLAUSES),
        save(tmp_path / "b", A),
        write(tmp_path / "secret", secret),
    )
    daemon = cluster.daemon("--language", "en").ready()
    cli("send", *files, *cluster.options)
    cli("remove", files[2], *cluster.options)
    eventually(
        lambda: (
            ids(store) == ["a", "b"]
            and stored_lists(store) == oracle_lists(CLAUSES + clauses_of(A))
        )
    )
    daemon.stop()
    with type(cluster)(cluster.broker, cluster.prefix + "2.", cluster.daemons) as successor:
        cli("carry", "--store", store, *successor.options)
        assert cli("send", *files[:2], *successor.options).stderr.count("nothing new") == 2
        successor.daemon(store="new")
        successor.await_lists(oracle_lists(CLAUSES + clauses_of(A)))
        for topic in ("ledger", "bookkeeping", "pvcc.lists"):
            assert not [
                m
                for m in successor.messages(topic)
                if b"zzsecret" in (m.key or b"") + (m.value or b"")
            ]
        cli("remove", files[1], *successor.options)
        successor.await_lists(oracle_lists(CLAUSES))
