"""The API, and the page in a real browser."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.data import REPOSITORY, as_lines
from tests.support.programs import eventually, get, require
from tests.support.stream import Stream
from verblattice import Corpus

SAMPLE = REPOSITORY / "demo" / "clauses.jsonl"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
HOSTILE = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=45_000)


@pytest.fixture
def page():
    require("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser.new_page(viewport={"width": 1400, "height": 800})


def test_from_a_verb_to_its_lattice_and_a_live_update(page, daemons, store, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    shutil.copy(SAMPLE, inbox)
    daemon = daemons.start("--store", store, "--watch", inbox, "--interval", 0.1).ready()
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(daemon.url)

    page.fill("#query", "tkae")
    page.press("#query", "Enter")
    page.locator("#near a", has_text="take").click()
    row = page.locator("details", has_text="OBJ:part + in")
    expect(row.locator(".frequency")).to_have_text("7")
    row.locator("summary").click()
    expect(row.locator("blockquote").first).to_be_visible()
    expect(row.locator("blockquote").first.locator("mark").last).to_have_text("in")

    row.get_by_text("Show the lattice").click()
    expect(page.locator("#answer")).to_contain_text("It is in the list")
    page.locator("svg a", has_text="− in").click()
    expect(page.locator("svg .stay.taken")).to_contain_text("+ in")

    slots = {"SBJ": HOSTILE, "OBJ": "part", "in": HOSTILE}
    (inbox / "more").write_text(as_lines([{"verb": "take", "slots": slots, "text": HOSTILE}] * 2))
    expect(row.first.locator(".frequency")).to_have_text("9")
    expect(row.first.locator(".fillers").first).to_contain_text(HOSTILE)
    expect(row.first.locator(".fillers").first).to_be_visible()
    expect(page.locator("#changes li").first).to_contain_text("take")
    assert not page.locator("img").count()
    assert not errors
    assert all(url.startswith(daemon.url) for url in requests)


def test_serve(daemons, store):
    Corpus(store).ingest(SAMPLE)
    server = daemons.start("--store", store, subcommand="serve")
    eventually(lambda: get(server.url)[0] == 200)

    def ask(question):
        status, body = get(f"{server.url}/api/{question}")
        return status, json.loads(body)

    assert ask("pvcc?verb=depend")[1]["constructions"][0]["slots"] == {"SBJ": None, "on": None}
    assert ask("verbs?q=PI")[1]["verbs"] == [{"verb": "pick up", "frequency": 6}]
    status, body = ask("entry?verb=tke")
    assert (status, body["near"]) == (404, ["take"])
    assert ask("entry")[0] == ask("explain?verb=take&construction=a%2Ba")[0] == 400
    assert ask("entry?verb=" + "%F0%9F%98%80" * 600)[0] == ask("nothing")[0] == 404
    assert get(f"{server.url}/api/verbs", Host="rebound.example")[0] == 400
    server.stop()


def test_figures_that_span_the_corpus_say_when_shards_are_missing(cluster):
    first = cluster.daemon(store="a", shards=4).ready()
    second = cluster.daemon(store="b", shards=4).ready()
    eventually(lambda: first.metric("shards_owned") + second.metric("shards_owned") == 4)
    Stream(cluster).more().settles()
    verb = json.loads(get(f"{second.url}/api/verbs")[1])["verbs"][0]["verb"]
    (note,) = json.loads(get(f"{second.url}/api/entry?verb={verb}")[1])["notes"]
    assert "span the corpus" in note
    assert "lacks shard" in note
