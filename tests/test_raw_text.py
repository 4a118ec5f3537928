"""Raw text, through spaCy's real models."""

import shlex
import textwrap

import pytest

from tests.support.programs import cli, eventually, records, require_model, stored_lists
from verblattice import Corpus
from verblattice.formats import raw_text
from verblattice.formats.text import blocks

PEOPLE = "farmer teacher doctor student painter sailor".split()
STORY = [f"The {who} took part in the long race with Mr. Smith last summer." for who in PEOPLE]


@pytest.fixture
def english():
    return require_model("en_core_web_sm")


@pytest.fixture
def texts(tmp_path):
    (folder := tmp_path / "my texts").mkdir()
    for who, sentence in zip(PEOPLE, STORY, strict=True):
        (folder / f"{who}.txt").write_text(f"[Applause] A Title\r\n{sentence}\r\n", "utf-8-sig")
    (folder / ".hidden.txt").write_text("The cat took part in it.")
    return folder


def takes_part(lists):
    return lists.get(("take", (("OBJ", "part"), ("SBJ", None), ("in", "race"))))


def passages(text, piece=7):
    pieces = (text[at : at + piece] for at in range(0, len(text), piece))
    found = blocks(pieces, raw_text.RawText.layout)
    return [pair for block in found for pair in raw_text._passages(block.text, block.first_line)]


@pytest.mark.parametrize("width", range(50, 80, 3))
def test_wrapping_parts_no_sentence(width):
    text = "Chapter One\n" + textwrap.fill(" ".join(STORY), width) + "\n\nThe End\n"
    found = [passage for _, passage in passages(text)]
    assert (found[0], " ".join(found[1:-1]), found[-1]) == (
        "Chapter One",
        " ".join(STORY),
        "The End",
    )
    assert all(passage.endswith("summer.") for passage in found[1:-1])
    assert passages(text, 10**6) == passages(text)


def test_a_long_line_is_cut_between_sentences():
    found = [passage for _, passage in passages(" ".join(STORY * 200), 10**6)]
    assert len(found) > 3
    assert " ".join(found) == " ".join(STORY * 200)
    assert all(passage.endswith("summer.") for passage in found)


def test_the_refusal_gives_a_command_that_works(english, texts, store):
    said = cli("ingest", texts, "--store", store, status=1).stderr
    assert (said.count("raw text"), "5 more files" in said) == (1, True)
    (advice,) = (line for line in said.splitlines() if line.startswith("    verblattice"))
    cli(*shlex.split(advice)[1:])
    assert takes_part(stored_lists(store)) == 6
    assert [one.id.rpartition("/")[2] for one in Corpus(store).documents()] == [
        f"{who}.txt" for who in sorted(PEOPLE)
    ]
    assert not Corpus(store).status().refusals
    with (texts / "farmer.txt").open("a") as file:
        file.write("A nurse took part in the race.\n")
    assert Corpus(store).ingest(texts, parser=english).taken == {"sentences": 1}


def test_german(tmp_path):
    (path := tmp_path / "in.txt").write_text("Die Kinder haben sich sehr auf die Ferien gefreut.")
    shown = cli("clauses", path, "--parser", require_model("de_core_news_sm")).stdout
    assert '"verb":"freuen"' in shown
    assert '"REFL":null' in shown
    assert '"auf":"ferien"' in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--parser", "stanza:en"], "takes spacy:MODEL"),
        (["--parser", "spacy:nl_core_news_lg"], "-m spacy download nl_core_news_lg"),
        (["--parser", "spacy:blank:en"], "no dependency parser"),
        (["--parser", "spacy:en_core_web_sm", "--language", "de"], "is for en"),
    ],
)
def test_a_wrong_model_is_explained(english, texts, options, cause):
    assert cause in cli("clauses", texts / "farmer.txt", *options, status=1).stderr


def test_a_watched_folder(english, texts, store, daemons):
    daemons.start("--watch", texts, "--store", store, "--parser", english).ready()
    eventually(lambda: takes_part(stored_lists(store)) == 6)


@pytest.mark.slow
def test_send(english, texts, cluster, store):
    cluster.daemon().ready()
    cli("send", texts, "--parser", english, *cluster.options)
    eventually(lambda: takes_part(stored_lists(store)) == 6)
    assert len(records("documents", "--store", store)) == 6
