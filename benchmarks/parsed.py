"""Parsed text, against the `conllu` package merely parsing it."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

import conllu

from benchmarks.harness import Bench, Figure, run, seconds, shared

ENGLISH = "--language", "en"
REAL_TEXT = "EWT, GUM and Tatoeba's English"
SMALL_FILE = 300
"""In sentences."""

# Before a document's id, a sentence's text, its first word, and a contraction that holds that.
_MARK_PLACES = re.compile(rb"^(?:# newdoc id = |# text = |1(?:-\d+)?\t)", re.MULTILINE)


def repeated(bench: Bench, name: str, parts: list[Path], times: int) -> Path:
    """A sentence counts once, so each later copy marks its first words. Links are left alone."""
    text = b"".join(gzip.decompress(part.read_bytes()) for part in parts)
    path = bench.folder / f"{times}-{name}"
    with path.open("wb") as file:
        file.write(text)
        for copy in range(1, times):
            file.write(_MARK_PLACES.sub(rb"\g<0>%dx" % copy, text))
    return path


def _treebank(bench: Bench, name: str, times: int) -> Path:
    return repeated(bench, f"{name}.conllu", sorted(shared("ud").glob(f"{name}-*")), times)


def _tatoeba_file(bench: Bench, name: str, times: int) -> Path:
    return repeated(bench, f"tatoeba-{name}", [shared(f"tatoeba-en-es/{name}.gz")], times)


def ewt(bench: Bench, times: int) -> Path:
    return _treebank(bench, "en_ewt", times)


def gum(bench: Bench, times: int) -> Path:
    return _treebank(bench, "en_gum", times)


def real_text(bench: Bench) -> list[Path]:
    """Separate files, or Tatoeba would be the end of GUM's last document."""
    return [ewt(bench, 1), gum(bench, 1), _tatoeba_file(bench, "en.conllu", 1)]


def tatoeba(bench: Bench, times: int) -> list[Path]:
    """The source, the target and the links."""
    names = "en.conllu", "es.conllu", "en-es.dense.align"
    return [_tatoeba_file(bench, name, times) for name in names]


def aligned_arguments(source: Path, target: Path, links: Path) -> list[object]:
    return [source, "--target", target, "--links", links, *ENGLISH, "--target-language", "es"]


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


def texts(bench: Bench) -> dict[str, list[Path]]:
    return {"EWT × 1": [ewt(bench, 1)], REAL_TEXT: real_text(bench), "EWT × 10": [ewt(bench, 10)]}


def in_small_files(bench: Bench, paths: list[Path]) -> list[Path]:
    (folder := bench.fresh("small-files")).mkdir()
    sentences = [one for path in paths for one in path.read_bytes().strip().split(b"\n\n")]
    for start in range(0, len(sentences), SMALL_FILE):
        some = sentences[start : start + SMALL_FILE]
        (folder / f"{start:07}.conllu").write_bytes(b"\n\n".join([*some, b""]))
    return sorted(folder.iterdir())


def treebank(bench: Bench) -> Iterator[Figure]:
    small = in_small_files(bench, real_text(bench))
    for name, paths in (texts(bench) | {f"the real text as {len(small)} files": small}).items():
        done = run("ingest", *paths, *ENGLISH, "--store", bench.fresh("parsed"))
        words, baseline = parse_only(*paths)
        yield compared(f"ingest {name}", words, done.seconds, baseline)


def aligned(bench: Bench) -> Iterator[Figure]:
    words, baseline = parse_only(*tatoeba(bench, 1)[:2])
    for times in (1, 10) if bench.is_large else (1,):
        arguments = aligned_arguments(*tatoeba(bench, times))
        done = run("ingest", *arguments, "--store", bench.fresh("aligned"))
        yield compared(f"ingest Tatoeba × {times}", words * times, done.seconds, baseline * times)
