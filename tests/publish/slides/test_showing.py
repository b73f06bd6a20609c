"""`course slides` on a small course, and its deck in a browser."""

import pytest
from playwright.sync_api import expect

from tests.publish.site.reading import Visit, broken_addresses
from tests.publish.site.sample_course import write_sample_course
from tests.publish.slides.paging import faults_of, open_deck, page_through
from tests.support.courses import assert_refused, run_course

pytestmark = pytest.mark.slow

DECK = "lectures/01_arrows.html"


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    course = write_sample_course(tmp_path_factory.mktemp("course"))
    result = run_course(course, "slides", "decks")
    assert result.exit_code == 0 and "Wrote 2 decks" in result.stdout, result.output
    return course / "decks"


def test_the_folder_has_all_that_the_decks_load_and_is_no_site(decks):
    assert broken_addresses(decks) == []
    assert "MIT" in (decks / "static/reveal/reveal.js").read_text()[:200]
    assert_refused(run_course(decks.parent, "site", "decks"), "decks already exists")
    assert_refused(run_course(decks.parent, "slides", "lectures"), "lectures already exists")


@pytest.mark.browser
def test_a_lecturer_pages_drags_asks_and_reads_the_notes(decks, page):
    open_deck(visit := Visit(page, decks.as_uri()), DECK)
    seen = set()
    for slide in page_through(page):
        assert faults_of(slide) == {}, slide
        seen.add(slide["kind"])
        if page.locator(".present .geo-handle").count():
            u, v = page.locator(".present .geo-handle").all()
            v.drag_to(u, force=True)
            expect(page.locator(".present .geo-product")).to_have_text("16.00")
            v.press("ArrowRight")  # It moves the tip, and turns no page.
            expect(page.locator(".present .geo-product")).to_have_text("16.40")
        if slide["kind"] == "quiz":
            page.get_by_role("button", name="Five").click()
            expect(page.locator(".present .geo-quiz")).to_contain_text("Pythagoras says so.")
            with page.expect_popup() as speaker:
                page.locator(".present h2").click()
                page.keyboard.press("s")
            notes = speaker.value.locator(".speaker-controls-notes")
            expect(notes).to_contain_text("Right: Five", timeout=60_000)
            speaker.value.close()
    assert {"title", "text", "widget", "quiz", "code"} <= seen and visit.faults == []
