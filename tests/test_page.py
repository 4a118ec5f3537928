"""The page's screens, in a real browser."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.support.data import write
from tests.support.page import PHONE, SCREENS, row, search, serve, settled, visit
from verblattice import Corpus

pytestmark = pytest.mark.slow

LONG = "Donaudampfschifffahrtselektrizitaetenhauptbetriebswerkbauunterbeamtengesellschaft"
HOSTILE = "<img src=x onerror=alert(1)>"
WROTE, BOOK, ABOUT, WAR = "כתב", "ספר", "על", "מלחמה"
CURRENT = "tbody[aria-current] .headline .citation"
FITS = """document.documentElement.scrollWidth <= innerWidth
  && [...document.querySelectorAll('.count')]
    .every(count => count.getBoundingClientRect().right <= innerWidth)"""


def targets(page, selector):
    script = "links => links.map(link => [link.hash, link.textContent])"
    return dict(page.eval_on_selector_all(selector, script))


def test_every_box_of_the_lattice_is_explained(page, site):
    visit(page, site, "verb=take&of=take&why=take %2B SBJ %2B OBJ:care %2B of")
    boxes, frequencies = targets(page, "a.box"), set()
    visit(page, site, "verb=take&of=take&why=OBJ:note %2B from")
    for place, text in (boxes | targets(page, "a.box")).items():
        visit(page, site, place[1:])
        frequencies.add(frequency := re.search(r"f = (\d+)", text)[1])
        expect(page.locator(".centre small")).to_have_text(f"f = {frequency}")
        expect(page.locator("#answer")).to_contain_text("in the exact list")
    assert len(frequencies) > 3
    assert "1" in frequencies


def test_a_failed_question_can_be_closed_and_harms_no_other(page, site):
    visit(page, site, "verb=take&of=take&why=OBJ %2B OBJ")
    expect(page.locator("#why")).to_contain_text("cannot read")
    page.get_by_label("Close").click()
    expect(page.locator("#why")).to_be_hidden()
    row(page, "take care of").get_by_text("why?").click()
    expect(page.locator("#in-entry")).to_contain_text("as a line")


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("took", "take"),
        ("Gave", "give"),
        ("kerul", "kerül"),
        ("took off", "take off"),
        ("decisions", "Verbs with decisions"),
    ],
)
def test_search_finds_what_was_meant(page, site, typed, heading):
    expect(search(visit(page, site), typed).locator("h1")).to_have_text(heading)


def test_search_for_phrases_and_for_what_is_not_there(page, site):
    search(visit(page, site), "took care of")
    expect(page.locator(CURRENT)).to_have_text("take care of sth")
    page.fill("#query", "take pa")
    expect(page.get_by_role("option").first).to_contain_text("take part in sth")
    page.press("#query", "ArrowDown")
    page.press("#query", "Enter")
    expect(page.locator(CURRENT)).to_have_text("take part in sth")
    search(page, "take a banana")
    expect(page.locator("#answer")).to_have_text(
        "No clause has it, so it is not in the exact list."
    )
    page.get_by_label("Why is something not here?").fill("care of a bus")
    page.get_by_role("button", name="Explain").click()
    expect(page.locator("#why h2")).to_have_text("take + SBJ + OBJ:care + of:bus")
    search(page, "tkae").locator("#near a", has_text="take").first.click()
    expect(page.locator("h1")).to_have_text("take")


def test_figures_have_headings_and_terms_have_meanings(page, site):
    visit(page, site, "verb=take")
    headings = page.locator("table").first.locator("th")
    expect(headings).to_have_text(["Construction", "Uses", "Share", "logDice"])
    page.get_by_role("button", name="Key").click()
    assert {"logDice", "SBJ", "OBJ", "sth"} <= set(page.locator(".key dt").all_text_contents())
    visit(page, site, "verb=take&of=take&why=OBJ:care")
    assert {"f", "stay", "jump"} <= set(page.locator("#why .key dt").all_text_contents())
    expect(page.locator("#answer")).to_contain_text("All of its 20 clauses also have “of”, so it")
    expect(page.locator("#in-entry")).to_contain_text(
        "20 of its 20 uses are those of “take care of"
    )


def test_the_panel_agrees_with_the_entry(page, daemons, store, tmp_path):
    """*note* is no more typical of *take* than of any verb. *at* is, but it is rare."""
    frames = [("take", {"OBJ": "note"}, 8), ("take", {"OBJ": None}, 60)]
    frames += [("take", {"OBJ": None, "at": None}, 12), ("see", {"OBJ": "note"}, 900)]
    clauses = [
        {"verb": verb, "slots": {"SBJ": None, f"x{n}": None} | slots}
        for verb, slots, number in frames
        for n in range(number)
    ]
    Corpus(store).ingest(write(tmp_path / "in", clauses))
    site = serve(daemons, store)
    shown = targets(visit(page, site, "verb=take"), ".content > table .why")
    listed = targets(visit(page, site, "view=list&verb=take"), ".why")
    lines = {place.partition("&of=")[2] for place in shown}
    published = {place.partition("&of=")[2] for place in listed}
    assert published - lines
    assert lines - published
    for asked in lines | published:
        visit(page, site, f"verb=take&of={asked}")
        assert ("as a line" in page.inner_text("#in-entry")) == (asked in lines)
        assert ("is not in" in page.inner_text("#answer")) == (asked not in published)


def test_an_entry_reads_like_a_dictionarys(page, site):
    part = row(visit(page, site, "verb=take"), "take part in")
    expect(part.locator(".headline")).to_have_text(re.compile("take part in sth.*fixed expression"))
    expect(part.locator(".notation")).to_have_text("take + SBJ + OBJ:part + in")
    expect(part.locator(".translations")).to_contain_text("participar en")
    expect(part.locator("blockquote mark")).to_have_text(["takes", "part", "in"])
    part.get_by_role("link", name="part", exact=True).click()
    expect(page.locator("h1")).to_have_text("Verbs with OBJ:part")


@pytest.mark.parametrize(
    "place", ["verb=take", "view=find&q=bus&since=2020", "view=compare&where=genre=news&limit=2"]
)
def test_each_count_leads_to_so_many_lines(page, site, place):
    for opener in visit(page, site, place).locator(".content > table .opener").all()[:2]:
        opener.click()
    counts = targets(page, "a.count[href*='view=lines']")
    assert counts
    for target, count in counts.items():
        summary = visit(page, site, target[1:]).locator(".summary")
        expect(summary).to_have_text(re.compile(f"^{count} line"))


def test_the_concordance_is_paged_sorted_and_downloaded(page, site):
    visit(page, site, "view=lines&verb=see").get_by_role("link", name="by OBJ").click()
    expect(page.locator(".source").first).to_have_text("bath")
    page.get_by_text("Next").click()
    expect(page.locator(".pager")).to_contain_text("51–100 of 240")
    page.locator(".source").first.click()
    expect(page.locator(".whole .notation")).to_contain_text("see + SBJ + OBJ:")
    with page.expect_download() as download:
        page.get_by_label("Download as CSV").click()
    assert download.value.suggested_filename == "see-lines.csv"
    with download.value.path().open(encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    assert (len(lines), lines[0]["keyword"], lines[0]["after"]) == (240, "saw", "the bath")


def test_the_filter_holds_across_screens(page, site):
    visit(page, site, "verb=take").get_by_role("button", name="Choose a part").click()
    page.get_by_label("Documents with").select_option("genre=news")
    page.get_by_label("Since").fill("2021")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".summary")).to_have_text("50 clauses")
    expect(search(page, "saw").locator(".summary")).to_have_text("60 clauses")
    page.get_by_role("link", name="Lines", exact=True).click()
    expect(page.locator(".summary")).to_have_text("60 lines")
    page.get_by_role("link", name="Corpus", exact=True).click()
    expect(page.locator(".documents tbody")).to_have_count(5)
    page.locator(".chip", has_text="since").click()
    expect(page.locator(".documents tbody")).to_have_count(10)


def test_comparison_and_trends(page, site):
    visit(page, site, "view=compare").get_by_role("link", name="news").click()
    expect(page.locator(".focus tbody").first).to_contain_text("make + SBJ + OBJ:decision")
    page.get_by_label("Against").select_option("genre=fiction")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("section.other h2")).to_contain_text("genre: fiction")
    trend = row(visit(page, site, "view=trends&by=year"), "OBJ:part")
    expect(trend).to_contain_text("new since 2021")
    trend.locator("svg a").last.click()
    expect(page.locator(".summary")).to_contain_text("8 lines of 2025")


def test_awkward_text_stays_text_in_order_and_in_view(page, daemons, store, tmp_path):
    hebrew = {"verb": WROTE, "text": f"הוא {WROTE} {BOOK} {ABOUT} {WAR}"}
    clauses = [hebrew | {"slots": {"OBJ": BOOK, ABOUT: WAR, "x": str(n)}} for n in range(5)]
    for filler in (LONG * 2, HOSTILE, "c++ + d:e"):
        text = f"😀 We {LONG} {filler}"
        clauses += [
            {"verb": LONG, "slots": {"OBJ": filler, "x": str(n)}, "text": text} for n in range(5)
        ]
    Corpus(store).ingest(write(tmp_path / "in", clauses))
    server = serve(daemons, store)

    def lefts(words):
        return [word.bounding_box()["x"] for word in words.all()]

    visit(page, server, f"verb={WROTE}&of={WROTE}&why=OBJ:{BOOK}")
    for words in (row(page, BOOK).locator(".notation bdi"), page.locator("#why h2 bdi")):
        places = lefts(words)
        assert len(places) > 2
        assert places == sorted(places)
    cited = lefts(row(page, BOOK).locator(".citation bdi"))
    assert cited == sorted(cited, reverse=True)
    expect(visit(page, server, f"view=lines&verb={WROTE}").locator("[dir=rtl]")).to_have_count(5)

    page.set_viewport_size(PHONE)
    row(visit(page, server, f"verb={LONG}"), "c++").locator("a.count").click()
    expect(page.locator(".summary")).to_contain_text("5 lines")
    for place in (f"verb={LONG}", f"view=lines&verb={LONG}", "view=find&q=OBJ", "view=corpus"):
        assert visit(page, server, place).evaluate(FITS), place
        assert not page.locator("img").count()
    expect(visit(page, server, f"verb={LONG}").locator("main")).to_contain_text(HOSTILE)
    page.set_viewport_size({"width": 1400, "height": 800})
    assert page.locator("#verbs small").first.bounding_box()["x"] < 220


def test_a_new_screen_opens_at_its_top_and_back_returns_to_the_place(page, site):
    page.set_viewport_size({"width": 1400, "height": 400})
    part = row(visit(page, site, "verb=take"), "take care of")
    part.locator(".opener").click()
    page.evaluate("scrollTo(0, 200)")
    page.locator("#verbs a", has_text="see").dispatch_event("click")
    expect(settled(page).locator("h1")).to_have_text("see")
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(part.locator(".fillers")).to_be_visible()
    assert page.evaluate("scrollY") == 200


def test_the_keyboard(page, site):
    visit(page, site).keyboard.press("/")
    page.keyboard.type("take\n")
    expect(page.locator("h1")).to_have_text("take")
    expect(page.locator("#screen .content")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(".opener").first).to_be_focused()
    why = page.locator(".why").nth(1)
    why.press("Enter")
    expect(page.locator("#why h2")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#why")).to_be_hidden()
    expect(why).to_be_focused()


def test_on_a_phone(page, site):
    page.set_viewport_size(PHONE)
    for place, shown in SCREENS.items():
        if shown != ".idioms":  # It would fetch the encoder.
            expect(visit(page, site, place).locator(shown).first).to_be_visible()
            assert page.evaluate(FITS), place
            assert page.locator("header").bounding_box()["height"] < PHONE["height"] / 7
            expect(page.locator("#side")).to_be_hidden()
    visit(page, site, "verb=take&of=take&why=OBJ")
    script = "all => all.map(one => one.getBoundingClientRect().height)"
    assert min(page.eval_on_selector_all(".lattice :is(text, small)", script)) >= 13
