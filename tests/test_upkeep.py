"""status, backup, restore, check and carry."""

import hashlib

import lmdb
import msgspec
import pytest

from tests.support.data import oracle_lists, random_clauses, write
from tests.support.pairs import as_vpc_lists, random_pairs, recount
from tests.support.programs import cli, eventually, stored_lists
from tests.support.stream import Stream
from verblattice import Broker, Corpus
from verblattice.kafka.clients import Transactor
from verblattice.pipeline import carrying
from verblattice.records import building
from verblattice.records.rows import Row, Rows
from verblattice.store.store import Store
from verblattice.views.verdicts import Counted

CLAUSES = random_clauses(51, 2000)


def test_status(store, tmp_path):
    Corpus(store).ingest(write(tmp_path / "in", CLAUSES))
    totals = cli("status", "--store", store).stdout.splitlines()[-1].split()
    clauses = sum(clause["count"] for clause in CLAUSES)
    assert totals == ["all", "5", str(clauses), str(len(oracle_lists(CLAUSES))), "0", "0", "0"]


@pytest.mark.slow
def test_a_backup_while_running_restores_and_catches_up(cluster, store, tmp_path):
    stream, daemon = Stream(cluster), cluster.daemon().ready()
    stream.more().settles()
    stream.more()
    cli("backup", tmp_path / "backup", "--store", store)
    stream.more().settles()
    daemon.stop()
    assert "already holds" in cli("restore", tmp_path / "backup", "--store", store, status=1).stderr
    cli("restore", tmp_path / "backup", "--store", tmp_path / "restored")
    cli("check", "--store", tmp_path / "restored")
    cluster.daemon(store="restored")
    stream.more().settles()
    eventually(lambda: stored_lists(tmp_path / "restored") == oracle_lists(stream.sent))


def test_a_backup_that_is_cut_short_is_refused(store, tmp_path):
    Corpus(store).ingest(write(tmp_path / "in", CLAUSES))
    cli("backup", tmp_path / "backup", "--store", store)
    file = tmp_path / "backup" / "data.mdb"
    file.write_bytes(file.read_bytes()[:100_000])
    assert "cut short" in cli("restore", file.parent, "--store", tmp_path / "new", status=1).stderr


def test_check_finds_a_wrong_list(store, tmp_path):
    Corpus(store).ingest(write(tmp_path / "in", CLAUSES))
    cli("check", "--store", store)
    with Store(store, write=True) as opened, opened.writing() as cursors:
        cursors.lists.first()
        cursors.lists.put(
            bytes(cursors.lists.key()), msgspec.msgpack.encode(Rows.of([Row(b"\x80", 1)]))
        )
    assert "its list is not the one" in cli("check", "--store", store, status=1).stdout


def test_an_unknown_format_is_refused_untouched(store, tmp_path):
    Corpus(store).ingest(write(tmp_path / "in", CLAUSES))
    with lmdb.open(str(store), max_dbs=1, map_size=2**30) as environment:
        meta = environment.open_db(b"meta")
        with environment.begin(write=True, db=meta) as transaction:
            transaction.put(b"version", b"99")
    before = hashlib.sha256((store / "data.mdb").read_bytes()).digest()
    for command in (["ingest", tmp_path / "in"], ["pvcc"], ["check"], ["run", "--watch", tmp_path]):
        assert "format version 99" in cli(*command, "--store", store, status=1).stderr
    assert hashlib.sha256((store / "data.mdb").read_bytes()).digest() == before


@pytest.mark.slow
def test_a_store_is_carried_exactly_once(cluster, store, tmp_path, monkeypatch):
    clauses = [clause | {"text": f"text {n}"} for n, clause in enumerate(CLAUSES)]
    pairs = random_pairs(5, 300)
    files = (
        write(tmp_path / "a", clauses[:1500]),
        write(tmp_path / "b", [pair for pair, _ in pairs]),
    )
    Corpus(store).ingest(
        *files, write(tmp_path / "c", [pairs[0][0]["source"]] * 7), language="en", shards=2
    )
    clauses_of_c = [
        {"verb": " ".join(pairs[0][1][:2]), "slots": {"SBJ": None, "OBJ": pairs[0][1][2]}}
    ]
    assert "verblattice carry" in cluster.daemon().last_words()

    commits, commit = [], Transactor.commit

    def interrupted(*arguments):
        commit(*arguments)
        commits.append(arguments)
        if len(commits) == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, Store(store) as opened, pytest.raises(KeyboardInterrupt):
        patch.setattr(building, "BATCH_BYTES", 3000)
        patch.setattr(Transactor, "commit", interrupted)
        carrying.carry(opened, Broker(cluster.broker.address, cluster.prefix), lambda *_: None)
    Corpus(store).ingest(write(tmp_path / "a", clauses))
    cli("carry", "--store", store, *cluster.options)
    assert "Carried 0 records" in cli("carry", "--store", store, *cluster.options).stderr
    assert cli("send", *files, *cluster.options).stderr.count("nothing new") == 2
    cluster.daemon(store="new")
    cluster.await_lists(oracle_lists(clauses + clauses_of_c))
    with Store(tmp_path / "new") as new:
        assert eventually(lambda: Counted(new).moment.sentences == 307)
    eventually(lambda: as_vpc_lists(cluster.view("vpc.entries")) == recount([f for _, f in pairs]))
