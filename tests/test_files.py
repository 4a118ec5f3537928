"""Files count once."""

import bz2
import gzip
import lzma
import random
import re
import warnings
from functools import partial

import pytest
import zstandard

from tests.support.data import as_lines, oracle_lists, random_clauses, write
from tests.support.programs import cli, stored_lists
from verblattice import Corpus, VerblatticeError
from verblattice.consumers import converting
from verblattice.formats import text
from verblattice.pipeline import ingest

CLAUSES = random_clauses(7, 600)


def taken(store, *paths, **options):
    return Corpus(store).ingest(*paths, **options).taken["clauses"]


@pytest.fixture(params=[text.PIECE, 1000], ids=["one block", "many blocks"], autouse=True)
def block_size(request, monkeypatch):
    monkeypatch.setattr(text, "PIECE", request.param)
    monkeypatch.setattr(converting, "TASK_SIZE", 12 * request.param)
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


def changed(clauses, *lines):
    return [{"verb": "new", "slots": {}} if n in lines else c for n, c in enumerate(clauses)]


OTHER, NEW = random_clauses(8, 400), random_clauses(9, 300)


@pytest.mark.parametrize(
    ("content", "new"),
    [
        (CLAUSES + OTHER, []),
        (OTHER + NEW + CLAUSES, NEW),
        (CLAUSES[:10], []),
        (CLAUSES[-40:], []),
        (CLAUSES[333:] + NEW, NEW),
        (NEW[:100] + CLAUSES[101:257] + NEW[100:], NEW),
        (changed(CLAUSES, 0, 2, 300, 305, 598), changed(CLAUSES, 0)[:1] * 5),
        (CLAUSES[:100] + CLAUSES[102:], []),
        ([dict(reversed(c.items())) | {"id": n} for n, c in enumerate(CLAUSES)], []),
    ],
    ids="cat sandwich head tail overlap middle mended dropped respelt".split(),
)
def test_a_long_run_of_stored_records_counts_once(store, tmp_path, content, new):
    originals = write(tmp_path / "a", CLAUSES), write(tmp_path / "b", OTHER)
    taken(store, *originals)
    if content[0]["verb"] == "new":  # One record between two mended ones is too few to tell by.
        new = [*new, CLAUSES[1]]
    summary = Corpus(store).ingest(write(tmp_path / "c", content))
    assert summary.taken["clauses"] == len(new)
    assert "--anyway" in summary.remarks[0]
    assert stored_lists(store) == oracle_lists(CLAUSES + OTHER + new)
    Corpus(store).remove(*originals)
    assert stored_lists(store) == oracle_lists(content)


def test_anyway_counts_a_repeated_run_once_more(store, tmp_path):
    taken(store, write(tmp_path / "a", CLAUSES), write(tmp_path / "b", CLAUSES))
    for _ in range(2):
        taken(store, tmp_path / "b", anyway=True)
        assert stored_lists(store) == oracle_lists(CLAUSES * 2)


def test_equal_records_are_real_repeats(store, tmp_path):
    many = [CLAUSES[0]] * 200
    first, second = OTHER[:100] * 2 + many, NEW[:5] + many + NEW[5:]
    assert taken(store, write(tmp_path / "a", first), write(tmp_path / "b", second)) == 900
    assert stored_lists(store) == oracle_lists(first + second)


@pytest.mark.parametrize("lines", [(0,), (300,), (599,), range(0, 600, 9)])
def test_a_changed_file_replaces_itself(store, tmp_path, lines):
    taken(store, write(tmp_path / "a", CLAUSES))
    (remark,) = Corpus(store).ingest(write(tmp_path / "a", changed(CLAUSES, *lines))).remarks
    assert "a correction" in remark
    assert stored_lists(store) == oracle_lists(changed(CLAUSES, *lines))


def test_a_refused_line_is_mended_in_place_or_under_a_new_name(store, tmp_path):
    with pytest.warns(UserWarning, match="a:301"):
        taken(store, write(tmp_path / "a", [*CLAUSES[:300], {"verb": 1}, *CLAUSES[301:]]))
    assert taken(store, write(tmp_path / "b", CLAUSES)) == 1
    assert stored_lists(store) == oracle_lists(CLAUSES)
    taken(store, write(tmp_path / "a", CLAUSES))
    assert stored_lists(store) == oracle_lists(CLAUSES)


@pytest.mark.parametrize("kinds", [12, 10**6], ids=["few kinds of clause", "many"])
def test_a_rotated_log_is_new(store, tmp_path, kinds):
    days = [
        random.Random(day).choices(random_clauses(day // 9, 5000)[:kinds], k=500)
        for day in range(3)
    ]
    for day in days:
        assert taken(store, write(tmp_path / "log", day)) == 500
    assert stored_lists(store) == oracle_lists([clause for day in days for clause in day])


def test_files_that_only_start_alike_both_count(store, tmp_path):
    other = CLAUSES[:2] + random_clauses(8, 300)
    assert taken(store, write(tmp_path / "a", CLAUSES), write(tmp_path / "b", other)) == 902


def zstd_in_blocks(content):
    """As a large file is. Nothing can be had of a block that is cut."""
    compressor, starts = zstandard.ZstdCompressor().compressobj(), range(0, len(content), 5000)
    flush = partial(compressor.flush, zstandard.COMPRESSOBJ_FLUSH_BLOCK)
    return (
        b"".join(compressor.compress(content[at : at + 5000]) + flush() for at in starts)
        + compressor.flush()
    )


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, zstd_in_blocks])
def test_a_cut_file_says_how_much_was_counted_and_resumes(store, tmp_path, compress):
    whole = compress(as_lines(CLAUSES).encode())
    (tmp_path / "a").write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(VerblatticeError, match="ends early") as caught:
        taken(store, tmp_path / "a")
    counted = int(re.search(r"The (\d+) records before that are counted", str(caught.value))[1])
    assert stored_lists(store) == oracle_lists(CLAUSES[:counted]) != {}
    assert Corpus(store).status().refused_files == 1
    (tmp_path / "a").write_bytes(whole)
    assert taken(store, tmp_path / "a") == 600 - counted
    assert stored_lists(store) == oracle_lists(CLAUSES)
    assert Corpus(store).status().refused_files == 0


@pytest.mark.parametrize("compress", [bz2.compress, zstandard.compress])
def test_a_file_that_is_cut_in_its_first_block_is_not_taken_for_empty(store, tmp_path, compress):
    (tmp_path / "a").write_bytes(compress(as_lines(CLAUSES).encode())[:-50])
    assert (
        "ends early. Nothing of it is counted"
        in cli("ingest", tmp_path / "a", "--store", store, status=1).stderr
    )


def test_a_files_ending_does_not_decide_its_format(store, tmp_path):
    assert taken(store, write(tmp_path / "plain.gz", CLAUSES)) == 600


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
