"""`ingest` against the last release's, on the same input and interpreter."""

import io
import shutil
import subprocess
from collections.abc import Generator, Iterator
from pathlib import Path
from statistics import median
from zipfile import ZipFile

from benchmarks.harness import (
    HERE,
    PYTHON,
    Bench,
    Figure,
    SkipError,
    disk_bytes,
    importing_from,
    run,
)
from benchmarks.parsed import ENGLISH, aligned_arguments, tatoeba, texts

COMMIT = "db81a55"
SMALL_ROUNDS, LARGE_ROUNDS, LARGE_BYTES = 5, 3, 100 * 2**20
OLD_STORE, NEW_STORE = "by-release", "by-current"


def unpacked(bench: Bench) -> Path:
    """A kept folder is used again, since new files would be compiled anew."""
    if (folder := bench.folder / f"release-{COMMIT}").exists():
        return folder
    if not shutil.which("git"):
        raise SkipError("needs git")
    command = ["git", "archive", "--format=zip", COMMIT, "verblattice"]
    archive = subprocess.run(command, cwd=HERE.parent, capture_output=True)
    if archive.returncode:
        raise SkipError(f"needs a clone that holds the commit {COMMIT}")
    with ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(partial := bench.fresh("release.part"))
    return partial.rename(folder)


def check_import(code: Path) -> None:
    """An editable install could otherwise be timed against itself."""
    command = [*PYTHON, "-c", "import verblattice; print(verblattice.__file__)"]
    found = subprocess.check_output(command, env=importing_from(code), text=True).strip()
    if Path(found).parents[1] != code.resolve():
        raise RuntimeError(f"Python imports {found}, and not the package in {code}")


def in_turns(
    bench: Bench, release: Path, what: str, *arguments: object
) -> Generator[Figure, None, float]:
    """Returns the release's median time, and leaves each side's last store."""

    def ingest(code: Path, store: str) -> float:
        return run("ingest", *arguments, "--store", bench.fresh(store), code=code).seconds

    size = sum(path.stat().st_size for path in arguments if isinstance(path, Path))
    rounds = LARGE_ROUNDS if size > LARGE_BYTES else SMALL_ROUNDS
    # A machine's speed drifts, so each time is compared with its neighbour's.
    pairs = [(ingest(release, OLD_STORE), ingest(HERE.parent, NEW_STORE)) for _ in range(rounds)]
    old, new = map(median, zip(*pairs, strict=True))
    ratios = [after / before for before, after in pairs]
    yield Figure(
        f"`ingest` {what}, median of {rounds}",
        f"{new:.2f} s",
        f"{median(ratios):.2f} × the time of {COMMIT}, {old:.2f} s; "
        f"pairs from {min(ratios):.2f} to {max(ratios):.2f}",
    )
    old_mb, new_mb = (disk_bytes(bench.folder / name) / 2**20 for name in (OLD_STORE, NEW_STORE))
    yield Figure("  disk", f"{new_mb:,.1f} MB", f"{new_mb / old_mb:.2f} × its {old_mb:,.1f} MB")
    return old


def compared(bench: Bench) -> Iterator[Figure]:
    release = unpacked(bench)
    for code in (HERE.parent, release):
        check_import(code)
        # Migrating loads modules that nothing else does.
        run("status", "--store", bench.warm_up(code))
    for size in bench.sizes:
        ingest = yield from in_turns(bench, release, f"{size:,} clauses", bench.corpus(size))
        taken = run("status", "--store", bench.folder / OLD_STORE).seconds
        yield Figure(
            "  migrating its store, in the first `status`",
            f"{taken:.2f} s",
            f"{taken / ingest:.0%} of its ingest",
        )
    for name, paths in texts(bench).items():
        yield from in_turns(bench, release, name, *paths, *ENGLISH)
    yield from in_turns(bench, release, "aligned Tatoeba", *aligned_arguments(*tatoeba(bench, 1)))
