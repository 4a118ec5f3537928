"""Who can open a store, under which limits, and what is said of one that cannot be opened."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import format1
from tests.support.data import oracle_lists, random_clauses, write
from tests.support.programs import COMMAND, cli, eventually, get, stored_lists
from verblattice import Corpus, VerblatticeError
from verblattice.store import data_file, environment
from verblattice.store.location import store_path
from verblattice.store.store import Store

CLAUSES = random_clauses(61, 600)
LIMITED = ["bash", "-c", 'ulimit -v 16000000 && exec "$@"', "-"]
CONTAINER = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child"]
# Root can write anywhere, so it becomes another user, who may still read the interpreter.
STRANGER = (
    "setpriv --reuid=65534 --regid=65534 --clear-groups --securebits=+no_setuid_fixup "
    "--inh-caps=+dac_read_search --ambient-caps=+dac_read_search"
).split() * (os.geteuid() == 0)

READER = """
import sys
from verblattice.store.store import Store

def values(cursors):
    cursors.notes.first()
    return sorted({byte for _, value in cursors.notes for byte in bytes(value[::997])})

with Store(sys.argv[1]) as store:
    while sys.stdin.readline():
        with store.reading() as cursors:
            print(values(cursors), flush=True)
            sys.stdin.readline()
            with store.reading() as inner:
                assert len(values(inner)) == 1
            print(values(cursors), flush=True)
"""


def usable(prefix):
    if prefix and (not shutil.which(prefix[0]) or subprocess.run([*prefix, "true"]).returncode):
        pytest.skip(f"{prefix[0]} does not work here")
    return prefix


def run(prefix, *arguments, status=0):
    command = [*usable(prefix), *COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
    return done


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.iterdir())}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@contextmanager
def reader(prefix, store, prelude=""):
    """Each call of what it gives starts a transaction, or ends it, and says what that holds."""
    command = [*usable(prefix), sys.executable, "-c", prelude + READER, store]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:

        def step():
            print(file=it.stdin, flush=True)
            return it.stdout.readline().strip()

        try:
            yield step
        finally:
            it.kill()


def fill(writer, value, rows=200):
    with writer.writing() as cursors:
        for number in range(rows):
            cursors.notes.put(number.to_bytes(4), bytes([value]) * (300 if number % 2 else 30_000))


@pytest.mark.parametrize(
    "prefix", [[], STRANGER, CONTAINER, LIMITED], ids=["plain", "user", "container", "limit"]
)
def test_a_reader_keeps_its_view_while_writers_come_and_go(store, prefix):
    with Store(store, write=True) as writer:
        fill(writer, 1)
    with reader(prefix, store) as step:
        with Store(store, write=True) as writer:
            with read_only(store):
                assert step() == "[1]"
            for value in range(2, 8):
                fill(writer, value)
                writer.release_pages()
        with Store(store, write=True) as writer:
            for value in range(8, 14):
                fill(writer, value)
        assert (step(), step()) == ("[1]", "[13]")


def test_readers_in_two_containers_have_the_same_process_id(store):
    with (
        Store(store, write=True) as writer,
        reader(CONTAINER, store) as first,
        reader(CONTAINER, store) as second,
    ):
        for value, step in enumerate((first, second)):
            fill(writer, value)
            assert step() == f"[{value}]"
        for value in range(2, 8):
            fill(writer, value)
        assert (first(), second()) == ("[0]", "[1]")


def test_a_killed_reader_holds_no_pages(store):
    with Store(store, write=True) as writer:
        fill(writer, 0)
        with reader([], store) as step:
            assert step() == "[0]"
            for value in range(6):
                fill(writer, value)
        size = writer.size()
        for value in range(20):
            fill(writer, value)
        assert writer.size() < size * 1.2


def test_a_reader_that_never_pauses_sees_only_whole_commits(store):
    code = READER.split("with Store")[0] + (
        "seen = set()\n"
        "while len(seen) < 100:\n"
        "    with Store(sys.argv[1]) as store, store.reading() as cursors:\n"
        "        (value,) = values(cursors)\n"
        "    seen.add(value)\n"
    )
    with Store(store, write=True) as writer:
        fill(writer, value := 0, 20)
        with subprocess.Popen([*usable(STRANGER), sys.executable, "-c", code, store]) as process:
            while process.poll() is None:
                fill(writer, value := (value + 1) % 256, 20)
    assert process.returncode == 0


def test_another_user_reads_a_store_and_a_backup(store, tmp_path):
    Corpus(store).ingest(source := write(tmp_path / "in", CLAUSES))
    cli("backup", backup := tmp_path / "backup", "--store", store)
    expected = cli("pvcc", "--all", "--store", store).stdout
    assert "take" in expected
    for folder in (store, backup):
        with read_only(folder):
            assert run(STRANGER, "pvcc", "--all", "--store", folder).stdout == expected
            refusal = run(STRANGER, "ingest", source, "--store", folder, status=1).stderr
            assert "cannot write to the store" in refusal
    assert [path.name for path in backup.iterdir()] == ["data.mdb"]
    with read_only(backup):
        cli("restore", backup, "--store", tmp_path / "restored")
    assert (tmp_path / "restored" / "data.mdb").stat().st_mode & 0o200


def test_format_1_is_not_copied_under_its_own_writer(store, tmp_path):
    with environment.locked(format1.unpack_store("files", store)):
        assert "is locked" in cli("backup", tmp_path / "copy", "--store", store, status=1).stderr


@pytest.mark.parametrize("temporary", ["free", "taken"])
def test_kernels_run_without_a_home_to_keep_them_in(tmp_path, temporary):
    (tmp_path / "file").touch()
    kept = tmp_path / f"verblattice-{os.geteuid()}"
    if temporary == "taken":
        kept.mkdir()
        kept.chmod(0o777)
    script = tmp_path / "script.py"
    script.write_text(
        "from verblattice.lattice.compiling import kernel\n"
        "@kernel\ndef double(n):\n    return 2 * n\nprint(double(21))"
    )
    places = {"XDG_CACHE_HOME": str(tmp_path / "file"), "TMPDIR": str(tmp_path)}
    variables = os.environ | places | {"NUMBA_CACHE_DIR": ""}
    assert subprocess.check_output([sys.executable, script], env=variables) == b"42\n"
    caches = [path.is_relative_to(kept) for path in tmp_path.rglob("*.nbc")]
    assert caches == ([True] if temporary == "free" else [])


@pytest.mark.slow
def test_commands_and_the_daemon_run_under_a_limit_on_address_space(store, tmp_path, daemons):
    run(LIMITED, "ingest", write(tmp_path / "in", CLAUSES), "--store", store)
    (folder := tmp_path / "watched").mkdir()
    write(folder / "more.jsonl", more := random_clauses(62, 300))
    daemon = daemons.start("--watch", folder, "--store", store, command=[*LIMITED, *COMMAND])
    daemon.ready()
    eventually(lambda: stored_lists(store) == oracle_lists(CLAUSES + more))
    assert get(f"{daemon.url}/api/entry?verb=take")[0] == 200
    for command in (["check"], ["backup", tmp_path / "backup"]):
        run(LIMITED, *command, "--store", store)
    daemon.stop()
    run(LIMITED, "purge", "--store", store)
    assert stored_lists(store) == oracle_lists(CLAUSES + more)


def tightly(megabytes):
    """Python that leaves itself only so much more address space."""
    return (
        "import resource, verblattice.store.store\n"
        "taken = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        f"resource.setrlimit(resource.RLIMIT_AS, (taken + {megabytes} * 2**20,) * 2)\n"
    )


GROWER = """
import sys
from verblattice.store.store import Store
with Store(sys.argv[1], write=True) as store:
    for number in range(1000, 1000 + int(sys.argv[2])):
        with store.writing() as cursors:
            cursors.notes.put(number.to_bytes(4), bytes([1]) * 2**20)
"""


def test_a_store_outgrows_the_first_maps_of_its_writer_and_its_reader(store):
    def grow(megabytes):
        command = [sys.executable, "-c", tightly(90) + GROWER, store, str(megabytes)]
        return subprocess.run(command, capture_output=True, text=True)

    with Store(store, write=True) as writer:
        fill(writer, 1)
    with reader([], store, tightly(200)) as step:
        assert step() == "[1]"
        assert grow(60).returncode == 0
        assert [step(), step(), step()] == ["[1]"] * 3
    assert (store / "data.mdb").stat().st_size > 60 * 2**20
    assert "raise the limit (ulimit -v)" in grow(200).stderr
    command = [sys.executable, "-c", tightly(20) + READER, store]
    too_tight = subprocess.run(command, input="", capture_output=True, text=True)
    assert "raise the limit (ulimit -v)" in too_tight.stderr


def test_a_store_that_is_cut_anywhere_says_so(store, tmp_path):
    Corpus(store).ingest(write(tmp_path / "in", CLAUSES))
    whole = (store / "data.mdb").read_bytes()
    for size in (0, 100, 4096, 4200, 8192, *range(10_000, len(whole) - 40_000, 9_000)):
        (store / "data.mdb").write_bytes(whole[:size])
        for is_writer in (False, True):
            with pytest.raises(VerblatticeError, match="is cut short"):
                Store(store, write=is_writer)
        assert (store / "data.mdb").read_bytes() == whole[:size]


def test_every_command_says_that_a_store_is_cut_short(store, tmp_path):
    Corpus(store).ingest(source := write(tmp_path / "in", CLAUSES))
    os.truncate(store / "data.mdb", (store / "data.mdb").stat().st_size // 2)
    others = ["ingest", source], ["backup", tmp_path / "b"], ["run", "--watch", tmp_path]
    for command in (["check"], ["pvcc"], ["status"], ["purge"], *others):
        assert "is cut short" in cli(*command, "--store", store, status=1).stderr


def test_a_store_that_is_cut_while_it_is_open(store):
    with Store(store, write=True) as writer:
        fill(writer, 1)
        os.truncate(store / "data.mdb", 50_000)
        for transaction in (writer.reading, writer.writing):
            with pytest.raises(VerblatticeError, match="is cut short"), transaction():
                pass


def test_a_file_that_lacks_only_free_pages_is_whole(store):
    with Store(store, write=True) as writer:
        # The first rows leave free pages, so that no later commit needs the end of the file.
        for first, rows in ((0, 200), (200, 2_000)):
            with writer.writing() as cursors:
                cursors.notes.putmulti((n.to_bytes(4), bytes(9_000)) for n in range(first, rows))
        for first, rows in ((0, 200), (0, 0), (0, 0), (200, 2_000), *[(0, 0)] * 4):
            with writer.writing() as cursors:
                cursors.notes.put(b"kept", b"%d" % rows)
                for number in range(first, rows):
                    cursors.notes.pop(number.to_bytes(4))
    with (store / "data.mdb").open("r+b") as file:
        file.truncate(data_file.read_head(file.fileno()).size - 100_000)
    with Store(store) as opened, opened.reading() as cursors:
        assert [(bytes(k), bytes(v)) for k, v in cursors.notes] == [(b"kept", b"0")]


@pytest.mark.parametrize("empty", ["", " "])
def test_an_empty_path_is_not_the_current_folder(tmp_path, monkeypatch, empty):
    monkeypatch.chdir(tmp_path)
    for use in (store_path, Corpus, lambda path: Store(path, write=True)):
        with pytest.raises(VerblatticeError, match="path is empty"):
            use(empty)
    for command in (["ingest", "--store", empty], ["backup", empty, "--store", "some"]):
        assert "path is empty" in cli(*command, status=1).stderr
    assert not any(tmp_path.iterdir())
    assert store_path(".").resolve() == tmp_path
