"""ingest and pvcc, and what they say when something is wrong."""

import json
import subprocess
import sys

import pytest

from tests.support.data import (
    REPOSITORY,
    as_lines,
    as_lists,
    oracle_lists,
    random_clauses,
    shared,
    write,
)
from tests.support.programs import cli, free_port, records
from tests.support.trees import conllu
from verblattice import Corpus, VerblatticeError
from verblattice.records.thresholds import Thresholds
from verblattice.store.store import Store

SAMPLE = REPOSITORY / "demo" / "clauses.jsonl"
GOOD = random_clauses(1, 200)
BAD = {
    '{"verb": "take", "slots": {"OBJ": ': "truncated",
    '{"verb": "take"}': "slots",
    '{"verb": "", "slots": {}}': "length >= 1",
    '{"verb": "take", "slots": {"OBJ": 3}}': "got `int`",
    '{"verb": "take", "slots": {}, "count": 0}': "count",
    '{"verb": "take", "slots": {}, "count": 1000000001}': "count",
    '{"verb": "take", "slots": {"OBJ": "\\ud800"}}': "",
    '{"verb": "take", "slots": {"é": null, "e\\u0301": null}}': "same name",
    '{"verb": "take", "slots": {}, "x": ' + "[" * 100_000 + "]" * 100_000 + "}": "nested",
    json.dumps({"verb": "take", "slots": {"OBJ": "x" * 201}}): "200",
    json.dumps({"verb": "take", "slots": {f"s{n}": "w" for n in range(11)}}): "3^10",
    json.dumps({"verb": "take", "slots": {f"s{n}": None for n in range(16)}}): "3^10",
}


@pytest.mark.parametrize(("name", "lines"), [("hagy.train", 171), ("huz.test", 1175)])
def test_the_authors_lists(store, name, lines):
    cli("ingest", shared(f"sass2019/{name}.json"), "--store", store)
    found = [
        ([part for element in sorted(r["slots"].items()) for part in element], r["frequency"])
        for r in records("pvcc", "--all", "--store", store)
    ]
    rows = [
        row.split("\t") for row in shared(f"sass2019/{name}.expected.tsv").read_text().splitlines()
    ]
    assert len(found) == lines
    assert sorted(found, key=repr) == sorted(
        ((json.loads(r[0]), int(r[1])) for r in rows), key=repr
    )


def test_tables(store):
    cli("ingest", SAMPLE, "--store", store)
    table = cli("pvcc", "take", "--store", store).stdout.splitlines()
    assert "take + SBJ + OBJ:part + in 7" in [" ".join(line.split()) for line in table]
    sheet = cli("pvcc", "take", "--store", store, "--output", "tsv").stdout.splitlines()
    assert sheet[:2] == ["verb\tconstruction\tfrequency", "take\ttake + SBJ + OBJ\t30"]
    assert "Near matches: take" in cli("pvcc", "tkae", "--store", store).stderr


def test_bad_records_are_named_and_the_rest_is_kept(store, tmp_path):
    content = ("\n".join(BAD) + "\n" + as_lines(GOOD)).encode() + b'{"verb":"\xff","slots":{}}\n'
    (tmp_path / "in").write_bytes(content)
    lines = cli("ingest", tmp_path / "in", "--store", store, status=3).stderr.splitlines()
    for number, cause in enumerate(BAD.values(), 1):
        assert f"in:{number}: refused" in lines[number - 1]
        assert cause in lines[number - 1]
    assert "not valid text" in lines[len(BAD)]
    assert as_lists(records("pvcc", "--all", "--store", store)) == oracle_lists(GOOD)


def test_accents_count_as_one_however_they_are_written(store, tmp_path):
    spellings = ["h\u00faz", "hu\u0301z", "hu\\u0301z"]
    lines = [f'{{"verb": "{word}", "slots": {{"{word}": "{word}"}}}}\n' for word in spellings]
    for number, line in enumerate(lines):
        (tmp_path / str(number)).write_text(line)
        Corpus(store).ingest(tmp_path / str(number))
    assert Corpus(store).verbs() == {"húz": 3}


def test_new_thresholds_rank_the_store_anew(store, tmp_path):
    cli("ingest", write(tmp_path / "in", GOOD), "--store", store)
    cli("ingest", "--store", store, "--stay", 1.2, "--min-frequency", 5)
    cli("ingest", write(tmp_path / "more", GOOD[::-1]), "--store", store)
    expected = oracle_lists(GOOD * 2, Thresholds(stay=1.2, min_frequency=5))
    assert as_lists(records("pvcc", "--all", "--store", store)) == expected


def test_corpus_text_cannot_drive_the_terminal(store, tmp_path):
    clauses = [{"verb": "v", "slots": {"a": "\x1b[2J\t\n.", "b": str(n)}} for n in range(5)]
    Corpus(store).ingest(write(tmp_path / "in", clauses))
    assert cli("pvcc", "--store", store).stdout == "v + a:\\x1b[2J\\t\\n. + b   5\n"


def test_each_failure_is_one_line(store, tmp_path):
    def failure(*arguments):
        (line,) = cli(*arguments, status=1).stderr.splitlines()
        return line

    assert "no such file" in failure("ingest", tmp_path / "missing", "--store", store)
    assert "no store" in failure("pvcc", "--store", store)
    assert "cannot reach Kafka" in failure("send", SAMPLE, "--kafka", f"127.0.0.1:{free_port()}")
    (tmp_path / "prose").write_text("<html>\n")
    assert "no known format" in failure("ingest", tmp_path / "prose", "--store", store)
    cli("ingest", SAMPLE, "--store", store)
    assert "--shards 8, not 3" in failure("ingest", SAMPLE, "--store", store, "--shards", 3)
    assert "--stay" in failure("ingest", SAMPLE, "--store", store, "--stay", 3)
    with Store(store, write=True):
        assert "locked" in failure("ingest", SAMPLE, "--store", store)


def test_an_empty_list_says_why(store, tmp_path):
    def said(*command):
        done = cli(*command, "--store", store)
        assert not done.stdout
        return done.stderr

    text, idioms = tmp_path / "text", tmp_path / "idioms"
    text.write_text(conllu("we/PRON/2/nsubj left=leave/VERB/0/root"))
    idioms.write_text("kick the bucket")
    Corpus(store).ingest(text, language="en")
    assert "that takes 3 uses of a construction" in said("pvcc")
    assert "VPCs come from aligned text" in said("vpc")
    assert "Read 1 sentence, giving no candidates." in said("candidates", text, "--idioms", idioms)
    Corpus(store).remove(text)
    assert "The store has no clauses." in said("pvcc")


def test_python_refuses_what_the_commands_do(store, tmp_path):
    (corpus := Corpus(store)).ingest(SAMPLE)
    with pytest.raises(VerblatticeError, match="one of default, paper, and not 'papr'"):
        corpus.vpcs(method="papr")
    with pytest.raises(VerblatticeError, match="and not None"):
        corpus.validate(SAMPLE, method=None)
    for name, value in (("format", "entry"), ("output", "xml"), ("kind", "pvc")):
        with pytest.raises(VerblatticeError, match=f"{name} is one of .*, and not '{value}'"):
            corpus.export(tmp_path / "all.tsv", **{name: value})
    assert not (tmp_path / "all.tsv").exists()
    for ask in (corpus.pvccs, corpus.lines, corpus.find, corpus.compare, corpus.trends):
        with pytest.raises(VerblatticeError, match="cannot be negative"):
            ask("take", limit=-1)


def test_reading_does_not_load_the_compiler(store):
    Corpus(store).ingest(SAMPLE)
    command = [sys.executable, "-X", "importtime", "-m", "verblattice", "pvcc", "--store", store]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "lmdb" in imports
    assert "numba" not in imports


def test_the_demo(tmp_path):
    command = [sys.executable, REPOSITORY / "demo" / "run.py"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "take + SBJ + OBJ:part + in" in shown.stdout
