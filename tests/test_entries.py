"""Entries, explanations and export."""

import csv
import io
import json
from math import log2

import jsonschema
import pytest

from benchmarks import oracle
from tests.support.data import REPOSITORY, oracle_lists, random_clauses, shared, write
from tests.support.pairs import random_pairs
from tests.support.programs import cli, records
from tests.support.trees import conllu
from verblattice import Corpus, VerblatticeError
from verblattice.records.notation import spell

SAMPLE = REPOSITORY / "demo" / "clauses.jsonl"


def marked(example):
    return [example.text[start:end] for start, end in example.marks]


def by_spelling(entry):
    return {construction.spelling: construction for construction in entry.constructions}


def test_fillers_that_are_mandatory_only_together(store):
    Corpus(store).ingest(SAMPLE)
    joined = by_spelling(Corpus(store).entry("take"))[
        "take + SBJ + OBJ + into:account/consideration"
    ]
    assert (joined.frequency, joined.alternatives) == (7, {"into": ["account", "consideration"]})
    assert sum(c.origin == "alternatives" for c in Corpus(store).entry("take").constructions) == 1
    assert marked(joined.examples[0])[-2:] in (["into", "account"], ["into", "consideration"])


def some(number, verb, **slots):
    named = [{s: f and f.format(n) for s, f in slots.items()} for n in range(number)]
    return [{"verb": verb, "slots": {"SBJ": None} | each} for each in named]


def test_frames_nesting_fillers_and_noise(store, tmp_path):
    clauses = [
        *some(60, "look", PRED="p{}"),
        *some(24, "look", at="a{}"),
        *some(5, "look", at="sky", SBJ="s{}"),
        *some(5, "look", SBJ="people"),
        *some(12, "look", on="day{}"),
        *some(300, "walk", SBJ="people", on="road{}"),
        *some(1, "rare", OBJ="o"),
    ]
    Corpus(store).ingest(write(tmp_path / "in", clauses))
    entry = Corpus(store).entry("Look")
    found = by_spelling(entry)
    assert [c.citation for c in entry.constructions] == [
        "look ADJ",
        "look at sth",
        "look",
        "look at sky",
    ]
    at, bare = found["look + SBJ + at"], found["look + SBJ"]
    assert (at.frequency, at.share) == (29, round(29 / 106, 4))
    assert (bare.frequency, bare.plain, bare.without) == (106, 17, ["PRED", "at"])
    assert at.log_dice == pytest.approx(14 + log2(58 / (106 + 29)), abs=0.01)
    assert found["look + SBJ + at:sky"].log_dice == pytest.approx(14 + log2(10 / 111), abs=0.01)
    assert entry.constructions[found["look + SBJ + at:sky"].parent] is at
    (only,) = Corpus(store).entry("rare").constructions
    assert (only.spelling, only.origin) == ("rare + SBJ + OBJ", "commonest")
    with pytest.raises(VerblatticeError, match="Near matches: look"):
        Corpus(store).entry("lookk")


def test_what_one_document_repeats_is_weak_and_is_counted_as_more(store, tmp_path):
    files = [
        write(
            tmp_path / f"{n}",
            some(20, "feed", OBJ=f"o{n}-{{}}")
            + some(90, "go", OBJ=f"{n}-{{}}")
            + some(n < 9, "feed", OBJ="mind")
            + some(9 * (n == 0), "feed", OBJ="gecko"),
        )
        for n in range(12)
    ]
    Corpus(store).ingest(*files)
    lines = Corpus(store).entry("feed").constructions
    assert [(c.citation, c.frequency, c.documents, c.is_weak) for c in lines[1:]] == [
        ("feed mind", 9, 9, False),
        ("feed gecko", 9, 1, True),
    ]
    shown = cli("entry", "feed", "--store", store).stdout
    assert "feed gecko" not in shown
    assert "and 1 weaker line; see --all" in shown
    assert "feed gecko (weak)" in cli("entry", "feed", "--all", "--store", store).stdout


def test_phrasal_headwords_translations_and_marks(store, tmp_path):
    sentence = "We/PRON/2/nsubj picked=pick/VERB/0/root it/PRON/2/obj up/ADP/2/compound:prt"
    (tmp_path / "text").write_text("# sent_id = s1\n" + conllu(sentence))
    pairs = write(tmp_path / "pairs", [pair for pair, _ in random_pairs(1, 200)])
    Corpus(store).ingest(tmp_path / "text", pairs, language="en")
    entry = Corpus(store).entry("pick")
    (example,) = entry.phrasal[0].constructions[0].examples
    assert (marked(example), example.source) == (["picked", "up"], "s1")
    assert {str(vpc) for vpc in entry.vpcs} == {"pick up", "pick out"}
    assert [str(vpc) for vpc in Corpus(store).entry("pick up").vpcs] == ["pick up"]
    assert "We [picked] it [up]" in cli("entry", "pick", "--store", store).stdout


def test_ewt_entries(ewt):
    for verb, citation in [
        ("look", "look at sth"),
        ("look", "look for sth"),
        ("look", "look ADJ"),
        ("make", "make sb/sth do sth"),
        ("make", "make sense"),
        ("pay", "pay attention to sth"),
        ("take", "take care of sb/sth"),
        ("take", "take a look at sth"),
        ("take", "take part in sth"),
        ("get", "get in touch with sb/sth"),
        ("base", "be based on sth"),
    ]:
        line = {c.citation: c for c in ewt.entry(verb).constructions[:15]}[citation]
        assert len({example.document for example in line.examples}) == min(3, line.documents)
        assert all(example.marks and example.source for example in line.examples)


def test_explanations_agree_with_the_oracle(store, tmp_path):
    clauses = random_clauses(61, 400, ["v"])
    Corpus(store).ingest(write(tmp_path / "a", clauses[:300]))
    Corpus(store).ingest(write(tmp_path / "b", clauses[300:]))
    listed = oracle_lists(clauses)
    cubes = [
        (set(oracle.double_cube(tuple(sorted(c["slots"].items())))), c["count"]) for c in clauses
    ]
    for vertex in sorted(set().union(*(cube for cube, _ in cubes[:8])), key=repr)[:150]:
        found = Corpus(store).explain("v", spell("v", dict(vertex)))
        assert found.frequency == sum(count for cube, count in cubes if vertex in cube)
        assert found.is_pvcc == (("v", vertex) in listed)
        first, last = found.walk[0], found.walk[-1]
        if first.frequency >= 3 and first.length <= 8 and first.upper and last.upper:
            assert ("v", tuple(sorted(last.slots.items()))) in listed


def test_the_papers_figure_4(store):
    Corpus(store).ingest(shared("sass2019/hagy.train.json"))
    (found,) = records("explain", "hagy", "hagy + FAC", "--store", store)
    steps = [(step["frequency"], step["move"]) for step in found["walk"]]
    assert steps == [(309, "stay"), (309, "stay"), (307, "stay"), (300, "stop")]
    assert found["walk"][-1]["reason"] == "No stay: 5.17 ≥ 1.7. No jump: 1.02 ≤ 4."
    shown = cli("explain", "hagy", "ACC:költségvetés + FAC:jó", "--store", store).stdout
    assert "No stay: 2.00 ≥ 1.7. A jump: 75.00 > 4." in shown


@pytest.mark.parametrize(("ending", "dialect"), [("csv", "excel"), ("tsv", "excel-tab")])
def test_a_spreadsheet_gets_text(store, tmp_path, ending, dialect):
    verbs = ["=1+1", "@x", "-2", "1/2", "true", 'hú"z,\t.', "\x1b[2J"]
    clauses = [{"verb": verb, "slots": {"a": str(n)}} for verb in verbs for n in range(3)]
    Corpus(store).ingest(write(tmp_path / "in", clauses))
    cli("export", tmp_path / f"out.{ending}", "--store", store)
    content = (tmp_path / f"out.{ending}").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfkind")
    rows = list(
        csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), dialect=dialect)
    )
    assert {row["verb"] for row in rows} == {
        "'=1+1",
        "'@x",
        "'-2",
        "'1/2",
        "'true",
        'hú"z,\\t.',
        "'\\x1b[2J",
    }
    assert "\t=" not in cli("pvcc", "--store", store, "--output", "tsv").stdout
    assert sorted(record["verb"] for record in records("export", "--store", store)) == sorted(verbs)


def test_whole_entries_as_a_sheet_and_as_dmlex(store, tmp_path):
    pairs = write(tmp_path / "pairs", [pair for pair, _ in random_pairs(1, 200)])
    (corpus := Corpus(store)).ingest(SAMPLE, pairs, language="en")
    corpus.export(tmp_path / "e.csv", format="entries")
    rows = {
        row["citation"]: row
        for row in csv.DictReader((tmp_path / "e.csv").open(encoding="utf-8-sig"))
    }
    assert (rows["take part in sth"]["frequency"], rows["take part in sth"]["documents"]) == (
        "7",
        "1",
    )
    assert "[in]" in rows["take part in sth"]["example"]
    assert "despertar" in rows["wake up"]["translations"]

    cli("export", tmp_path / "e.json", "--store", store)
    resource = json.loads((tmp_path / "e.json").read_text())
    senses = {
        sense["indicator"]: sense for entry in resource["entries"] for sense in entry["senses"]
    }
    assert (resource["langCode"], resource["translationLanguages"]) == ("en", ["es", "pt"])
    assert {"definitionType": "frequency", "text": "7"} in senses["take part in sth"]["definitions"]
    assert {"langCode": "es", "text": "despertar"} in senses["wake up"]["headwordTranslations"]
    jsonschema.validate(resource, json.loads(shared("dmlex/dmlex.schema.json").read_text()))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["e.xml"], "cannot write .xml"),
        (["e.xlsx", "--format", "entries"], "cannot write .xlsx"),
        (["e.csv", "--format", "dmlex"], "name the file .json"),
        (["e.csv", "--where", "genre=none"], "No document has"),
        (["e.json", "--since", "2999"], "No document is within"),
    ],
)
def test_an_export_that_is_refused_leaves_the_file_alone(store, tmp_path, arguments, cause):
    Corpus(store).ingest(SAMPLE)
    (tmp_path / arguments[0]).write_text("mine")
    assert cause in cli("export", *arguments, "--store", store, status=1, cwd=tmp_path).stderr
    assert (tmp_path / arguments[0]).read_text() == "mine"
