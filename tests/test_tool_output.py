"""What taggers, parsers and aligners really write, and lists as people really keep them."""

import json
import shutil

import pytest

from tests.support.data import CASE_FILES, write
from tests.support.programs import cli, records
from tests.support.trees import conllu
from verblattice import Corpus
from verblattice.errors import VerblatticeError
from verblattice.records.notation import spell

TOOLS, LISTS = CASE_FILES / "tools", CASE_FILES / "lists"
GOATS, DUCKS = "eat + SBJ:goat + OBJ:hay", "like + SBJ:duck + OBJ:pond"


def clauses(path, *options):
    lines = cli("clauses", path, "--language", "en", *options).stdout.splitlines()
    return [spell(clause["verb"], clause["slots"]) for clause in map(json.loads, lines)]


def aligned(store, source="base.en.conllu", target="base.es.conllu", links="base.align"):
    files = {"target": TOOLS / target, "links": TOOLS / links}
    Corpus(store).ingest(TOOLS / source, **files, language="en", target_language="es")
    return Corpus(store)


@pytest.mark.parametrize(
    "files",
    [
        (),
        ("glue.en.vert", "glue.es.tt", "glue.align"),
        ("claws5-avp.en.tt",),
        ("mwt.en.conllu", "mwt.es.conllu", "mwt-surface.align"),
        ("stanza-dummy-heads.en.conllu",),
        ("base.en.conllu", "base.es.conllu", "simalign-numbered.align"),
    ],
    ids=str,
)
def test_aligned_text(store, files):
    (vpc,) = aligned(store, *files).vpcs()
    translations = [(one.lemma, one.frequency) for one in vpc.translations]
    assert (str(vpc), translations) == ("wake up", [("despertar", 6)])


def test_links_that_count_the_words_of_a_contraction(store, tmp_path):
    (links := tmp_path / "links").write_text("0-3 1-0 2-4 4-5 5-5 6-6\n" * 6)
    (vpc,) = aligned(store, "mwt.en.conllu", "mwt.es.conllu", links).vpcs()
    assert [one.lemma for one in vpc.translations] == ["despertar"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pad-deprel.conllu", [GOATS, DUCKS, GOATS]),
        ("spacy-space-token.conllu", [GOATS, DUCKS, DUCKS]),
        ("missing-blank-line.conllu", [GOATS, DUCKS, GOATS]),
        ("corenlp-no-upos.conllu", [GOATS]),
        ("trankit-text-key.jsonl", [GOATS]),
    ],
)
def test_parsed_text(name, expected):
    assert clauses(TOOLS / name) == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("emtsv-conll-labels.conllu", "scheme is unknown (subj)"),
        ("parzu.conll", "scheme is ParZu's"),
        ("turku-nine-columns.conllu", "9 tab-separated columns, not 10 (ID FORM LEMMA"),
    ],
)
def test_what_is_refused_is_named(name, cause):
    assert cause in cli("clauses", TOOLS / name, "--language", "en", status=1).stderr


def test_naming_the_columns_as_advised():
    names = "id,word,lemma,upos,_,head,deprel,_,_"
    assert clauses(TOOLS / "turku-nine-columns.conllu", "--columns", names) == [GOATS]


@pytest.mark.parametrize("as_json", [False, True])
def test_a_very_long_first_sentence(tmp_path, as_json):
    words = ["eat/VERB/0/root", *[f"{'x' * 19}/ADV/1/dep/Long={'y' * 80}"] * 3000]
    (path := tmp_path / "in").write_text(conllu(" ".join(words)))
    if as_json:
        rows = [line.split("\t") for line in path.read_text().splitlines() if line]
        names = "id form lemma upos xpos feats head deprel".split()
        write(path, [{"tokens": [dict(zip(names, row, strict=False)) for row in rows]}])
    assert path.stat().st_size > 2**18
    assert clauses(path) == ["eat + SBJ"]


def test_text_with_no_verb_says_so(store, tmp_path):
    (path := tmp_path / "in").write_text(conllu("eat/X/0/root/_/Vmip hay/NOUN/1/obj/_/Nc"))
    said = cli("ingest", path, "--language", "en", "--store", store).stderr
    assert "no verb is recognised" in said
    assert "Vmip, Nc" in said


def test_aligned_text_with_no_particle_says_so(store, tmp_path):
    text = (TOOLS / "claws5-avp.en.tt").read_text().replace("AVP", "Q")
    (source := tmp_path / "source").write_text(text)
    with pytest.warns(UserWarning, match="no particle is recognised.*VVB, Q"):
        aligned(store, source)


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    return aligned(tmp_path_factory.mktemp("english")).path


def found(store, idioms, text="three-idioms.conllu", *options):
    return records("validate", LISTS / text, "--idioms", LISTS / idioms, "--store", store, *options)


@pytest.mark.parametrize(
    "name", ["idioms-curly-apostrophe.txt", "idioms-to-infinitive.txt", "idioms-with-gloss.csv"]
)
def test_lists_of_idioms(english, name):
    assert [one["id"] for one in found(english, name)] == ["t1#1", "t2#1", "t3#1"]


def test_a_header_says_which_column_has_the_idioms(english, tmp_path):
    (path := tmp_path / "list.csv").write_text("My list\nmeaning;idiom\nwatch;keep an eye on\n")
    assert [one["id"] for one in found(english, path)] == ["t3#1"]


def test_the_advice_on_a_lists_encoding_works(english):
    arguments = LISTS / "three-idioms.conllu", "--idioms", LISTS / "idioms-utf16.txt"
    assert "--list-encoding" in cli("validate", *arguments, "--store", english, status=1).stderr
    text = "three-idioms.conllu"
    assert len(found(english, "idioms-utf16.txt", text, "--list-encoding", "utf-16")) == 3


def test_every_use_of_an_idiom_is_found(english):
    assert len({one["id"] for one in found(english, "idioms.txt", "idioms.conllu")}) == 11


def test_a_list_of_which_nothing_matches_says_so(english, tmp_path):
    (path := tmp_path / "list").write_text("bite the dust\n")
    said = cli("validate", LISTS / "three-idioms.conllu", "--idioms", path, "--store", english)
    assert "None of the 1 idioms is in the text" in said.stderr
    assert "'bite the dust' by bite, dust" in said.stderr
    assert "The list has none" in cli("vpc", "--known", path, "--store", english).stderr
    path.write_text("# nothing\n")
    with pytest.raises(VerblatticeError, match="lists nothing"):
        Corpus(english).vpcs(known=path)


def test_a_dictionarys_way_of_writing_particle_verbs(english, tmp_path):
    shutil.copy(LISTS / "known-dictionary-style.txt", path := tmp_path / "known")
    for text in (path.read_text(), "wake sb/sth up\n", "wake (someone) up, despertar\nup, x\n"):
        path.write_text(text)
        assert [vpc.known for vpc in Corpus(english).vpcs(known=path)] == [True]


def test_clause_records_as_programs_export_them(tmp_path):
    spaced, null = Corpus(tmp_path / "spaced"), Corpus(tmp_path / "null")
    spaced.ingest(LISTS / "clauses-verb-spaces.jsonl")
    assert spaced.verbs() == {"take": 9}
    assert spaced.explain("take", "OBJ:part").frequency == 9
    null.ingest(LISTS / "clauses-null-count.jsonl")
    assert null.verbs() == {"keep": 3, "pick up": 1, "take": 1}
