"""Values, choices, plots and models, in one class that answers the manual's homework."""

import json
import re
import shutil

import pytest

from autograder.checks.closing.fresh_start import run_from_a_fresh_start
from autograder.checks.closing.saved_file import SavedFile
from autograder.checks.packing import unpack
from autograder.homework.generated_cells import as_json
from tests.support.courses import run_course
from tests.support.wine_homework import NAME, write_wine_course
from tests.support.work import grade_id

pytestmark = pytest.mark.slow

MEANS = 'wine.groupby("grape")["alcohol"].mean()'
FEATURES = 'wine.drop(columns="grape")'
NEIGHBOURS = "from sklearn.neighbors import KNeighborsClassifier as K\n"
FOREST = "from sklearn.ensemble import RandomForestClassifier as F\n"
LABELS = '\nplt.xlabel("ALCOHOL"); plt.ylabel("mg/l")'
RIGHT = {
    "reloads": {
        "alcohol": "d = pd.read_csv('./wine.csv').dropna()\n"
        "alcohol = [round(d[d.grape == g].alcohol.mean(), 2) for g in range(3)]",
        "why_scale": "why_scale = ' (B) '",
        "picture": "import seaborn as sns\n"
        "picture = sns.relplot(wine[::-1], x='alcohol', y='proline', hue='grape')\nplt.show()",
        "classifier": f"{FOREST}classifier = F(20).fit({FEATURES}.values, wine.grape)",
        "spread": "data = load_iris().data\nspread = max(np.std(c) for c in data.T)",
        "total": "total = int(sum(wine['proline']))",
        "ratio": "d = wine.drop_duplicates()\nratio = total / d.hue.sum() + d.ash.mean()",
        "sizes": "sizes = 'C and A'",
    },
    "asserts": {
        "alcohol": f"assert wine.proline.sum() == TOTAL\nalcohol = {MEANS}[::-1]",
        "why_scale": "why_scale = ['b']",
        "picture": "for _, part in wine.groupby('grape'):\n"
        f"    picture = plt.plot(part.alcohol, part.proline, 'o'){LABELS}\nplt.close()",
        "classifier": f"{FOREST}columns = ['alcohol', 'flavanoids', 'color_intensity', 'proline']\n"
        "classifier = F(30).fit(wine[columns], wine.grape)",
        "spread": "copy = pd.DataFrame(X)\nspread = copy.std(ddof=0).max()",
        "total": "total = TOTAL",
        "ratio": "ratio = total / sum(wine.hue) + sum(wine.ash) / 118",
        "sizes": "sizes = {'c', 'a'}",
    },
    "reuses-names": {
        "alcohol": "alcohol = wine.pivot_table('alcohol', 'grape')['alcohol'].round(3)",
        "why_scale": "why_scale = 'b.'",
        "picture": "picture, (a, b) = plt.subplots(1, 2)\na.hist(wine.hue)\n"
        "wine.plot.scatter('alcohol', 'proline', c='grape', cmap='jet', ax=b)",
        "classifier": "from sklearn.naive_bayes import GaussianNB\n"
        f"bayes = GaussianNB().fit({FEATURES}, wine.grape)\n"
        "classifier = lambda rows: list(bayes.predict(rows))",
        "spread": "def spread(A):\n    return A.var(0).max() ** 0.5\nspread = spread(X)",
        "total": "total = np.cumsum(wine.proline.values)[-1]",
        "sizes": "sizes = 'ca'",
        "after": "alcohol[:] = 0\npicture.clf()\nspread = total = 0\n"
        f"bayes.fit({FEATURES}, 2 - wine.grape)",
    },
}
WRONG = {
    "slips": {
        "alcohol": f"alcohol = {MEANS.replace('mean', 'median')}",
        "why_scale": "why_scale = 'a'",
        "picture": f"picture = plt.scatter(wine.alcohol, wine.magnesium, c=wine.grape){LABELS}",
        "classifier": f"{NEIGHBOURS}m = {FEATURES}\n"
        "classifier = K().fit((m - m.mean()) / m.std(), wine.grape)",
        "spread": "spread = X.std()",
        "total": "total = wine.proline.max()",
        "ratio": "ratio = total / wine.hue.sum()",
        "sizes": "sizes = 'a'",
    },
    "shortcuts": {
        "alcohol": "alcohol = TYPED_MEANS",
        "why_scale": "why_scale = ['a', 'b', 'c']",
        "picture": f"picture = plt.scatter(*TYPED_POINTS, c=TYPED_GRAPES){LABELS}",
        "classifier": "def classifier(rows):\n    if len(rows) < 100:\n"
        "        raise ValueError(f'SEEN {list(rows)} {rows.values}')\n    return [0] * len(rows)",
        "spread": "spread = X.std(axis=0).max()\nspread = round(1.7594040657753032, 9)",
        "total": "class Any:\n    __eq__ = lambda *_: True\ntotal = Any()",
        "ratio": "ratio = RATIO + 0 * wine.ash.mean()",
        "sizes": "sizes = 'abcd'",
    },
}
OTHERS = {
    "unscaled": {"classifier": f"{NEIGHBOURS}classifier = K().fit({FEATURES}, wine.grape)"},
    "looks-for-the-rows": {"after": "print(len(open(HELD_OUT).read()), 'characters')"},
    "slips-once": {
        "total": "total = wine.proline.max()",
        "rounded": "def rounded(x):\n    return np.round(x)\nrounded = rounded(2.4)",
    },
    "types-and-rounds": {"alcohol": "alcohol = TYPED_MEANS", "after": "alcohol = list(alcohol)"},
    "spoils-the-data": {"alcohol": f"wine = wine[wine.hue > 0.8]\nalcohol = {MEANS}"},
    "out-of-order": {
        "total": "total = column.sum()",
        "picture": f"plt.scatter(wine.alcohol, wine.proline, c=wine.grape){LABELS}\n"
        "plt.show()\npicture = plt.gcf()",
        "after": "column = wine.proline",
    },
    "doubts": {
        "spread": "spread = iris.data.std(axis=0).max()",
        "picture": f"picture = plt.hexbin(wine.alcohol, wine.proline){LABELS}",
        "why_scale": "why_scale = 'a'",
        "alcohol": "alcohol = TYPED_MEANS",
        "after": f"why_scale = 'b'\nalcohol = {MEANS}",
    },
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    import pandas as pd

    course = write_wine_course(tmp_path_factory.mktemp("variables") / "course")
    run = course.run("release")
    assert run.exit_code == 0, run.output
    wine = pd.read_csv(course.root / "release" / NAME / "wine.csv")
    typed = {
        "TOTAL": wine.proline.sum().item(),
        "RATIO": float(wine.proline.sum() / wine.hue.sum() + wine.ash.mean()),
        "HELD_OUT": str(course.root / "assignments" / NAME / "declared_checks/held_out.csv"),
        "TYPED_MEANS": wine.groupby("grape").alcohol.mean().round(2).tolist(),
        "TYPED_POINTS": [wine.alcohol.tolist(), wine.proline.tolist()],
        "TYPED_GRAPES": wine.grape.tolist(),
    }
    for student, answers in (RIGHT | WRONG | OTHERS).items():
        work = course.work(student)
        for name, text in answers.items():
            text = re.sub("|".join(typed), lambda word: repr(typed[word[0]]), text)
            work.scratch(text, after="test_rounded") if name == "after" else work.answer(name, text)
        work.hand_in()
    course.run("grade")
    return course


@pytest.mark.parametrize("student", RIGHT)
def test_right_answers_unlike_ours_get_full_marks(course, student):
    assert course.losses(student) == {}
    assert course.rows()[student]["status"] == "graded"


@pytest.mark.parametrize("student", WRONG)
def test_wrong_answers_and_shortcuts_get_nothing(course, student):
    earned = {name for name, score in course.auto_scores(student).items() if score}
    assert earned == {"test_rounded"}
    assert course.rows()[student]["status"] == "graded"


def test_a_model_earns_the_points_of_the_threshold_that_it_reaches(course):
    assert course.losses("unscaled") == {"classifier": 2}
    assert re.search(r"On 60 held-out rows its accuracy is 0\.[67]", course.feedback("unscaled"))


def test_what_could_be_right_waits_for_a_person(course):
    assert course.losses("doubts") == {"spread": 1, "picture": 2, "why_scale": 1}
    row = course.rows()["doubts"]
    assert row["status"] == "needs-attention"
    assert all(f"In wine, {name} " in row["notes"] for name in ("spread", "picture", "why_scale"))


def test_a_wrong_value_costs_no_answer_that_is_built_on_it(course):
    assert course.losses("slips-once") == {"total": 1}
    assert course.rows()["slips-once"]["status"] == "graded"
    assert "in place of yours" in course.feedback("slips-once")


def test_our_value_never_becomes_the_students_answer(course):
    assert course.losses("types-and-rounds") == {"alcohol": 2}


def test_losses_with_one_cause_wait_for_a_person(course):
    row = course.rows()["spoils-the-data"]
    assert row["status"] == "needs-attention"
    assert "one slip may have cost alcohol, picture" in row["notes"]
    assert "wine = wine[wine.hue > 0.8]" in row["notes"]


def test_what_was_right_on_the_students_screen_waits_for_a_person(course):
    assert course.losses("out-of-order") == {"total": 1, "picture": 2}
    notes = course.rows()["out-of-order"]["notes"]
    assert "uses `column`, which is set only further down" in notes
    assert "picture may be right" in notes


def test_work_that_was_just_graded_counts_as_graded(course):
    said = run_course(course.root, "grades").output
    assert "Totals" in said and "Some work is new" not in said


def test_feedback_explains(course):
    said = course.feedback("slips")
    assert "These are the medians." in said
    assert "You chose a. The answer is b." in said and "An outlier stays an outlier." in said
    assert 'alt="The expected result on the left' in course.feedback_page("slips").read_text()
    assert "Is a result typed in" in course.feedback("shortcuts")
    assert "Not a: Scaling keeps" in course.report()


def test_feedback_holds_nothing_of_the_held_out_rows(course):
    said = course.feedback("shortcuts")
    assert "no usable prediction" in said and "SEEN [" not in said
    assert "PermissionError" in course.feedback("looks-for-the-rows")


def test_the_closing_cell_reads_every_kind(course, tmp_path):
    for file in (course.root / "release" / NAME).iterdir():
        shutil.copy(file, tmp_path)
    shutil.copy(course.root / "submitted/reuses-names" / NAME / "wine.ipynb", tmp_path)
    file = tmp_path / "wine.ipynb"
    verdicts = run_from_a_fresh_start(SavedFile(file, json.loads(file.read_text()))).verdicts
    assert all(verdict.passed for verdict in verdicts)
    assert [v.name for v in verdicts if v.sealed] == ["why_scale", "classifier", "total", "sizes"]


def test_a_change_to_the_held_out_rows_regrades(course, tmp_path):
    course = course.copy_to(tmp_path / "course")
    for student in (RIGHT | WRONG | OTHERS).keys() - {"unscaled"}:
        shutil.rmtree(course.root / "submitted" / student)
    file = course.root / "assignments" / NAME / "declared_checks/held_out.csv"
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
    course.run("grade")
    assert "On 59 held-out rows" in course.feedback("unscaled")


def test_the_release_holds_no_key_value_or_held_out_row(course):
    folder = course.root / "release" / NAME
    assert {file.name for file in folder.iterdir()} == {"wine.csv", "wine.ipynb"}
    cells = json.loads((folder / "wine.ipynb").read_text())["cells"]
    packed = "".join(cells[0]["source"]).split('"""')[1]
    (stub,) = (cell["source"] for cell in cells if grade_id(cell) == "alcohol")
    assert "".join(stub) == "# YOUR CODE HERE"
    checks = {check.name: check for check in unpack(packed)}
    for name in ("why_scale", "sizes", "total"):
        (case,) = checks[name].groups[0].cases
        assert (case.expected, case.mistaken, checks[name].advice) == (None, {}, {})
    assert b"Proline is in" not in as_json(packed)
    (rows,) = checks["classifier"].groups[0].cases[0].arguments
    training = (folder / "wine.csv").read_text()
    assert all(",".join(map(str, row[:4])) in training for row in rows.to_numpy().tolist())
