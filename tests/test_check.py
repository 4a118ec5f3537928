"""`check` finds damage in every table, and none in a sound store."""

import lzma
import shutil

import msgspec
import numpy as np
import pytest

from tests.support import format1
from tests.support.data import random_clauses, write
from tests.support.pairs import random_pairs
from tests.support.programs import cli, eventually
from tests.support.texts import as_document, random_sentences, save
from tests.test_store_formats import STORES
from verblattice import Corpus
from verblattice.pipeline import checking
from verblattice.pipeline.check import CHECKS, faults
from verblattice.pipeline.check_books import NOTE_TYPES
from verblattice.pipeline.replaying import Reach, Replay
from verblattice.records.building import withdrawal_batches
from verblattice.records.document import Withdrawal
from verblattice.records.file_progress import Book
from verblattice.store import pending_candidates, shard_leases
from verblattice.store.appending import append
from verblattice.store.pending_candidates import Pending
from verblattice.store.shards import get_totals, put_totals
from verblattice.store.store import Store
from verblattice.store.tables import Cursors, delete_under
from verblattice.store.verb_state import decode_state, encode_state

SENTENCES = random_sentences(81, 500)


def found(store):
    with Store(store) as opened:
        return list(faults(opened, lambda *_: None))


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A store with rows in every table."""
    folder = tmp_path_factory.mktemp("sound")
    corpus = Corpus(folder / "store")
    corpus.ingest(
        save(folder / "a.conllu", as_document("a", SENTENCES[:300])),
        save(folder / "b.conllu", as_document("b", SENTENCES[200:400])),
        save(folder / "c.conllu", as_document("c", SENTENCES[350:])),
        write(folder / "clauses", random_clauses(82, 2_000)),
        write(folder / "pairs", [pair for pair, _ in random_pairs(83, 100)]),
        language="en",
        shards=2,
    )
    cli("remove", folder / "a.conllu", "--store", corpus.path)
    with Store(corpus.path, write=True) as opened, opened.writing() as cursors:
        pending_candidates.add(cursors, Pending(7, 100, []))
    return corpus.path


@pytest.fixture
def copy(sound, store):
    return shutil.copytree(sound, store)


def damaged(store, damage):
    with Store(store, write=True) as opened, opened.writing() as cursors:
        damage(cursors)
    return found(store)


def last(cursor):
    assert cursor.last()
    return bytes(cursor.key()), bytes(cursor.value())


def test_every_table_and_every_book_has_a_check():
    assert {table for tables in CHECKS.values() for table in tables} == set(Cursors._fields)
    assert set(NOTE_TYPES) == set(Book)


def test_a_sound_store_has_no_faults(sound, monkeypatch):
    assert found(sound) == []
    monkeypatch.setattr(checking, "PAGE_BYTES", 1)
    assert found(sound) == []


@pytest.mark.parametrize("table", Cursors._fields)
def test_a_garbled_row_is_found_in_its_table(copy, table):
    def garble(cursors):
        cursor = getattr(cursors, table)
        key, value = (b"news", b"1") if table == "meta" else last(cursor)
        if table == "sentences":  # Its rows are all key.
            key = bytes(len(key))
        cursor.put(key, b"\xc1" * (len(value) or 8))

    assert any(table in fault.partition(": ")[0] for fault in damaged(copy, garble))


# Nothing else in a store says which of these it should have.
@pytest.mark.parametrize(
    "table", sorted(set(Cursors._fields) - {"meta", "notes", "candidates", "forms"})
)
@pytest.mark.parametrize("rows", ["first", "last", "all"])
def test_lost_rows_are_found(copy, table, rows):
    def lose(cursors):
        cursor = getattr(cursors, table)
        assert cursor.first()
        if rows == "all":
            while cursor.first():
                cursor.delete()
        elif table == "postings":  # Those of withdrawn sentences are missed by no one.
            delete_under(cursor, b"take" if rows == "first" else b"ice")
        else:
            getattr(cursor, rows)()
            cursor.delete()

    assert damaged(copy, lose)


@pytest.mark.parametrize("table", sorted(set(Cursors._fields) - {"meta"}))
@pytest.mark.parametrize("place", ["beside", "beyond"])
def test_a_stray_row_is_found(copy, table, place):
    def add(cursors):
        cursor = getattr(cursors, table)
        key, value = last(cursor)
        if table == "notes":
            cursor.set_range(bytes([Book.FILES]))
            key, value = bytes(cursor.key()), bytes(cursor.value())
        beside = key[:2] + b"z" + key[3:] if len(key) > 2 else b"\x09"
        if table == "forms":
            beside = key + b"z"
        cursor.put(beside if place == "beside" else b"\x7f" + key[1:], value)

    assert damaged(copy, add)


@pytest.mark.parametrize(
    ("shard", "total"),
    [(0, name) for name in ("chunks", "examples", "clauses", "pieces", "withdrawn_pieces")]
    + [(2, name) for name in ("examples", "pieces", "toggles")],
)
@pytest.mark.parametrize("change", [-1, 1])
def test_a_wrong_total_of_a_shard(copy, shard, total, change):
    def miscount(cursors):
        totals = get_totals(cursors, shard)
        setattr(totals, total, getattr(totals, total) + change)
        put_totals(cursors, shard, totals)

    assert damaged(copy, miscount)


@pytest.mark.parametrize(
    "total", ["records", "occurrences", "last_chunk", "listed", "list_parts", "list_rows"]
)
def test_a_wrong_total_of_a_verb(copy, total):
    def miscount(cursors):
        key, value = last(cursors.verbs)
        setattr(state := decode_state(value), total, getattr(state, total) + 1)
        cursors.verbs.put(key, encode_state(state))

    assert damaged(copy, miscount)


@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        (0, (0).to_bytes(8), "does not fit the chain"),
        (21 + 8, (99).to_bytes(4, "little"), "disagree on piece 99"),
        (21 + 12, (10**6).to_bytes(4, "little"), "an example that its shard lacks"),
    ],
    ids=["loop", "piece", "example"],
)
def test_a_wrong_field_in_a_chunk(copy, place, value, fault):
    def change(cursors):
        cursors.log.first()
        key, chunk = bytes(cursors.log.key()), bytes(cursors.log.value())
        cursors.log.put(key, chunk[:place] + value + chunk[place + len(value) :])

    assert fault in "\n".join(damaged(copy, change))


def test_a_toggle_of_the_wrong_sentence(copy):
    def change(cursors):
        key, value = last(cursors.toggles)
        cursors.toggles.put(key, value[:-8] + np.int64(600).tobytes())

    assert damaged(copy, change) == [
        "toggles: sentences that count and should not, or the reverse: 2"
    ]


def test_a_document_with_a_wrong_count(copy):
    def change(cursors):
        key, value = last(cursors.documents)
        listing = msgspec.msgpack.decode(value)
        listing[3] += 1
        cursors.documents.put(key, msgspec.msgpack.encode(listing))

    (fault,) = damaged(copy, change)
    assert fault.endswith("is listed unlike its pieces")


def test_damaged_settings_are_named(copy):
    with Store(copy, write=True) as opened, opened.writing() as cursors:
        cursors.meta.put(b"about", b"\xc1")
    assert "settings of the store" in cli("check", "--store", copy, status=1).stderr


def test_a_purged_store(copy):
    cli("purge", "--store", copy)
    assert found(copy) == []


def test_migrated_stores(store, tmp_path):
    store.mkdir()
    (store / "data.mdb").write_bytes(lzma.decompress((STORES / "1.mdb.xz").read_bytes()))
    for old in (store, format1.unpack_store("files", tmp_path / "files")):
        assert found(old) == []
        cli("purge", "--store", old)
        assert found(old) == []
        cli("remove", "--document", "format-1", "--store", old)
        assert found(old) == []


@pytest.mark.parametrize("held", [{0}, {1, 2}, {2}, set()], ids=str)
def test_a_store_that_follows_some_shards_of_a_ledger(sound, store, held):
    with Store(sound) as whole, Store(store, write=True) as part:
        part.amend(profile=(profile := whole.about.profile), ledger="a topic")
        for shard in held:
            replay = Replay(whole, shard, profile)
            batches = [batch for step in replay.steps(Reach()) for batch in step.batches]
            if shard == 2:  # It has heard of a removal that the others have yet to hear of.
                batches += withdrawal_batches(
                    profile, [Withdrawal(batches[0].pieces[0].key[:12], 2**62)]
                )
            with part.writing() as cursors:
                append(cursors, 2, enumerate(b for b in batches if b.shard == shard))
        shard_leases.renew(part, held, 10)
    assert found(store) == []


def test_a_store_that_changes_at_every_step_of_the_check(copy, tmp_path, daemons, monkeypatch):
    (folder := tmp_path / "watched").mkdir()
    daemon = daemons.start("--watch", folder, "--store", copy, "--interval", 0.01).ready()
    reading, steps = Store.reading, []

    def after_a_change(self):
        if len(steps) % 5 == 0:
            before = daemon.metric("commit_seconds_count")
            name = f"{len(steps) % 3}.conllu"
            save(tmp_path / name, random_sentences(len(steps), 40)).rename(folder / name)
            eventually(lambda: daemon.metric("commit_seconds_count") > before)
        steps.append(None)
        return reading(self)

    monkeypatch.setattr(Store, "reading", after_a_change)
    assert found(copy) == []
    assert len(steps) > 50
