"""Files count once."""

import bz2
import gzip
import lzma
import warnings

import pytest
import zstandard

from tests.support.data import as_lines, oracle_lists, random_clauses, write
from tests.support.programs import cli, stored_lists
from verblattice import Corpus, VerblatticeError
from verblattice.consumers import files
from verblattice.formats import text
from verblattice.pipeline import ingest

CLAUSES = random_clauses(7, 600)


def taken(store, *paths, **options):
    return Corpus(store).ingest(*paths, **options).taken["clauses"]


@pytest.fixture(params=[text.PIECE, 1000], ids=["one block", "many blocks"], autouse=True)
def block_size(request, monkeypatch):
    monkeypatch.setattr(text, "PIECE", request.param)
    monkeypatch.setattr(files, "TASK_SIZE", 12 * request.param)
    monkeypatch.setattr(ingest, "COMMIT_SIZE", 20 * request.param)


@pytest.mark.parametrize(
    "copy",
    [
        bytes,
        gzip.compress,
        bz2.compress,
        lzma.compress,
        zstandard.compress,
        lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"),
        bytes.rstrip,
        lambda content: content + b"\n\n",
    ],
)
def test_a_copy_adds_nothing(store, tmp_path, copy):
    original = write(tmp_path / "a.jsonl", CLAUSES)
    (tmp_path / "b").write_bytes(copy(original.read_bytes()))
    assert taken(store, tmp_path / "b") == 600
    assert taken(store, original, original, tmp_path / "b") == 0
    assert stored_lists(store) == oracle_lists(CLAUSES)


@pytest.mark.parametrize("first", [1, 30, 400])
@pytest.mark.parametrize("later_name", ["a.jsonl", "b.jsonl"])
def test_a_grown_file_adds_its_new_part(store, tmp_path, first, later_name):
    (tmp_path / "a.jsonl").write_text(as_lines(CLAUSES[:first]).rstrip())
    assert taken(store, tmp_path / "a.jsonl") == first
    assert taken(store, write(tmp_path / later_name, CLAUSES)) == 600 - first
    assert taken(store, write(tmp_path / "old-copy.jsonl", CLAUSES[:first])) == 0
    assert stored_lists(store) == oracle_lists(CLAUSES)


@pytest.mark.parametrize(("name", "line"), [("a", 0), ("a", 300), ("a", 599), ("b", 300)])
def test_a_changed_file_is_refused(store, tmp_path, name, line):
    taken(store, write(tmp_path / "a", CLAUSES))
    changed = [*CLAUSES[:line], {"verb": "new", "slots": {}}, *CLAUSES[line + 1 :], *CLAUSES]
    with pytest.raises(VerblatticeError, match="changed"):
        taken(store, write(tmp_path / name, changed))
    assert stored_lists(store) == oracle_lists(CLAUSES)


def test_files_that_only_start_alike_both_count(store, tmp_path):
    other = CLAUSES[:2] + random_clauses(8, 300)
    assert taken(store, write(tmp_path / "a", CLAUSES), write(tmp_path / "b", other)) == 902


def test_an_interrupted_ingest_resumes(store, tmp_path):
    whole = gzip.compress(as_lines(CLAUSES).encode())
    (tmp_path / "a.gz").write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(VerblatticeError, match="ends early"):
        taken(store, tmp_path / "a.gz")
    (tmp_path / "a.gz").write_bytes(whole)
    taken(store, tmp_path / "a.gz")
    assert stored_lists(store) == oracle_lists(CLAUSES)


def test_a_half_written_last_record_is_read_once_it_is_whole(store, tmp_path):
    (tmp_path / "a").write_text(as_lines(CLAUSES[:100])[:-9])
    with pytest.warns(UserWarning, match="a:100"):
        assert taken(store, tmp_path / "a") == 99
    assert taken(store, write(tmp_path / "a", CLAUSES)) == 501


def test_line_numbers_go_on_in_a_grown_file(store, tmp_path):
    taken(store, write(tmp_path / "a", CLAUSES[:200]))
    with pytest.warns(UserWarning, match="a:401"):
        taken(store, write(tmp_path / "a", [*CLAUSES[:400], {"verb": 1}, *CLAUSES[400:]]))


def test_an_overlong_record_costs_only_itself(store, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "PIECE", 1000)
    monkeypatch.setattr(text, "MAX_MESSAGE_BYTES", 5000)
    records = [*CLAUSES[:50], {"verb": "x" * 30_000}, *CLAUSES[50:], {"verb": 1}]
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert taken(store, write(tmp_path / "a", records)) == 600
    assert [str(warning.message).split(":")[1] for warning in caught] == ["51", "602"]
    assert taken(store, tmp_path / "a") == 0


def test_one_verb_files(store, tmp_path):
    rows = [{"fq": 2, "ACC": f"word{n}"} for n in range(30)]
    rare = [{"fq": 1, "ACC": "NULL"}]
    contents = {"húz.test.json": rows, "copy.json": rows, "ad.json": rare, "kap.json": rare}
    taken(store, *(write(tmp_path / name, content) for name, content in contents.items()))
    taken(store, tmp_path / "copy.json", verb="vet")
    assert Corpus(store).verbs() == {"ad": 1, "húz": 60, "kap": 1, "vet": 60}
    assert str(Corpus(store).pvccs("húz")[0]) == "húz + NOM + ACC"


def test_standard_input_always_counts(store):
    for _ in range(2):
        cli("ingest", "-", "--store", store, input=as_lines(CLAUSES))
    assert stored_lists(store) == oracle_lists(CLAUSES * 2)
