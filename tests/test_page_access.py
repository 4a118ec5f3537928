"""The page for everyone: by axe-core's rules, and in Firefox."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.support.data import REPOSITORY
from tests.support.page import DESKTOP, PHONE, SCREENS, sentences, settled, visit
from tests.support.programs import free_port, lacking, require

pytestmark = pytest.mark.slow

AXE = REPOSITORY / ".venv/axe/node_modules/axe-core/axe.min.js"
OPENERS = "#filter button.plain, .tools button, .opener, .source"


def serious_faults(page):
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [
        (fault["id"], node["html"], node["failureSummary"])
        for fault in serious
        for node in fault["nodes"][:2]
    ]


@pytest.mark.parametrize(
    ("scheme", "size"), [("light", DESKTOP), ("dark", DESKTOP), ("dark", PHONE)]
)
def test_axe_finds_no_serious_fault(page, site, scheme, size):
    if not AXE.is_file():
        lacking("needs axe-core: run `make models`")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(size)
    visit(page, site).evaluate(AXE.read_text())
    for place, shown in SCREENS.items():
        assert visit(page, site, place).locator(shown).count()
        for opener in page.locator(OPENERS).all()[:5]:
            opener.dispatch_event("click")
        assert serious_faults(settled(page)) == [], place
    page.fill("#query", "ta")
    page.wait_for_selector("#hit-0")
    page.press("#query", "ArrowDown")
    page.route("**/api/health*", lambda route: route.abort())
    page.wait_for_selector("#trouble p")
    assert serious_faults(page) == []


class Firefox:
    def __init__(self, client):
        self.client, self.run = client, client.execute_script
        self._wait = Wait(
            client, 45, ignored_exceptions=(NoSuchElementException, StaleElementException)
        )

    def find(self, selector, text=""):
        def found(client):
            shown = client.find_elements(By.CSS_SELECTOR, selector)
            return next((one for one in shown if one.is_displayed() and text in one.text), None)

        return self._wait.until(found, message=f"no {selector} has {text!r}")


@pytest.fixture
def firefox(tmp_path):
    require("firefox-esr")
    options = {
        "headless": True,
        "gecko_log": str(tmp_path / "firefox.log"),
        "workspace": str(tmp_path),
    }
    client = Marionette(bin=shutil.which("firefox-esr"), port=free_port(), **options)
    try:
        client.start_session()
        client.set_window_rect(**DESKTOP)
        yield Firefox(client)
    finally:
        client.cleanup()


def test_the_main_paths_in_firefox(firefox, site, daemons, store, tmp_path):
    for place, shown in SCREENS.items():
        firefox.client.navigate(f"{site.url}/#{place}")
        firefox.find(shown)
    firefox.find("#query").send_keys("took care of", Keys.ENTER)
    firefox.find("#in-entry", "take care of sth")
    firefox.find("a.box", "− of").click()
    firefox.find("#answer", "also have “of”")
    firefox.find("#why h2").send_keys(Keys.ESCAPE)
    firefox.find("#why[hidden] + #side")
    firefox.find("#screen tbody a.count", "40").click()
    firefox.find(".summary", "40 lines")
    firefox.client.go_back()
    firefox.find(".headline", "take part in")

    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "a").write_text(sentences("a", see=200, take=9, care=4))
    daemon = daemons.start("--store", store, "--watch", inbox, "--language", "en").ready()
    firefox.client.navigate(f"{daemon.url}/#verb=take")
    firefox.find(".summary", "13 clauses")
    example = firefox.find(".sentence", "care")
    firefox.run("getSelection().selectAllChildren(arguments[0])", [example])
    (inbox / "b").write_text(sentences("b", care=30))
    firefox.find("#screen a.count", "34")
    assert firefox.run("return `${getSelection()}`") == example.text != ""
    firefox.find("#standing", "Live")
