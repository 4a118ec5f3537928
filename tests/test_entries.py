"""Entries, explanations and export."""

import csv
import io
from math import log2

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


def test_frames_nesting_fillers_and_noise(store, tmp_path):
    def some(number, verb, **slots):
        named = [{s: f and f.format(n) for s, f in slots.items()} for n in range(number)]
        return [{"verb": verb, "slots": {"SBJ": None} | each} for each in named]

    clauses = [
        *some(60, "look", PRED="p{}"),
        *some(12, "look", at="a{}"),
        *some(3, "look", at="sky", SBJ="s{}"),
        *some(5, "look", SBJ="people"),
        *some(12, "look", on="day{}"),
        *some(100, "walk", SBJ="people", on="road{}"),
        *some(2, "rare", OBJ="o{}"),
        *some(1, "rare", to="t"),
    ]
    Corpus(store).ingest(write(tmp_path / "in", clauses))
    entry = Corpus(store).entry("Look")
    found = by_spelling(entry)
    assert list(found) == ["look + SBJ + PRED", "look + SBJ + at", "look + SBJ + at:sky"]
    at = found["look + SBJ + at"]
    assert (at.origin, at.frequency, at.share) == ("frame", 15, round(15 / 92, 4))
    assert at.log_dice == pytest.approx(14 + log2(30 / (92 + 15)), abs=0.01)
    assert (at.fillers["at"][0].filler, at.fillers["at"][0].frequency) == ("sky", 3)
    assert entry.constructions[found["look + SBJ + at:sky"].parent] is at
    (only,) = Corpus(store).entry("rare").constructions
    assert (only.spelling, only.origin) == ("rare + SBJ + OBJ", "commonest")
    with pytest.raises(VerblatticeError, match="Near matches: look"):
        Corpus(store).entry("lookk")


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
    for verb, slots in [
        ("look", "at"),
        ("look", "for"),
        ("wait", "for"),
        ("take", "OBJ:care + of"),
    ]:
        first_ten = {c.spelling: c for c in ewt.entry(verb).constructions[:10]}
        examples = first_ten[f"{verb} + SBJ + {slots}"].examples
        assert len(examples) == 3
        assert all(slots.split()[-1] in map(str.lower, marked(e)) and e.source for e in examples)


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
