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

from benchmarks import oracle

HERE = Path(__file__).parent
SHARED = HERE.parents[1] / "shared" / "data"
COMMAND = [sys.executable, "-m", "verblattice"]
ORACLE_CLAUSES = 100_000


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


def run(*arguments: object) -> Run:
    """One command as a user runs it, start-up included."""
    started = time.perf_counter()
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        said = process.stderr.read().decode() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed: {said}")
    return Run(time.perf_counter() - started, usage.ru_maxrss * 1024)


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

    def corpus(self, clauses: int, skip: int = 0) -> Path:
        path = self.folder / f"clauses-{self.seed}-{clauses}-{skip}.jsonl"
        if not path.exists():
            options = [str(clauses), f"--seed={self.seed}", f"--skip={skip}"]
            with path.with_suffix(".part").open("w") as file:
                command = [sys.executable, str(HERE / "make_corpus.py"), *options]
                subprocess.run(command, stdout=file, check=True)
            path.with_suffix(".part").rename(path)
        return path

    @cached_property
    def oracle_rate(self) -> float:
        path = str(self.corpus(ORACLE_CLAUSES))

        def all_lists() -> None:
            for clauses in oracle.read(path, None).values():
                oracle.proper_constructions(clauses)

        return ORACLE_CLAUSES / seconds(all_lists)
