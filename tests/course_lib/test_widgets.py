"""The widgets' Python side. tests/browser/test_lecture_widgets.py runs their scripts."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from ipywidgets import widget_serialization

from course_lib.plots import plot_clusters
from course_lib.widgets import Flipbook, LloydBoard, Question, Quiz, base, right, wrong
from tests.lessons.running import alt_texts

CORNERS = [[0, 0], [0, 1], [4, 0], [4, 1]]


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def draw(k):
    return plot_clusters(CORNERS, np.arange(4) % k, alt=f"{k} clusters")


def test_a_widget_shows_its_still_and_state_and_then_a_link_to_the_kernel(monkeypatch):
    shown = []
    monkeypatch.setattr(base, "publish_display_data", lambda data, *_: shown.append(data))
    board = LloydBoard(CORNERS, [[2, 0], [2, 1]], xlabel="</script>")
    board._ipython_display_()
    page, view = shown
    assert board.still_class in page["text/html"] and page["text/html"].count("</script>") == 1
    assert "cost 16.0" in alt_texts(page["text/html"])[0]
    assert plt.get_fignums() == []

    model = view["application/vnd.jupyter.widget-view+json"]["model_id"]
    link = widget_serialization["from_json"](f"IPY_MODEL_{model}", None)
    link.set_state({"changes": {"centers": [[1, 1]]}})
    assert board.centers == [[1, 1]]
    board.centers = np.array([[3, 3]])
    assert link.changes == {"centers": [[3, 3]]}


def test_a_script_holds_each_imported_module_once():
    text = base.script("lloyd.js")
    assert "\nimport " not in text
    assert text.count("function escapeHtml") == 1


def test_centers_can_be_set_from_an_array():
    board = LloydBoard(CORNERS, [[0, 0]])
    board.centers = np.array([[2, 0.5]])
    assert board.get_state()["centers"] == [[2, 0.5]]
    assert "cost 17.0" in board.still()


@pytest.mark.parametrize(
    ("centers", "message"),
    [(np.ones((7, 2)), "up to 6 centers"), ([[1, 2, 3]], "2 columns"), ([], "empty")],
)
def test_the_board_refuses_centers_it_cannot_draw(centers, message):
    with pytest.raises(ValueError, match=message):
        LloydBoard(CORNERS, centers)


def test_a_flipbook_draws_every_value_and_rests_on_its_start():
    book = Flipbook(draw, [1, 2, 4], label="k", start=4)
    assert [frame["alt"] for frame in book.frames] == ["1 clusters", "2 clusters", "4 clusters"]
    assert len({frame["src"] for frame in book.frames}) == 3
    assert alt_texts(book.still()) == ["4 clusters"]
    assert plt.get_fignums() == []


@pytest.mark.parametrize(
    ("drawing", "values", "start", "message"),
    [
        (draw, [1], None, "at least two"),
        (draw, [1, 2], 3, "start must be one of"),
        (lambda _: plt.figure(), [1, 2], None, "no alt text"),
    ],
)
def test_a_faulty_flipbook_is_refused(drawing, values, start, message):
    with pytest.raises(ValueError, match=message):
        Flipbook(drawing, values, label="k", start=start)


@pytest.mark.parametrize(
    "choices",
    [
        [right("a", "because")],
        [wrong("a", "because"), wrong("b", "because")],
        [right("a", "because"), right("b", "because")],
        [right("a", "because"), wrong("b", " ")],
    ],
)
def test_a_question_needs_one_right_choice_and_all_its_reasons(choices):
    with pytest.raises(ValueError, match="Which"):
        Question("Which?", choices)


def test_the_quizs_still_explains_every_choice():
    choices = [right("Yes", "1 < 2"), wrong("No", "Count again")]
    still = Quiz([Question("Is `a<b`?", choices)]).still()
    assert "<code>a&lt;b</code>" in still
    assert "✓ Right. 1 &lt; 2" in still
    assert "✗ No. Count again" in still
