"""`lines`, `find`, sub-corpora, `compare` and `trends`."""

import json
import random
import warnings
from collections import Counter
from math import log

import pytest

from tests.support.data import random_clauses, write
from tests.support.pairs import random_pairs
from tests.support.programs import cli, eventually, get, records
from tests.support.texts import Said, as_document, clauses_of, random_sentences, save
from tests.support.trees import conllu
from verblattice import Corpus, VerblatticeError
from verblattice.records.notation import spell
from verblattice.store import elements

SENTENCES = random_sentences(141, 900)
# They overlap, so some sentences are on both sides of any comparison.
PARTS = {
    "a": (SENTENCES[:400], {"genre": "news", "date": "2020-02-29"}),
    "b": (SENTENCES[300:700], {"genre": "fiction", "date": "2021"}),
    "c": (SENTENCES[650:], {"genre": "news", "date": "2022-05"}),
}


def holds(clause, slots):
    return all(s in clause["slots"] and f in (None, clause["slots"][s]) for s, f in slots.items())


def count(clauses, verb, slots):
    return sum(c.get("count", 1) for c in clauses if c["verb"] == verb and holds(c, slots))


def made_of(folder, names):
    corpus = Corpus(folder / ("store-" + "".join(names)))
    for name in names:
        sentences, meta = PARTS[name]
        pairs = [pair for pair, _ in random_pairs(ord(name), 80)]
        files = (
            save(folder / name, as_document(name, sentences)),
            write(folder / f"{name}.pairs", pairs),
        )
        corpus.ingest(*files, language="en", meta=meta)
    return corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return made_of(tmp_path_factory.mktemp("parts"), "abc")


@pytest.mark.parametrize(
    ("part", "names"),
    [
        ({"where": {"genre": "news"}}, "ac"),
        ({"since": 2021}, "bc"),
        ({"until": "2021-12"}, "ab"),
        ({"until": "2021-11"}, "a"),
        ({"since": "2021-02", "where": {"genre": ["news", "fiction"]}}, "c"),
    ],
)
def test_a_part_equals_a_fresh_store_of_its_documents(corpus, part, names):
    fresh = made_of(corpus.path.parent, names)
    assert corpus.pvccs(**part) == fresh.pvccs() != []
    assert corpus.vpcs(**part) == fresh.vpcs() != []
    assert corpus.lines("take", "in", **part) == fresh.lines("take", "in") != []
    assert corpus.entry("take", **part).frequency == fresh.verbs()["take"]
    assert {(str(m), m.frequency, m.share) for m in corpus.find("care", **part)} == {
        (str(m), m.frequency, m.share) for m in fresh.find("care")
    }


def test_lines_number_exactly_the_frequency(corpus):
    for pvcc in corpus.pvccs(limit=8):
        assert len(corpus.lines(pvcc.verb, str(pvcc))) == pvcc.frequency
    for line in corpus.entry("take").constructions:
        assert len(corpus.lines("take", line.spelling)) == line.frequency
        assert len(corpus.lines("take", line.spelling, without=line.without)) == line.plain


def test_pages_of_counted_clauses(store, tmp_path):
    clauses = random_clauses(142, 300, ["v"])
    (corpus := Corpus(store)).ingest(write(tmp_path / "in", clauses))
    whole = corpus.lines("v", "OBJ", sort="obj")
    assert Counter(spell("v", line.slots) for line in whole) == Counter(
        spell("v", c["slots"]) for c in clauses if "OBJ" in c["slots"] for _ in range(c["count"])
    )
    fillers = [line.slots["OBJ"] for line in whole]
    assert fillers == sorted(fillers, key=lambda filler: (filler is None, filler))
    pages = (
        corpus.lines("v", "OBJ", sort="OBJ", offset=n, limit=7) for n in range(0, len(whole), 7)
    )
    assert [line for page in pages for line in page] == whole


def test_each_use_in_a_sentence_is_marked_in_its_own_line(store, tmp_path):
    twice = "We/PRON/2/nsubj ran=run/VERB/0/root and/CCONJ/5/cc they/PRON/5/nsubj run/VERB/2/conj"
    Corpus(store).ingest(save(tmp_path / "in", conllu(twice)), language="en")
    found = records("lines", "ran", "--store", store)
    assert [line["text"][slice(*line["marks"][0])] for line in found] == ["ran", "run"]
    assert found[0]["document"] == str(tmp_path / "in")
    first, second = cli("lines", "run", "--store", store).stdout.splitlines()
    assert first.index("[ran]") == second.index("[run]")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["lines", "take", "OBJ:banana"], 0, "has 'banana' in OBJ"),
        (["lines", "take", "under"], 0, "commonest slots are: OBJ, SBJ"),
        (["lines", "take", "--sort", "under"], 1, "no slot 'under' to sort by"),
        (["lines", "take", "--page", "999"], 0, "There are only"),
        (["find", "banana"], 0, "No verb has 'banana'"),
        (["pvcc", "--where", "genre=poetry"], 1, "There are: fiction, news"),
        (["entry", "take", "--since", "3/4/2020"], 1, "cannot read the date"),
        (["compare"], 1, "--where genre=news"),
        (["compare", "--since", "1900"], 1, "second side has no clauses"),
        (["trends", "--where", "genre=fiction"], 1, "from two years"),
        (["trends"], 0, "nothing changes"),
    ],
)
def test_finding_nothing_is_not_silent(corpus, arguments, status, said):
    assert said in cli(*arguments, "--store", corpus.path, status=status).stderr


def test_find_is_exact_through_merges_of_the_index(store, tmp_path, monkeypatch):
    monkeypatch.setattr(elements, "PAGE_ROWS", 16)
    monkeypatch.setattr(elements, "MERGED_ROWS", 100)
    corpus, parts = Corpus(store), [random_clauses(150 + n, 40) for n in range(20)]
    for number, clauses in enumerate(parts):
        corpus.ingest(write(tmp_path / str(number), clauses), shards=2)
    corpus.remove(tmp_path / "3", tmp_path / "19")
    clauses = [c for number, part in enumerate(parts) if number not in (3, 19) for c in part]
    for query, slots in [
        ("obj:A", {"OBJ": "a"}),
        ("után", {"után": None}),
        ("OBJ:b + out", {"OBJ": "b", "out": None}),
    ]:
        expected = {verb: count(clauses, verb, slots) for verb in corpus.verbs()}
        assert {m.verb: m.frequency for m in corpus.find(query)} == expected
    anywhere = sum(c["count"] * list(c["slots"].values()).count("b") for c in clauses)
    assert sum(m.frequency for m in corpus.find("b")) == anywhere
    cli("check", "--store", store)


def test_find_puts_single_uses_last(store, tmp_path):
    uses = [
        ("defer", "decision", 1),
        ("make", "decision", 2),
        ("make", "tea", 50),
        ("see", "x", 99),
    ]
    clauses = [{"verb": verb, "slots": {"OBJ": noun}, "count": n} for verb, noun, n in uses]
    Corpus(store).ingest(write(tmp_path / "in", clauses))
    make, defer = Corpus(store).find("decision")
    assert (make.verb, defer.verb) == ("make", "defer")
    assert make.keyness < defer.keyness


def test_compare(corpus):
    news, fiction = clauses_of(PARTS["a"][0], PARTS["c"][0]), clauses_of(PARTS["b"][0])
    found = corpus.compare(where={"genre": "news"}, against={"genre": "fiction"}, limit=None)
    assert [one.keyness for one in found] == sorted((one.keyness for one in found), reverse=True)
    assert len(found) > 50
    for one in found:
        a, b = (count(side, one.verb, one.slots) for side in (news, fiction))
        assert (one.frequency, one.against_frequency) == (a, b)
        assert one.per_million == pytest.approx(1e6 * a / len(news), abs=0.1)
        rate = (a + b) / (len(news) + len(fiction))
        cells = [
            (x, n * r)
            for k, n in ((a, len(news)), (b, len(fiction)))
            for x, r in ((k, rate), (n - k, 1 - rate))
        ]
        assert abs(one.keyness) == pytest.approx(
            2 * sum(x * log(x / e) for x, e in cells if x), abs=0.06
        )
    shown = records("compare", "Takes", "--where", "genre=news", "--store", corpus.path)
    assert {one["verb"] for one in shown} == {"take"}


def dated(store, tmp_path, seed, planted, years):
    """Forty documents, each with a topic of its own, and some with what is planted."""
    chance, sentences, text = random.Random(seed), random_sentences(seed, 2_400), ""
    chance.shuffle(sentences)
    for n, year in enumerate(years):
        topic = [
            Said(f"s{n}-{k}", "keep", f"topic{n}", "in", f"p{k}")
            for k in range(chance.randint(0, 25))
        ]
        own = [Said(f"t{n}-{k}", "take", "selfie", "with", "phone") for k in range(3 * planted(n))]
        text += as_document(f"d{n}", sentences[60 * n : 60 * n + 60] + topic + own, date=year)
    Corpus(store).ingest(save(tmp_path / "in", text), language="en")
    return Corpus(store)


YEARS = [2000 + n // 5 for n in range(40)]


@pytest.mark.parametrize(
    ("planted", "trend"), [(lambda n: n >= 25, "new"), (lambda n: n < 25, "falling")]
)
def test_a_planted_trend_comes_first(store, tmp_path, planted, trend):
    (found,) = dated(store, tmp_path, 143, planted, YEARS).trends()
    assert (str(found), found.trend, found.since) == (
        "take + SBJ + OBJ:selfie + with:phone",
        trend,
        "2005",
    )
    assert [point.frequency for point in found.periods] == [
        15 * planted(n) for n in range(0, 40, 5)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_dates_give_no_trend(store, tmp_path, seed):
    corpus = dated(store, tmp_path, seed, lambda n: n >= 25, random.Random(seed).sample(YEARS, 40))
    with warnings.catch_warnings(action="ignore"):
        assert corpus.trends(by="year") == []


def test_the_questions_over_http(corpus, daemons):
    server = daemons.start("--store", corpus.path, subcommand="serve")
    eventually(lambda: get(server.url)[0] == 200)

    def ask(question, status=200):
        answer = get(f"{server.url}/api/{question}")
        assert answer[0] == status, answer
        return json.loads(answer[1])

    page = ask("lines?verb=Takes&construction=OBJ:ice&where=genre=news&offset=3&limit=2")
    expected = corpus.lines("take", "OBJ:ice", where={"genre": "news"})
    assert (page["total"], [line["text"] for line in page["lines"]]) == (
        len(expected),
        [line.text for line in expected[3:5]],
    )
    assert ask("find?q=ice")["matches"][0]["frequency"] == corpus.find("ice")[0].frequency
    assert ask("compare?where=genre=news")["against"] == {"documents": 1, "clauses": 400}
    assert [one["period"] for one in ask("trends")["periods"]] == ["2020", "2021", "2022"]
    assert ask("explain?verb=take&construction=OBJ:banana")["is_pvcc"] is False
    for question in (
        "trends?by=week",
        "lines?verb=take&limit=0",
        "find?q=",
        "entry?verb=take&since=x",
    ):
        assert ask(question, 400)["error"]
    server.stop()


def test_a_date_that_cannot_be_read(corpus):
    with pytest.raises(VerblatticeError, match="write it as"):
        corpus.pvccs(until="yesterday")
