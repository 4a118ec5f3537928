"""Vertical files, in the layouts that Sketch Engine, CWB and Korp document."""

import json

import pytest

from tests.support.data import shared
from tests.support.programs import cli, stored_lists
from tests.support.trees import read
from verblattice import Corpus
from verblattice.formats.text import TextFile
from verblattice.records.notation import spell

WORDS = [
    ("Goats", "goat", "NOUN", "NNS", 2, "nsubj"),
    ("took", "take", "VERB", "VBD", 0, "root"),
    ("part", "part", "NOUN", "NN", 2, "obj"),
    ("in", "in", "ADP", "IN", 5, "case"),
    ("R&amp;D", "R&amp;D", "NOUN", "NN", 2, "obl"),
    (".", ".", "PUNCT", ".", 2, "punct"),
]
LAYOUTS = {
    "sketch engine": "{id} {word} {lemma}-{letter} {tag} {head} {rel}",
    "cwb": "{word} {tag} {lemma} {id} {head} {rel}",
    "no ids": "{word} {small} {upos} {lemma} {head} {rel}",
    "offsets": "{word} {tag} {lemma} {offset:+} {rel}",
    "from zero": "{word} {tag} {lemma} {place} {own} {rel}",
}


def lines(layout):
    written = []
    for number, (word, lemma, upos, tag, head, rel) in enumerate(WORDS, 1):
        cells = {"id": number, "word": word, "lemma": lemma, "upos": upos, "tag": tag}
        cells |= {"head": head, "rel": rel, "letter": upos[0].lower(), "small": word.lower()}
        cells |= {"offset": head and head - number, "place": number - 1}
        written += ["<g/>"] * (word == ".")
        written.append(layout.replace(" ", "\t").format(**cells, own=(head or number) - 1))
    return "\n".join(written) + "\n"


def assert_read(path, *options):
    (clause,) = map(json.loads, cli("clauses", path, "--language=en", *options).stdout.splitlines())
    assert spell(clause["verb"], clause["slots"]) == "take + SBJ:goat + OBJ:part + in:r&d"
    assert clause["text"] == "Goats took part in R&D."


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_columns_are_told_by_their_content(tmp_path, layout):
    (path := tmp_path / "in").write_text(
        f"<doc>\n<p>\n<s>\n{lines(LAYOUTS[layout])}</s>\n</p>\n</doc>"
    )
    assert_read(path)


def test_spaces_at_the_ends_of_lines(tmp_path):
    (path := tmp_path / "in").write_text(f"<s>\n{lines(LAYOUTS['cwb'])}</s>\n".replace("\n", " \n"))
    assert_read(path)


@pytest.mark.parametrize(
    "start",
    [
        "<!-- #vrt positional-attributes: word pos lemma ref dephead deprel x -->\n<sentence>\n",
        'word\ttag\tlemma\tid\thead\tdeprel\tx\n=====\n<s name="2">\n',
    ],
)
def test_the_file_names_its_columns(tmp_path, start):
    (path := tmp_path / "in").write_text(start + lines(LAYOUTS["cwb"] + " {head}"))
    assert_read(path)


def test_the_user_names_columns_that_are_in_doubt(tmp_path):
    (path := tmp_path / "in").write_text("<s>\n" + lines(LAYOUTS["cwb"] + " 7") + "</s>\n")
    assert "Name them, as in --columns" in cli("clauses", path, "--language=en", status=1).stderr
    assert_read(path, "--columns", "word,tag,lemma,id,head,deprel,_")
    assert "no lemma" in cli("clauses", path, "--columns=word,tag", status=1).stderr


@pytest.mark.parametrize("element", ["doc", "text", "story"])
def test_attributes_describe_documents_and_a_file_may_grow(store, tmp_path, element):
    def document(name, word):
        sentence = lines(LAYOUTS["cwb"]).replace("Goats", word)
        start = f"""<{element} id="{name}" date='2020-05' title="A &amp; B">"""
        return f"{start}\n<s>\n{sentence}</s>\n</{element}>\n"

    (path := tmp_path / "in").write_text(document("a", "Goats"))
    Corpus(store).ingest(path, language="en")
    path.write_text(document("a", "Goats") + document("b", "Kids"))
    assert Corpus(store).ingest(path).taken == {"sentences": 1}
    found = [(d.id[-2:], d.date, d.meta["title"], d.clauses) for d in Corpus(store).documents()]
    assert found == [("#a", "2020-05", "A & B", 1), ("#b", "2020-05", "A & B", 1)]


def test_a_treebank_gives_the_same_lists_as_a_vertical_file(tmp_path):
    treebank, text = shared("ud/en_gum-ud-dev.conllu.gz"), ""
    for one in read("".join(TextFile(str(treebank)).pieces())):
        heads = [str(head + 1) for head in one.heads]
        columns = one.forms, one.upos, one.xpos, one.written_lemmas, one.feats, heads, one.relations
        text += (
            "<s>\n"
            + "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True))
            + "</s>\n"
        )
    (vertical := tmp_path / "in.vert").write_text(text)
    for name, path in (("a", treebank), ("b", vertical)):
        Corpus(tmp_path / name).ingest(path, language="en")
    assert stored_lists(tmp_path / "a") == stored_lists(tmp_path / "b")
