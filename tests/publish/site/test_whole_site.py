"""The site and the slides of the whole course, as `course init` gives it."""

from urllib.parse import urlencode

import pytest

from autograder.publish.lessons.reading import find_lessons
from tests.publish.site.reading import Visit, broken_addresses, leaked_solutions, parsed
from tests.publish.slides.paging import faults_of, open_deck, page_through
from tests.support.courses import run_course

SEARCHES = {
    "Gower's distance": "labs/07_mixed_data.html#",
    "k-means": "lectures/03_kmeans.html#",
    "mahalanobis": "labs/05_comparing_groups.html#mahalanobis-distance",
}


pytestmark = [pytest.mark.slow, pytest.mark.browser]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """One for both tests, so that its lessons are run once."""
    folder = tmp_path_factory.mktemp("course")
    assert run_course(folder, "init", ".").exit_code == 0
    return folder


def test_every_slide_fits_and_can_be_read(course, tmp_path, page):
    assert run_course(course, "slides", str(tmp_path)).exit_code == 0
    visit = Visit(page, tmp_path.as_uri())
    decks = sorted(tmp_path.glob("lectures/**/*.html"))
    assert len(decks) == sum(not lesson.is_sheet for lesson in find_lessons(course))
    for deck in decks:
        open_deck(visit, deck.relative_to(tmp_path).as_posix())
        for slide in page_through(page):
            assert faults_of(slide) == {} and slide["scale"] > 0.7, (deck.name, slide)
    assert visit.faults == []


def test_every_page_is_whole_on_a_phone_and_asks_nothing_of_other_hosts(
    course, tmp_path, page, serve
):
    result = run_course(course, "site", str(site := tmp_path / "site"))
    assert result.exit_code == 0 and "cannot link" not in result.output, result.output
    assert broken_addresses(site) == []
    assert leaked_solutions(site) == set()
    for lesson in course.glob("lectures/**/*.ipynb"):
        assert parsed(site / lesson.relative_to(course).with_suffix(".html")).select(".cell_output")

    page.set_viewport_size({"width": 390, "height": 800})
    visit = Visit(page, serve(site))
    formulas = 0
    for file in sorted(site.rglob("*.html")):
        visit.open(file.relative_to(site).as_posix())
        assert (visit.undrawn_formulas(), visit.sideways_scroll()) == ([], 0), file
        assert page.locator("[class^=geo-still]:visible").count() == 0, file
        formulas += page.locator(".math").count()
    for query, place in SEARCHES.items():
        visit.open(f"search.html?{urlencode({'q': query})}")
        assert place in page.locator("#results a").first.get_attribute("href"), query
    assert "Shift+Enter" not in parsed(site / "lectures/00_start.html").article.get_text()
    assert formulas > 900 and visit.faults == []
