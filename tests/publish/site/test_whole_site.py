"""The site of the whole course, as `course init` gives it."""

from urllib.parse import urlencode

import pytest

from tests.publish.site.reading import Visit, broken_addresses, leaked_solutions, parsed
from tests.support.courses import run_course

SEARCHES = {
    "Gower's distance": "labs/07_mixed_data.html#",
    "k-means": "lectures/03_kmeans.html#",
    "mahalanobis": "labs/05_comparing_groups.html#mahalanobis-distance",
}


@pytest.mark.slow
@pytest.mark.browser
def test_every_page_is_whole_on_a_phone_and_asks_nothing_of_other_hosts(tmp_path, page, serve):
    assert run_course(tmp_path, "init", "course").exit_code == 0
    result = run_course(course := tmp_path / "course", "site", str(site := tmp_path / "site"))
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
