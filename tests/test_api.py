"""The HTTP API, and its OpenAPI description."""

import csv
import io
import os
from urllib.parse import urlencode

import jsonschema
import pytest
from openapi_spec_validator import validate

from tests.support.data import REPOSITORY, write
from tests.support.page import ask, serve
from tests.support.programs import eventually, get
from tests.support.stream import Stream
from verblattice import Corpus
from verblattice.daemon.health import Health
from verblattice.daemon.probes import operator_routes
from verblattice.pipeline.metrics import Metrics
from verblattice.processes import Helper
from verblattice.store.store import Store
from verblattice.web.parameters import PARAMETERS, Query
from verblattice.web.questions import QUESTIONS

SAMPLE = REPOSITORY / "demo" / "clauses.jsonl"
GIVEN = {"verb": "take", "construction": "OBJ:part + in", "q": "part"}
ASKED = [pytest.param(name, marks=[pytest.mark.slow] * (name == "idioms")) for name in QUESTIONS]


@pytest.fixture(scope="module")
def described(site):
    return ask(site, "openapi.json")


def given_to(name):
    return {key: GIVEN[key] for key in QUESTIONS[name].required} | (
        {"where": "genre=news"} if name == "compare" else {}
    )


def test_the_description_is_valid_and_has_every_route(site, described):
    validate(described)
    questions = ask(site, "nothing", 404)["error"].removeprefix("the API has only ").split(", ")
    probes = [route.path for route in operator_routes(Metrics(), Health())]
    assert sorted(described["paths"]) == sorted([*(f"/api/{q}" for q in questions), *probes])
    assert {name for one in QUESTIONS.values() for name in one.parameters} == PARAMETERS.keys()
    manual = (REPOSITORY / "docs/records.md").read_text()
    assert [path for path in described["paths"] if f"`{path}" not in manual] == []


@pytest.mark.parametrize("name", [*ASKED, "health"])
def test_answers_fit_the_description(site, described, name):
    operation = described["paths"][f"/api/{name}"]["get"]

    def check(query, status):
        schema = operation["responses"][str(status)]["content"]["application/json"]["schema"]
        answer = ask(site, f"{name}?{urlencode(query)}", status)
        jsonschema.validate(answer, schema | {"components": described["components"]})

    check(query := given_to(name) if name in QUESTIONS else {}, 200)
    for required in (one["name"] for one in operation.get("parameters", ()) if one["required"]):
        check({key: value for key, value in query.items() if key != required}, 400)
    if "verb" in query:
        check(query | {"verb": "tkae"}, 404)
    if "text/csv" in operation["responses"]["200"]["content"]:
        query |= {"verb": "take off"} if name == "vpc" else {}
        status, body = get(f"{site.url}/api/{name}?{urlencode(query)}&output=csv")
        header, *rows = csv.reader(io.StringIO(body))
        assert (status, {len(row) for row in rows}) == (200, {len(header)})
        check(query | {"output": "xml"}, 400)


@pytest.mark.parametrize("name", ASKED)
def test_each_described_parameter_is_read(site, name):
    class Noting(dict):
        def __getitem__(self, key):
            read.add(key)
            return super().__getitem__(key)

    question, read = QUESTIONS[name], set()
    with Store(site.store) as store:
        for more in ({}, {"rest": "", "where": "genre=news"})[: 1 + (name != "compare")]:
            given = given_to(name) | more
            values = Noting(
                {key: [given[key]] if key in given else [] for key in question.parameters}
            )
            question.answer(store, Query(values))
    assert read == set(question.parameters) - {"output"}


def test_serve(daemons, store):
    Corpus(store).ingest(SAMPLE)
    server = serve(daemons, store)
    assert ask(server, "pvcc?verb=depend")["constructions"][0]["slots"] == {"SBJ": None, "on": None}
    assert ask(server, "verbs?q=PI")["verbs"] == [{"verb": "pick up", "frequency": 6}]
    assert ask(server, "entry?verb=tke", 404)["near"] == ["take"]
    ask(server, "explain?verb=take&construction=a%2Ba", 400)
    ask(server, "entry?verb=" + "%F0%9F%98%80" * 600, 404)
    assert get(f"{server.url}/api/verbs", Host="rebound.example")[0] == 400
    server.stop()


def test_a_download_gives_a_spreadsheet_only_text(daemons, store, tmp_path):
    clause = {"verb": "=cmd", "slots": {"OBJ": "x"}, "text": "=1+1 =cmd @x", "source": "-2"}
    Corpus(store).ingest(write(tmp_path / "in", [clause]))
    body = get(f"{serve(daemons, store).url}/api/lines?verb==cmd&output=csv")[1]
    assert not [
        cell
        for row in csv.reader(io.StringIO(body))
        for cell in row
        if cell.startswith(tuple("=@-"))
    ]
    assert "'-2" in body


@pytest.mark.parametrize(
    ("typed", "kind", "label"),
    [
        ("give sb sth", "construction", "give sb sth"),
        ("to make a decision", "construction", "make a decision"),
        ("take + obj:part", "construction", "take part in sth"),
        ("take part in buses", "construction", "take part in bus"),
        ("take a hat off", "construction", "take off + SBJ + OBJ:hat"),
        ("OBJ:bus", "word", "OBJ:bus"),
        ("sle", "verb", "sleep"),
        ("slepe", "near", "sleep"),
    ],
)
def test_search(site, typed, kind, label):
    best = ask(site, f"search?{urlencode({'q': typed})}")["hits"][0]
    assert (best["kind"], best["label"]) == (kind, label)


@pytest.mark.parametrize(
    "typed", ["+", "take +", "{", '{"a":1}', "a:b:c", ":", "take " * 900, "\0"]
)
def test_any_search_gets_an_answer(site, typed):
    assert "hits" in ask(site, f"search?{urlencode({'q': typed})}")


def test_only_a_killed_helper_blames_memory():
    with Helper() as helper, pytest.raises(ChildProcessError, match=r"died, with status 7$"):
        helper.submit(os._exit, 7)
        helper.result()


@pytest.mark.slow
def test_figures_that_span_the_corpus_say_when_shards_are_missing(cluster):
    first = cluster.daemon(store="a", shards=4).ready()
    second = cluster.daemon(store="b", shards=4).ready()
    eventually(lambda: first.metric("shards_owned") + second.metric("shards_owned") == 4)
    Stream(cluster).more().settles()
    verb = eventually(lambda: ask(second, "verbs")["verbs"])[0]["verb"]
    (note,) = ask(second, f"entry?verb={verb}")["notes"]
    assert "span the corpus" in note
    assert "lacks shard" in note
