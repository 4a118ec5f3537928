"""Parsed text, against the `conllu` package merely parsing it."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import conllu

from benchmarks.harness import Bench, Figure, run, seconds, shared


def repeated(bench: Bench, name: str, parts: list[Path], times: int) -> Path:
    path = bench.folder / f"{name}-{times}.conllu"
    path.write_bytes(b"".join(gzip.decompress(part.read_bytes()) for part in parts) * times)
    return path


def ewt(bench: Bench, times: int) -> Path:
    return repeated(bench, "ewt", sorted(shared("ud").glob("en_ewt-*")), times)


def parse_only(*paths: Path) -> tuple[int, float]:
    """The number of words, and the time that the baseline takes."""
    words = 0

    def parse() -> None:
        nonlocal words
        for path in paths:
            with path.open(encoding="utf-8") as file:
                for sentence in conllu.parse_incr(file):
                    words += sum(type(token["id"]) is int for token in sentence)

    taken = seconds(parse)
    return words, taken


def compared(what: str, words: int, taken: float, baseline: float) -> Figure:
    against = f"{baseline / taken:.1f} × `conllu` parsing, {words / baseline:,.0f} words/s"
    return Figure(
        f"{what}, {words:,} words", f"{taken:.1f} s, {words / taken:,.0f} words/s", against
    )


def treebank(bench: Bench) -> Iterator[Figure]:
    for times in (1, 10):
        path = ewt(bench, times)
        done = run("ingest", path, "--language", "en", "--store", bench.fresh(f"ewt-{times}"))
        words, baseline = parse_only(path)
        yield compared(f"ingest EWT × {times}", words, done.seconds, baseline)
