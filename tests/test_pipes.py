"""Standard input, which may go quiet, and may be interrupted."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.data import as_lines, oracle_lists, random_clauses
from tests.support.programs import COMMAND, cli, eventually, stored_lists
from tests.support.texts import as_text, clauses_of, random_sentences
from verblattice import Corpus
from verblattice.records.document import today

CLAUSES = random_clauses(7, 600)


@contextmanager
def piped(*arguments):
    command = [*COMMAND, *map(str, arguments)]
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    # A shell that runs the tests in the background has them ignore SIGINT.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, bufsize=0, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def has_lists(store, clauses):
    return (store / "data.mdb").exists() and stored_lists(store) == oracle_lists(clauses)


def test_clause_records_always_count_and_a_day_can_be_taken_out(store):
    for _ in range(2):
        cli("ingest", "-", "--store", store, input=as_lines(CLAUSES))
    assert stored_lists(store) == oracle_lists(CLAUSES * 2)
    cli("ingest", "-", "--store", store, "--meta", "genre=news", input=as_lines(CLAUSES[:9]))
    assert [document.meta for document in Corpus(store).documents()] == [{}, {"genre": "news"}]
    assert len(Corpus(store).remove(document=f"stdin/{today()}")) == 2
    assert stored_lists(store) == {}


def test_it_commits_and_ranks_when_it_goes_quiet(store):
    sentences = random_sentences(2, 100)
    text = as_text(sentences).encode()
    cut = len(as_text(sentences[:60])) + 30
    cli("ingest", "-", "--store", store, input="")
    with piped("ingest", "-", "--store", store, "--language", "en") as process:
        process.stdin.write(text[:cut])
        eventually(lambda: has_lists(store, clauses_of(sentences[:60])))
        process.stdin.write(text[cut:])
        eventually(lambda: has_lists(store, clauses_of(sentences)))
        process.stdin.close()
        assert process.wait(30) == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_all_that_had_come(store, number):
    line = as_lines([{"verb": "take", "slots": {"OBJ": "part"}}]).encode()
    with piped("ingest", "-", "--store", store) as process:
        with open(process.stdin.fileno(), "wb", closefd=False) as pipe:
            pipe.write(line * 300_000 + line[:20])
        os.killpg(process.pid, number)
        assert process.wait(60) == 128 + number
        assert b"Took 300,000 clauses" in process.stderr.read()
    assert Corpus(store).verbs() == {"take": 300_000}


def test_send_passes_a_trickle_on(cluster):
    cluster.daemon().ready()
    with piped("send", "-", *cluster.options) as process:
        for end in (100, 200):
            process.stdin.write(as_lines(CLAUSES[end - 100 : end]).encode())
            cluster.await_lists(oracle_lists(CLAUSES[:end]))
