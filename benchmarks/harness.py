"""What the benchmarks share: inputs, the baselines that recur, and timing."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import xxhash

from benchmarks import oracle

HERE = Path(__file__).parent
SHARED = HERE.parents[1] / "shared" / "data"
# With -P the current folder cannot shadow the package that is meant.
PYTHON = [sys.executable, "-P"]
COMMAND = [*PYTHON, "-m", "verblattice"]
ORACLE_CLAUSES, WARM_UP_CLAUSES = 100_000, 20_000


class Figure(NamedTuple):
    what: str
    measured: str
    against: str = ""


class SkipError(Exception):
    """A benchmark lacks its data or a program."""


class Run(NamedTuple):
    seconds: float
    peak_bytes: int


def shared(name: str) -> Path:
    if not (SHARED / name).exists():
        raise SkipError(f"needs the third-party data ../shared/data/{name}")
    return SHARED / name


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def importing_from(code: Path) -> dict[str, str]:
    """An environment in which that folder's package comes before an installed one."""
    return os.environ | {"PYTHONPATH": str(code.resolve())}


def run(*arguments: object, code: Path = HERE.parent) -> Run:
    """One command as a user runs it, start-up included."""
    started = time.perf_counter()
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(
        command, env=importing_from(code), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        said = process.stderr.read().decode() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed: {said}")
    return Run(time.perf_counter() - started, usage.ru_maxrss * 1024)


def disk_bytes(store: Path) -> int:
    return (store / "data.mdb").stat().st_size


def compare_lists(first: Path, second: Path) -> str:
    """Whether two stores export the same, in words for a figure."""
    return "the same lists" if _export_digest(first) == _export_digest(second) else "OTHER LISTS"


def _export_digest(store: Path) -> bytes:
    command = [*COMMAND, "export", "--store", store]
    return xxhash.xxh3_128_digest(subprocess.check_output(command, env=importing_from(HERE.parent)))


@dataclass
class Bench:
    folder: Path
    seed: int
    sizes: list[int]

    @property
    def is_large(self) -> bool:
        return max(self.sizes) >= 10**7

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.folder / name

    def corpus(self, clauses: int, skip: int = 0, verbs: int = 20_000) -> Path:
        path = self.folder / f"clauses-{self.seed}-{clauses}-{skip}-{verbs}.jsonl"
        if not path.exists():
            options = [str(clauses), f"--seed={self.seed}", f"--skip={skip}", f"--verbs={verbs}"]
            with path.with_suffix(".part").open("w") as file:
                command = [sys.executable, str(HERE / "make_corpus.py"), *options]
                subprocess.run(command, stdout=file, check=True)
            path.with_suffix(".part").rename(path)
        return path

    def store_name(self, clauses: int) -> str:
        return f"store-{self.seed}-{clauses}"

    def store(self, clauses: int) -> Path:
        """Of that corpus alone. Benchmarks share it, so they must not change it."""
        if not (path := self.folder / self.store_name(clauses)).exists():
            run("ingest", self.corpus(clauses), "--store", path)
        return path

    def warm_up(self, code: Path = HERE.parent) -> Path:
        """Compiling happens once for a user, so it is kept out of the figures. Returns a store."""
        store = self.fresh("warm-up")
        run("ingest", self.corpus(WARM_UP_CLAUSES), "--store", store, code=code)
        return store

    @cached_property
    def oracle_rate(self) -> float:
        path = str(self.corpus(ORACLE_CLAUSES))

        def all_lists() -> None:
            for clauses in oracle.read(path, None).values():
                oracle.proper_constructions(clauses)

        return ORACLE_CLAUSES / seconds(all_lists)
