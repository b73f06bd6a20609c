"""A problem's answer boxes, used as a student does."""

import pytest
from playwright.sync_api import expect

from course_lib.problems import ProblemSheet
from course_lib.widgets.base import script
from tests.browser.bare_widget import show_widget

pytestmark = pytest.mark.browser

# The answer, its decimal places, and what each way of typing is told.
TYPED = [
    ([0.75], None, "right", ["3/4", " 6 / 8 ", ".75", "0,75", "75%", "¾", "p = 0.75", "0.750."]),
    ([-1.5], None, "right", ["−1.5", "-3/2", "3/-2", "- 1.5", "-1 1/2", "-1½", "(-1.5)", "-15e-1"]),
    ([1 / 3], None, "right", ["1/3", "0.333", "0.33333"]),
    ([1 / 3], None, "close", ["0.33", "0.3"]),
    ([1 / 3], None, "wrong", ["0.334", "333/1000", "0", "3"]),
    ([36 / 37], None, "right", ["97.3%", "0.973…", r"$\frac{36}{37}$", "(a) share: about 0.973"]),
    ([36 / 37], None, "close", ["97%"]),
    ([36 / 37], None, "wrong", ["97.4%"]),
    ([-70, 330], None, "right", ["-70 to 330", "from -70 g to 330 g"]),
    ([1, 0.2], None, "right", ["H(x) = 1, H(x | y) = 0.2", "s = 1 & standard error = 1/5"]),
    ([8, 20], None, "right", ["8am, 8pm", "8 a.m. and 20:00"]),
    ([6], None, "right", ["c > 6", "6 times"]),
    ([6], None, "unread", ["c < 6", "minus 6", "6 thousand"]),
    ([1400], None, "right", ["1400", "1,400", "1 400", "1400.0", "1400 minutes"]),
    ([1400], None, "wrong", ["1401", "-1400", "1400.4"]),
    ([0.5**0.5], 2, "right", ["0.71", "0.707", "1/√2", "sqrt(2)/2", "≈ 0.71"]),
    ([0.5**0.5], 2, "close", ["0.7", "0.72", "0.70"]),
    ([0.5**0.5], 2, "wrong", ["0.75", "1", "-0.71"]),
    ([95.0997], 1, "right", ["95.1", "95.1°", "95.1 degrees", "95.10"]),
    ([95.0997], 1, "close", ["95"]),
    ([23.5], 1, "right", ["23:30", "23.5 h"]),
    ([1, -2.5], None, "right", ["1, -2.5", "(1,-5/2)", "[1 -2.5]", "1; -2,5", "1 and -2.5"]),
    ([1, -2.5], None, "right", ["x = 1, y = -2.5", "np.array([1. , -2.5])", "{1, −2½}", "1,-2.5,"]),
    ([1, 200], None, "right", ["1,200"]),
    ([1, 0.5], None, "right", ["1 1/2"]),
    (
        [1, 2, 3, 4],
        None,
        "right",
        ["[[1, 2], [3, 4]]", "(1,2),(3,4)", "1 2; 3 4", "c0=(1,2) c1=(3,4)"],
    ),
    ([1, 2], None, "wrong", ["2, 1", "1, 3"]),
    ([1, 2], None, "unread", ["1", "1, 2, 3", "one, two", "1/0, 2", "1, 1+1", "<b>1</b>, 2", "()"]),
    ([0], None, "unread", ["-", "/", "0/0", "%", "."]),
    ([0], None, "blank", ["", "  "]),
]
JUDGE = """async ([script, cases]) => {
    const blob = new Blob([script], { type: "text/javascript" });
    const { judge } = await import(URL.createObjectURL(blob));
    return cases.map(([typed, values, places]) => [typed, judge(typed, { values, places })[0]]);
}"""


def test_answers_are_read_as_people_type_them(page):
    cases = [[text, values, places] for values, places, _, texts in TYPED for text in texts]
    wanted = [[text, mark] for _, _, mark, texts in TYPED for text in texts]
    assert page.evaluate(JUDGE, [script("typed_numbers.js"), cases]) == wanted


def test_a_problem_is_checked_solved_and_drawn_again(page):
    show_widget(page, boxes := ProblemSheet("lecture03_kmeans").answer("centre"))
    expect(page.locator("#still")).to_be_hidden()
    centroid, verdicts = page.get_by_label("(a) Centroid"), page.locator(".geo-verdict")
    solution = page.locator("main details > div")
    (x, y), new = (draw["answers"][0]["values"] for draw in boxes.draws[:2])
    assert x != y and [x, y] != new
    for typed, told in [
        (f"{y}, {x}", "another order"),
        (f"{x}, 99", "entry 2"),
        (f"{x}", "needs 2 numbers"),
        ("<i>x</i>", "“<i>x</i>” is not a number"),
        (f"({x}, {y})", "✓ Right"),
    ]:
        centroid.fill(typed)
        centroid.press("Enter")
        expect(verdicts.first).to_contain_text(told)
    expect(solution).to_be_hidden()
    page.locator("main summary").click()
    expect(solution).to_contain_text(f"The centroid is ({x:g},")

    page.get_by_role("button", name="New numbers").click()
    expect(page.locator(".geo-statement")).to_contain_text("A cluster holds")
    expect(solution).to_be_hidden()
    expect(solution).to_contain_text(f"The centroid is ({new[0]:g},")
    centroid.fill(str(new))
    page.get_by_role("button", name="Check").click()
    expect(verdicts).to_have_text(["✓ Right.", "Not answered yet.", "Not answered yet."])
