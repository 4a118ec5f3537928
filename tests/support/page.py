"""A small corpus with something for each screen, and ways to look at the page."""

import json
import re
import shutil
import warnings
from contextlib import contextmanager

import msgspec
from playwright.sync_api import expect, sync_playwright

from tests.support.data import write
from tests.support.programs import eventually, get, require
from tests.support.trees import conllu, read
from verblattice import Corpus

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
DESKTOP, PHONE = {"width": 1400, "height": 800}, {"width": 375, "height": 700}
NOUNS = "bus train book photo pill seat risk test walk nap ticket taxi bath shower break".split()

_WHO = "{who}/PROPN/2/nsubj "
FRAMES = {
    "care": _WHO + "took=take/VERB/0/root care/NOUN/2/obj of/ADP/5/case {noun}/NOUN/2/obl",
    "part": _WHO + "takes=take/VERB/0/root part/NOUN/2/obj in/ADP/5/case {noun}/NOUN/2/obl",
    "take": _WHO + "took=take/VERB/0/root a/DET/4/det {noun}/NOUN/2/obj",
    "note": _WHO + "took=take/VERB/0/root note/NOUN/2/obj from/ADP/5/case {noun}/NOUN/2/obl",
    "off": _WHO + "took=take/VERB/0/root off/ADP/2/compound:prt {noun}/NOUN/2/obj",
    "give": _WHO + "gave=give/VERB/0/root me=I/PRON/2/iobj a/DET/5/det {noun}/NOUN/2/obj",
    "decide": _WHO + "made=make/VERB/0/root a/DET/4/det decision/NOUN/2/obj",
    "see": _WHO + "saw=see/VERB/0/root the/DET/4/det {noun}/NOUN/2/obj",
    "sleep": _WHO + "slept=sleep/VERB/0/root",
    "cost": _WHO + "kerül/VERB/0/root",
}
_SPANISH = "{who}/PROPN/2/nsubj participa=participar/VERB/0/root en/ADP/4/case eso/PRON/2/obj"
_SPANISH_OFF = "{who}/PROPN/2/nsubj quitó=quitar/VERB/0/root algo/PRON/2/obj"

expect.set_options(timeout=45_000)


def sentences(name, **numbers):
    """So many of each frame. They differ from those of any other name."""
    start = sum(name.encode())
    return conllu(
        *(
            FRAMES[frame].format(who=f"{name}{n}".title(), noun=NOUNS[(n + start) % 15])
            for frame, number in numbers.items()
            for n in range(number)
        )
    )


def pairs(name, number):
    def side(words, n):
        text = conllu(words.format(who=f"{name}{n}", noun="hat"))
        return msgspec.to_builtins(read(text)[0].wire())

    kinds = (FRAMES["part"], _SPANISH, "1-1 3-2"), (FRAMES["off"], _SPANISH_OFF, "1-1 2-1")
    return [
        {"source": side(ours, n), "target": side(its, n), "links": links, "target_language": "es"}
        for ours, its, links in kinds
        for n in range(number)
    ]


def fill(store, folder):
    """News has *make a decision*, and *take part in* is new in 2021."""
    for year in range(2016, 2026):
        for genre in ("news", "fiction"):
            numbers = {"take": 5, "care": 1, "off": 1, "give": 3, "see": 12, "sleep": 8, "cost": 1}
            numbers |= {"decide": 2 * (genre == "news"), "part": 4 * (year > 2020)}
            name = f"{genre}{year}"
            numbers["note"] = name == "fiction2016"
            heading = f"# newdoc id = {name}\n# meta::genre = {genre}\n# meta::date = {year}\n"
            with (folder / "text.conllu").open("a") as file:
                file.write(heading + sentences(name, **numbers))
    files = folder / "text.conllu", write(folder / "pairs", pairs("Ann", 6))
    with warnings.catch_warnings(action="ignore"):
        Corpus(store).ingest(*files, language="en", anyway=True)


def serve(daemons, store):
    server = daemons.start("--store", store, subcommand="serve")
    eventually(lambda: get(server.url)[0] == 200)
    server.store = store
    return server


def ask(server, question, status=200):
    answer = get(f"{server.url}/api/{question}")
    assert answer[0] == status, answer
    return json.loads(answer[1])


@contextmanager
def chromium():
    require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@contextmanager
def watched_page(browser):
    """It fails if a script does, or if anything is asked of another host."""
    page, faults = browser.new_page(viewport=DESKTOP), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on("request", lambda one: "//127.0.0.1:" in one.url or faults.append(one.url))
    try:
        yield page
    finally:
        page.close()
    assert not faults


def settled(page):
    """Once the screen is that of the address, and all its answers have come."""
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator("#standing")).to_have_text(re.compile("Live|Current"))
    return page


def visit(page, server, place=""):
    page.goto(f"{server.url}/#{place}")
    return settled(page)


def row(page, text):
    return page.locator("#screen tbody", has_text=text).first


def search(page, text):
    page.fill("#query", text)
    page.press("#query", "Enter")
    expect(page.locator("#query")).to_have_value("")
    return settled(page)


SCREENS = {
    "view=corpus": ".documents",
    "verb=take": ".entry",
    "verb=take&of=take&why=OBJ:care": ".lattice",
    "verb=tkae": "#near",
    "view=lines&verb=take&construction=OBJ": ".concordance",
    "view=list&verb=take": ".list",
    "view=translate&verb=take": ".translations",
    "view=find&q=bus": ".matches",
    "view=compare": ".choices",
    "view=compare&where=genre=news": ".contrasts",
    "view=trends&by=year": ".trends",
    "view=idioms": ".idioms",
}
"""Each one's address, and what it must show."""
