"""What the class report says."""

import shutil
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.marks.score_changes import Move
from autograder.reports.class_figures import distribution
from autograder.reports.safe_html import markdown
from autograder.reports.similarity import search
from autograder.store.records import NotebookMarks, Record
from tests.reports.classes import key, record, sample_records
from tests.reports.test_similarity import UNUSUAL


def soup(page):
    return BeautifulSoup(page, "html.parser")


def text(element):
    return " ".join(element.get_text(" ").split())


def section(page, name):
    words = []
    for element in soup(page).find(id=name).find_next_siblings():
        if element.name == "h2":
            break
        words.append(text(element))
    return " ".join(words)


def test_it_says_who_needs_attention_and_whose_score_moved(reporter):
    records = sample_records(reporter.assignment, 20)
    moves = [
        Move(student=s, before=3, after=None, reasons=["why"]) for s in ("sample-0006", "gone")
    ]
    page = reporter.write(records, ["A warning."], moves)
    attention = section(page, "attention")
    assert "A warning. sample-0002 : The file handed in is a PDF" in attention
    assert "sample-0005 : Mark hw2_kmeans/choosing_k again" in attention
    assert "No work from 1 student sample-0003" in attention
    assert "sample-0006 3 → no score why gone 3" in section(page, "moves")


def test_the_figures_leave_out_the_excused_and_those_without_a_score(reporter):
    assign = reporter.assignment.teaching["assign"]
    teaching = {"assign": assign._replace(lesson="03_kmeans")}
    reporter = replace(reporter, assignment=replace(reporter.assignment, teaching=teaching))
    made = {"assign": [next(iter(assign.advice))] * 2}
    page = reporter.write(
        [
            record("right", {"test_assign": 3, "choosing_k": 3}),
            record("wrong", {"test_assign": 1}, mistakes=made),
            record("blank", {"test_assign": 0}, unanswered=[key("assign")]),
            record("away", {"test_assign": 0}, mistakes=made, excused=True),
            Record(student="absent", status="missing"),
        ]
    )
    assert "mean 2.3, lowest 0, highest 6. For the 3 students" in section(page, "scores")
    assert "0 to under 3: 2 students. 3 to under 6: 0 students." in soup(page).svg["aria-label"]
    assert "assign 33% 1 of 3, 1 blank 1.3 / 3" in section(page, "exercises")
    assert "choosing_k 100% 1 of 1, 2 to mark" in section(page, "exercises")
    assert "told assign 1 " in section(page, "mistakes")
    assert "away excused 0" in section(page, "students")
    assert "Revisit lectures/03_kmeans.ipynb" in section(page, "mistakes")
    assert not soup(page).select("a[href$='.ipynb']")


def test_blanks_alone_give_a_written_question_no_pass_rate(reporter):
    blank = record("blank", {"choosing_k": 0}, unanswered=[key("choosing_k")])
    page = reporter.write([blank, record("wrote", {}, status="needs-marking")])
    assert "choosing_k 1 blank, 1 to mark – / 3" in section(page, "exercises")


def test_plain_test_cells_have_pass_rates(plain_reporter):
    records = [
        record(str(score), {}, marks={"extra": NotebookMarks(scores={"test_double": score})})
        for score in (4, 3)
    ]
    assert "extra/test_double 50% 1 of 2 3.5 / 4" in section(
        plain_reporter.write(records), "exercises"
    )


def test_a_class_with_no_score_has_a_report(reporter):
    page = reporter.write([Record(student="absent", status="missing")])
    assert "absent missing" in section(page, "students")
    assert soup(page).svg is None


@given(st.lists(st.floats(-5, 2000), min_size=1), st.integers(0, 4000))
def test_every_score_is_in_one_bar(scores, quarters):
    full = quarters / 4
    counts = distribution([record("sample", {"cell": s}) for s in scores], full).counts
    assert sum(counts.values()) == len(scores)
    assert len(counts) <= 13
    assert not full or counts[full] == sum(score >= full - 1e-6 for score in scores)


def test_a_flag_changes_no_score_and_is_no_proof(reporter):
    records = sample_records(reporter.assignment, 20)
    page, sheet = reporter.write(records), reporter.folder.rows()
    assert "no proof" in section(page, "similar")
    assert sorted(len(group.summary("bdi")) for group in soup(page).select(".group")) == [2, 4]
    reporter.write([r.model_copy(update={"code": {}}) for r in records])
    assert reporter.folder.rows() == sheet


def test_a_large_group_names_a_few_and_shows_all(reporter):
    records = sample_records(reporter.assignment, 60)
    for each in records[20:29]:
        each.code[key("lloyd")] = UNUSUAL
    group = max(soup(reporter.write(records)).select(".group"), key=lambda g: len(g.summary("bdi")))
    assert "Sample Student 26 and 3 more in lloyd" in text(group.summary)
    assert len(group.find("h3", string="lloyd").find_next("div")("figure")) == 9


def test_the_bars_of_a_norm_keep_their_height():
    bars = soup(markdown(r"$\frac12 \lVert x \rVert$"))("mo", string="‖")
    assert [bar["stretchy"] for bar in bars] == ["false", "false"]


@pytest.mark.parametrize(
    "damage", [lambda b: b[:80], lambda b: b"\xff", lambda b: b.replace(b"0011", b"0017")]
)
def test_the_page_is_the_same_after_damage_to_the_cache(reporter, damage):
    records = sample_records(reporter.assignment, 20)
    page, cache = reporter.write(records), reporter.page.parent / "cache/similar"
    whole = cache.read_bytes()
    cache.write_bytes(damage(whole))
    assert cache.read_bytes() != whole
    assert reporter.write(records) == page
    assert cache.read_bytes() == whole


def test_it_searches_again_only_when_answers_or_lessons_change(plain_reporter, monkeypatch):
    records = [record(s, {}, code={"points/assign": UNUSUAL}) for s in ("one", "two")]
    page = plain_reporter.write(records)
    assert "Group 1" in page
    with monkeypatch.context() as patch:
        patch.setattr(search, "find_groups", None)
        assert plain_reporter.write(records) == page
    (lectures := plain_reporter.course.root / "lectures").mkdir()
    (lectures / "lesson.py").write_text(UNUSUAL)
    (lectures / "damaged.ipynb").write_text("[")
    assert "Group 1" not in plain_reporter.write(records)
    shutil.rmtree(lectures)
    records[0].code["points/assign"] = "pass"
    assert "Group 1" not in plain_reporter.write(records)


def test_exercises_name_their_lessons_where_these_differ(reporter):
    teaching = dict(reporter.assignment.teaching)
    teaching["centroid"] = teaching["centroid"]._replace(lesson="01_angles")
    reporter = replace(reporter, assignment=replace(reporter.assignment, teaching=teaching))
    rates = section(reporter.write([record("sample", {"test_centroid": 1})]), "exercises")
    assert "centroid lectures/01_angles.ipynb 100%" in rates
    assert "variance lectures/03_kmeans.ipynb" in rates
