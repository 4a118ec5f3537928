"""The page while text arrives, and while things go wrong."""

import re
import signal
import threading
import time
from contextlib import contextmanager
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.data import as_lines
from tests.support.page import ask, pairs, row, sentences, settled, visit
from tests.support.programs import eventually
from tests.support.stream import Stream
from verblattice.daemon import health

pytestmark = pytest.mark.slow


class Inbox:
    def __init__(self, daemons, folder):
        self.path, self._daemons, self._numbers = folder / "inbox", daemons, count()
        self._options = ["--store", folder / "store", "--watch", self.path, "--language", "en"]
        self.path.mkdir()
        self.daemon = self.start()

    def start(self, *more):
        return self._daemons.start(*self._options, "--interval", 0.1, *more)

    def put(self, text=None, name=None, **numbers):
        name = name or f"file{next(self._numbers)}"
        (hidden := self.path / f".{name}").write_text(text or sentences(name, **numbers))
        hidden.rename(self.path / name)

    @contextmanager
    def flowing(self):
        """*see* and *sleep* keep overtaking each other."""

        def flow():
            for turn in count(1):
                self.put(**{"see" if turn % 2 else "sleep": 3 * turn, "take": 1})
                if stopping.wait(0.3):
                    return

        stopping = threading.Event()
        (thread := threading.Thread(target=flow)).start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()


@pytest.fixture
def inbox(daemons, tmp_path):
    (started := Inbox(daemons, tmp_path)).daemon.ready()
    return started


def standing(page):
    return expect(page.locator("#standing"))


def uses(page, text):
    return expect(row(page, text).locator(".count").first)


def test_from_an_empty_store_to_refusals_and_changes(page, inbox):
    expect(visit(page, inbox.daemon).locator(".advice")).to_contain_text(
        "the folder that the daemon"
    )
    inbox.put(see=2, sleep=2, give=2, decide=2, cost=2)  # Too few for any list.
    expect(page.locator("#verbs a")).to_have_count(5)
    expect(page.locator(".tiles")).to_contain_text("10 clauses")

    inbox.put("PK\x03\x04\0\0\0\0", "book.docx")
    expect(page.locator(".badge")).to_have_text("1 refused")
    expect(page.locator(".refusals li")).to_contain_text(["book.docx"])
    (inbox.path / "book.docx").unlink()
    expect(page.locator(".badge")).to_have_count(0)

    change = page.locator("#changes li", has_text="OBJ:care + of").first
    inbox.put(name="first", care=4, see=9)
    expect(change).to_contain_text("came: 4 uses")
    inbox.put(name="second", care=3, see=9)
    expect(change).to_contain_text("grew: 4 → 7")
    inbox.put(name="first", see=9)
    expect(change).to_contain_text("fell: 7 → 3")
    inbox.put(name="second", see=9)
    expect(change).to_contain_text("went: 3 uses")


def test_updates_leave_the_reader_alone(page, inbox):
    inbox.put(see=40, sleep=40, take=12, care=4, off=4)
    inbox.put(as_lines(pairs("Ann", 6)))
    visit(page, inbox.daemon, "verb=take")
    translated, care = row(page, "quitar"), row(page, "take care of")
    for opened in (translated, care):
        opened.locator(".opener").click()
    example = care.locator(".sentence").first
    care.locator(".opener").focus()
    example.evaluate("node => getSelection().selectAllChildren(node)")
    page.mouse.move(0, 0)
    selected, top = page.evaluate("`${getSelection()}`"), care.bounding_box()["y"]

    inbox.put(part=60, care=30, take=5, off=1)  # A new line outranks it, and its examples change.
    inbox.put(as_lines(pairs("Bob", 3)))
    uses(page, "take care of").to_have_text("34")
    uses(page, "take part in").to_have_text("60")
    expect(translated.locator(".equivalents")).to_contain_text("9 uses")
    assert page.evaluate("`${getSelection()}`") == selected != ""
    expect(care.locator(".opener")).to_be_focused()
    assert care.bounding_box()["y"] == pytest.approx(top, abs=1)

    page.locator("h1").click()
    lines = ask(inbox.daemon, "entry?verb=take")["constructions"]
    fresh = [line["citation"] for line in lines if not line["is_weak"]]
    expect(page.locator(".content > table .headline .citation")).to_have_text(fresh)
    expect(page.locator("[data-gone]")).to_have_count(0)


def test_no_click_on_the_verb_list_is_lost(page, inbox):
    inbox.put(see=3, sleep=3, take=3)
    visit(page, inbox.daemon, "verb=take")
    with inbox.flowing():
        for verb in ["see", "sleep"] * 5:
            page.locator("#verbs a", has_text=verb).hover()
            page.mouse.down()
            time.sleep(0.6)
            page.mouse.up()
            expect(page.locator("h1")).to_have_text(verb, timeout=5000)


def test_live_means_current(page, inbox):
    inbox.put(see=30, take=6, care=4, off=4)
    uses(visit(page, inbox.daemon, "verb=Take"), "take care of").to_have_text("4")
    inbox.put(care=1)
    uses(page, "take care of").to_have_text("5")
    inbox.put(off=2)
    expect(page.locator(".phrasal h2")).to_have_text("take off 6")

    page.route("**/api/entry*", lambda route: route.abort())
    inbox.put(care=1)
    standing(page).to_have_text("Not current")
    expect(page.locator("#trouble")).to_contain_text("An update failed")
    page.unroute("**/api/entry*")
    uses(page, "take care of").to_have_text("6")

    moved = inbox.path.rename(inbox.path.with_name("elsewhere"))
    expect(page.locator("#trouble")).to_contain_text("inbox: No such file")
    standing(page).to_have_text("Not current")
    assert not inbox.daemon.is_ready()
    moved.rename(inbox.path)
    standing(page).to_have_text("Live")

    inbox.daemon.signal(signal.SIGSTOP)
    standing(page).to_have_text("Offline")
    inbox.daemon.signal(signal.SIGCONT)
    standing(page).to_have_text("Live")


def test_offline_and_back_with_new_thresholds(page, inbox):
    inbox.put(see=30, take=6, care=4)
    expect(row(visit(page, inbox.daemon, "view=list&verb=take"), "OBJ:care")).to_be_visible()
    inbox.daemon.stop()
    expect(page.locator("#trouble")).to_contain_text(
        re.compile("does not answer. What is .* as of")
    )
    page.locator("#verbs a", has_text="see").click()
    expect(page.locator("h1")).to_have_text("see")
    expect(page.locator("#screen")).to_contain_text("could not be loaded")
    expect(page.locator("#screen tbody")).to_have_count(0)
    page.go_back()
    inbox.start("--min-frequency", 5, "--http", inbox.daemon.url[7:])
    expect(page.locator("#screen tbody", has_text="OBJ:care")).to_have_count(0)
    expect(settled(page).locator("#trouble")).to_be_empty()


def test_an_idle_daemon_and_a_broker_that_is_down(page, cluster):
    daemon = cluster.daemon().ready()
    Stream(cluster).more().settles()
    eventually(lambda: not daemon.metric("dirty_verbs"))
    visit(page, daemon)
    version = ask(daemon, "changes")["version"]
    time.sleep(2.5)  # Its leases are renewed each second.
    assert ask(daemon, "changes")["version"] == version
    cluster.broker.stop(kill=True)
    standing(page).to_have_text("Not current")
    expect(page.locator("#trouble")).to_contain_text("The daemon is not ready")


def test_a_loop_that_stands_still_is_a_trouble(monkeypatch):
    (well := health.Health()).set("daemon", None)
    assert well.complaints() == []
    monkeypatch.setattr(health, "BUSY_SECONDS", -1)
    assert well.complaints() == ["The daemon has been on one step for 0 seconds"]
