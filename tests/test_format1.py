"""What release 0.1.0 stored opens whole, and takes more input."""

import gzip
import os
import signal
import subprocess
from pathlib import Path

import msgspec
import pytest

from tests.support import format1
from tests.support.data import as_lists, oracle_lists, random_clauses, write
from tests.support.programs import COMMAND, cli, eventually, records, stored_lists
from tests.support.texts import clauses_of, random_sentences, save
from verblattice import Corpus, VerblatticeError

ANSWERS = format1.answers()
INPUTS = {path.name.partition(".")[0]: path for path in (*format1.INPUTS, format1.LATE_INPUT)}
TEXTS = {name: gzip.decompress(path.read_bytes()).decode() for name, path in INPUTS.items()}
NEW = [clause | {"verb": "fresh"} for clause in random_clauses(81, 100)]


@pytest.fixture
def old(store):
    return Corpus(format1.unpack_store("files", store))


def lists(corpus):
    return msgspec.to_builtins(
        {
            "pvccs": corpus.pvccs(),
            "vpcs": corpus.vpcs(min_frequency=1),
            "paper_vpcs": corpus.vpcs(method="paper", min_frequency=1),
        }
    )


def is_as_released(corpus, name="files"):
    return lists(corpus).items() <= ANSWERS[name].items()


def test_a_store_has_the_same_lists_and_examples(old):
    assert is_as_released(old)
    assert old.verbs() == ANSWERS["files"]["verbs"]
    for verb, released in ANSWERS["files"]["entries"].items():
        assert old.entry(verb).revision == released["revision"]
        for construction in released["constructions"]:
            lines = msgspec.json.decode(
                msgspec.json.encode(old.lines(verb, construction["spelling"]))
            )
            assert len(lines) == construction["frequency"]
            shown = [{name: line[name] for name in ("text", "source", "marks")} for line in lines]
            assert all(example in shown for example in construction["examples"])
    assert old.entry("took").verb == "take"
    (document,) = old.documents()
    sentences = (TEXTS["a"] + TEXTS["b"]).count("# sent_id")
    assert (document.id, document.sentences, document.clauses) == (
        "format-1",
        sentences,
        sum(old.verbs().values()),
    )
    assert "format-1 was read by older rules" in cli("status", "--store", old.path).stdout
    cli("check", "--store", old.path)


def test_its_files_still_count_once(old, tmp_path):
    assert len(old.ingest(*format1.INPUTS).repeats) == len(format1.INPUTS)
    shuffled = "\n\n".join(reversed((TEXTS["a"] + TEXTS["b"]).strip().split("\n\n"))) + "\n"
    old.ingest(
        save(tmp_path / "text", shuffled), save(tmp_path / "clauses", TEXTS["d"], TEXTS["c"])
    )
    assert is_as_released(old)
    with pytest.raises(VerblatticeError, match=r"a version of .*c.jsonl"):
        old.ingest(save(tmp_path / "head", *TEXTS["c"].splitlines(keepends=True)[:-5]))

    write(tmp_path / "new", NEW)
    old.ingest(save(tmp_path / "grown", TEXTS["c"], (tmp_path / "new").read_text()))
    assert stored_lists(old.path) == as_lists(ANSWERS["files"]["pvccs"]) | oracle_lists(NEW)


def test_its_content_can_be_removed_and_read_anew(old, tmp_path):
    fresh = Corpus(tmp_path / "fresh")
    fresh.ingest(*format1.INPUTS, language="en")
    old.ingest(INPUTS["a"], anyway=True)
    assert is_as_released(old)
    old.purge()
    assert is_as_released(old)
    old.remove(document="format-1")
    old.ingest(*format1.INPUTS)
    # Such a corpus knows a sentence by its text, and one with *go* is spelt in two ways.
    assert old.verbs() == fresh.verbs() | {"go": fresh.verbs()["go"] + 1}
    assert [p for p in old.pvccs() if p.verb != "go"] == [
        p for p in fresh.pvccs() if p.verb != "go"
    ]
    assert old.vpcs(method="paper") == fresh.vpcs(method="paper") != []
    cli("check", "--store", old.path)


def test_a_backup_is_restored_as_it_is(tmp_path, store):
    backup = format1.unpack_store("files", tmp_path / "backup")
    content = (backup / "data.mdb").read_bytes()
    cli("restore", backup, "--store", store)
    assert is_as_released(Corpus(store))
    assert (backup / "data.mdb").read_bytes() == content


@pytest.mark.parametrize(
    "step",
    ["log put_chunks after", "environment replace_data before", "environment replace_data after"],
)
def test_a_migration_is_safe_to_kill(old, step):
    crashing = str(Path(__file__).parent / "support" / "crashing")
    environment = os.environ | {"PYTHONPATH": crashing, "CRASH_AT": step}
    killed = subprocess.run(
        [*COMMAND, "status", "--store", old.path], env=environment, start_new_session=True
    )
    assert killed.returncode == -signal.SIGKILL
    readers = [subprocess.Popen([*COMMAND, "status", "--store", old.path]) for _ in range(3)]
    assert [reader.wait(60) for reader in readers] == [0] * 3
    assert is_as_released(old)


@pytest.mark.slow
def test_a_ledger_goes_on_with_its_store_and_without(cluster, store, tmp_path):
    format1.replay_topics(cluster, store)
    released, sentences = (
        as_lists(ANSWERS["kafka"]["pvccs"]),
        [s._replace(verb="hold") for s in random_sentences(1, 90)],
    )
    published = cluster.count("pvcc.lists"), cluster.count("verdicts")
    daemon = cluster.daemon().ready()
    eventually(lambda: stored_lists(store) == released)
    assert cli("send", *INPUTS.values(), *cluster.options).stderr.count("nothing new") == len(
        INPUTS
    )
    cli(
        "send",
        write(tmp_path / "new", NEW),
        save(tmp_path / "text", TEXTS["b"], TEXTS["a"], sentences),
        *cluster.options,
    )
    new = oracle_lists(NEW + clauses_of(sentences))
    cluster.await_lists(released | new)
    assert {m.key for m in cluster.messages("pvcc.lists")[published[0] :]} <= {b"fresh", b"hold"}
    assert cluster.count("verdicts") == published[1]

    # A store that was migrated and one that is rebuilt must agree on what a withdrawal logs.
    cli("remove", tmp_path / "text", *cluster.options)
    cli("remove", "--document", "format-1", *cluster.options)
    cluster.await_lists(oracle_lists(NEW))
    daemon.stop()
    cluster.daemon(store="rebuilt").ready()
    cluster.send("clauses", [more := random_clauses(82, 100)])
    cluster.await_lists(oracle_lists(NEW + more))
    assert len(records("documents", "--store", tmp_path / "rebuilt")) == 2


def test_a_ledger_alone_gives_the_same_answers(cluster, store):
    format1.replay_topics(cluster)
    cluster.daemon().ready()
    eventually(
        lambda: (
            stored_lists(store) == as_lists(ANSWERS["kafka"]["pvccs"])
            and not any(s.dirty for s in Corpus(store).status().shards)
        )
    )
    assert is_as_released(Corpus(store), "kafka")


@pytest.mark.slow
def test_a_migrated_store_is_carried(cluster, old):
    cli("carry", "--store", old.path, *cluster.options)
    cluster.daemon(store="new")
    cluster.await_lists(as_lists(ANSWERS["files"]["pvccs"]))
    assert "nothing new" in cli("send", INPUTS["c"], *cluster.options).stderr
    eventually(
        lambda: (
            Corpus(old.path.with_name("new")).documents()[0].sentences
            == old.documents()[0].sentences
        )
    )
    assert Corpus(old.path.with_name("new")).documents() == old.documents()
