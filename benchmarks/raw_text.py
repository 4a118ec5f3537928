"""Raw text through spaCy: how good the clauses are, and what our own work adds to its time."""

import gzip
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import HERE, Bench, Figure, SkipError, run, seconds, shared
from verblattice.clauses.extract import extract
from verblattice.formats.conllu import Conllu
from verblattice.formats.parser import Parser
from verblattice.formats.raw_text import RawText
from verblattice.languages import language
from verblattice.processes import ONE_BLAS_THREAD
from verblattice.records.intake import Intake
from verblattice.records.sentence import Sentence

MODELS = {"en_ewt-ud-dev": "en_core_web_sm", "de_gsd-ud-dev": "de_core_news_sm"}
PARAGRAPH = 5
"""The sentences that are joined, in a treebank that marks no paragraphs."""


def installed(model: str) -> str:
    if not find_spec(model):
        raise SkipError(f"needs {model}: run `make models`")
    return f"spacy:{model}"


def as_raw_text(treebank: str) -> str:
    text = ""
    for number, sentence in enumerate(treebank.strip().split("\n\n")):
        is_first = "# newpar" in sentence if "# newpar" in treebank else not number % PARAGRAPH
        text += ("\n\n" if is_first else " ") + re.findall("# text = (.*)", sentence)[0]
    return text.strip()


def slots(sentences: list[Sentence], code: str) -> set[tuple[int, str, str]]:
    """Each with its headword, and its verb's place in the text. Every clause has a `SBJ`."""
    found, start = set(), 0
    for sentence in sentences:
        for clause in extract(sentence, language(code), Counter()):
            place = start + len("".join(sentence.text[: clause.verb_spans[0][0]].split()))
            found |= {(place, clause.verb, slot) for slot in clause.slots if slot != "SBJ"}
        start += len("".join(sentence.text.replace("\xad", "").split()))
    return found


def quality(bench: Bench) -> Iterator[Figure]:
    for name, model in MODELS.items():
        treebank = gzip.decompress(shared(f"ud/{name}.conllu.gz").read_bytes()).decode()
        gold, parsed = Intake(), Intake()
        Conllu(treebank, None).read(treebank, 1, gold)
        with Parser(installed(model)) as parser:
            parser.expect(as_raw_text(treebank).split("\n\n"))
            RawText(parser, name).read(as_raw_text(treebank), 1, parsed)
        right, ours = (slots(intake.sentences, name[:2]) for intake in (gold, parsed))
        recall, precision = (len(right & ours) / len(some) for some in (right, ours))
        yield Figure(
            f"Slots of {name} by {model}",
            f"recall {recall:.3f}, precision {precision:.3f}",
            f"{len(right):,} from the gold trees",
        )


def documents(bench: Bench, pattern: str) -> Path:
    """A .txt file for each document of these treebanks."""
    (folder := bench.fresh("texts")).mkdir()
    for path in shared("ud").glob(pattern):
        parts = gzip.decompress(path.read_bytes()).decode().split("# newdoc")[1:]
        for number, document in enumerate(parts):
            (folder / f"{path.name[:-10]}-{number}.txt").write_text(as_raw_text(document))
    return folder


def speed(bench: Bench) -> Iterator[Figure]:
    model = MODELS["en_ewt-ud-dev"]
    for pattern in ("en_gum-ud-dev*", "en_*"):
        folder = documents(bench, pattern)
        command = ["env", *map("=".join, ONE_BLAS_THREAD.items()), sys.executable, "-P"]
        command += [str(HERE / "spacy_alone.py"), model, str(folder)]
        ours = run("ingest", folder, "--parser", installed(model), "--store", bench.fresh("raw"))
        alone = seconds(lambda: subprocess.check_output(command))  # noqa: B023
        words = sum(len(path.read_text().split()) for path in folder.iterdir())
        yield Figure(
            f"ingest {len(list(folder.iterdir())):,} .txt files, {words:,} words",
            f"{ours.seconds:.1f} s",
            f"{ours.seconds / alone:.2f} × the time of spaCy alone, {alone:.1f} s",
        )
