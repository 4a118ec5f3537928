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


def aligned(bench: Bench) -> Iterator[Figure]:
    folder = shared("tatoeba-en-es")
    names = "en.conllu", "es.conllu", "en-es.dense.align"
    source, target, links = (repeated(bench, name, [folder / f"{name}.gz"], 1) for name in names)
    words, baseline = parse_only(source, target)
    for times in (1, 10) if bench.is_large else (1,):
        source, target, links = (repeated(bench, n, [folder / f"{n}.gz"], times) for n in names)
        options = "--language", "en", "--target-language", "es", "--store", bench.fresh("aligned")
        done = run("ingest", source, "--target", target, "--links", links, *options)
        yield compared(f"ingest Tatoeba × {times}", words * times, done.seconds, baseline * times)
