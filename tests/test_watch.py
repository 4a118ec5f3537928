"""The daemon on a folder."""

import gzip
import json
import os

import pytest

from tests.support.data import as_lines, oracle_lists, random_clauses, write
from tests.support.programs import cli, eventually, get, stored_lists
from verblattice.records.thresholds import Thresholds

CLAUSES = random_clauses(5, 500)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def test_files_arrive_grow_and_wait(daemons, store, inbox):
    def start():
        return daemons.start("--store", store, "--watch", inbox, "--interval", 0.1).ready()

    daemon, content = start(), as_lines(CLAUSES[:300]).encode()
    cut = len(as_lines(CLAUSES[:100]).encode()) + 12
    packed = gzip.compress(as_lines(CLAUSES[300:]).encode())
    (inbox / "a.jsonl").write_bytes(content[:cut])
    (inbox / "b.gz").write_bytes(packed[:50])
    (inbox / "notes.txt").write_text("not a corpus\n")
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES[:100]))
    assert daemon.metric("records_taken_total") == 100
    assert daemon.metric("records_refused_total", reason="malformed") == 0
    daemon.kill()

    daemon = start()
    with (inbox / "a.jsonl").open("ab") as file:
        file.write(content[cut:] + b"junk\n")
    (inbox / "b.gz").write_bytes(packed)
    write(inbox / "copy.jsonl", CLAUSES[300:])
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES))
    eventually(lambda: daemon.metric("dirty_verbs") == 0)
    assert daemon.metric("records_refused_total", reason="malformed") == 1
    assert daemon.metric("vertices") > 0
    assert get(f"{daemon.url}/healthz")[0] == 200
    assert "locked" in cli("ingest", inbox / "a.jsonl", "--store", store, status=1).stderr
    daemon.stop()

    totals = {update["verb"]: update["total"] for update in daemon.updates}
    assert sum(totals.values()) == len(oracle_lists(CLAUSES))
    events = [json.loads(line) for line in daemon.log.splitlines()]
    assert [event["line"] for event in events if event["event"] == "record refused"] == [301]
    assert any("notes.txt" in event.get("cause", "") for event in events)


def test_a_log_is_rotated_and_a_file_is_corrected(daemons, store, inbox):
    daemon = daemons.start("--store", store, "--watch", inbox, "--interval", 0.1).ready()
    write(inbox / "log", CLAUSES[:200])
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES[:200]))
    with (inbox / "log").open("a") as file:
        file.write(as_lines(CLAUSES[200:210]))
    (inbox / "log").rename(inbox / "log.1")
    write(inbox / "log", CLAUSES[210:400])
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES[:400]))

    # Half-way through being written again, it is neither a correction nor new.
    write(inbox / "log", CLAUSES[211:250])
    write(inbox / "other", CLAUSES[400:450])
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES[:450]))
    write(inbox / "log", CLAUSES[211:400])
    (inbox / "other").unlink()
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES[:210] + CLAUSES[211:450]))
    daemon.stop()
    assert "a correction" in daemon.log

    cli("remove", "--document", f"{inbox}/log@2", "--store", store)
    write(inbox / "zzz", CLAUSES[450:])
    daemons.start("--store", store, "--watch", inbox, "--interval", 0.1)
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES[:210] + CLAUSES[400:]))


def test_a_refused_file_shows_until_it_is_mended_or_gone(daemons, store, inbox):
    whole = gzip.compress(as_lines(CLAUSES).encode())
    (inbox / "cut.gz").write_bytes(whole[: len(whole) // 2])
    os.utime(inbox / "cut.gz", (0, 0))
    (inbox / "notes.txt").write_text("not a corpus\n")
    daemon = daemons.start("--store", store, "--watch", inbox, "--interval", 0.1).ready()
    eventually(lambda: daemon.metric("refused_files") == 2)
    assert daemon.metric("records_refused_total", reason="file") == 2
    assert "records before that are counted" in cli("status", "--store", store).stdout
    (inbox / "cut.gz").write_bytes(whole)
    (inbox / "notes.txt").unlink()
    eventually(
        lambda: stored_lists(store) == oracle_lists(CLAUSES) and not daemon.metric("refused_files")
    )
    assert json.loads(get(f"{daemon.url}/api/status")[1])["refusals"] == []


def test_options_come_from_a_file_the_environment_and_the_command_line(daemons, tmp_path, inbox):
    config = tmp_path / "config.toml"
    config.write_text(f'store = "{tmp_path}/a"\nwatch = "{inbox}"\nmin-frequency = 9\nstay = 1.1\n')
    environment = os.environ | {"VERBLATTICE_STORE": f"{tmp_path}/b", "VERBLATTICE_STAY": "1.2"}
    write(inbox / "in", CLAUSES)
    daemons.start("--config", config, "--stay", 1.7, env=environment).ready()
    expected = oracle_lists(CLAUSES, Thresholds(min_frequency=9))
    eventually(lambda: stored_lists(tmp_path / "b") == expected)

    config.write_text("intervall = 3\n")
    assert "interval" in cli("run", "--config", config, status=1).stderr
