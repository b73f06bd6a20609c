"""Time the marking desk's server on a large class. It fails if a mark ends up wrong."""

import json
import random
import re
import time
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from autograder.authoring.demo import HOMEWORK
from autograder.authoring.release import release
from autograder.authoring.samples import fill_in, right_answers
from autograder.batch.grade_class import Options, grade_class
from autograder.files.hashing import digest
from autograder.files.notebooks import cell_key
from autograder.files.writing import write_whole
from autograder.marks.marking import Question
from autograder.marks.scoring import Scorer
from autograder.store.course import Course
from autograder.store.homework import Homework
from autograder.store.new_course import init
from autograder.store.records import draft_path, write_record
from benchmarks.choices import Choices
from benchmarks.desk_client import Page, running_desk

_CELL, _STAND_IN = "choosing_k", "WRITTENANSWER"
_KEY = cell_key(HOMEWORK, _CELL)
_WORDS, _RUBRIC_CHANGES = 120, 5


def graded_class(root: Path, size: int) -> Homework:
    """One notebook is run. The others are copies, each with a written answer of its own."""
    init(root)
    homework = Homework(Course.open(root, shared=False), HOMEWORK)
    (master,) = release(homework).masters
    file, answers = f"{master.name}.ipynb", right_answers(master) | {_CELL: _STAND_IN}
    notebook = fill_in(homework.path("release") / file, answers)
    write_whole(homework.path("submitted", "sample") / file, json.dumps(notebook))
    (sample,) = grade_class(homework, Options()).records
    draft, rng = draft_path(homework, "sample").read_text("utf-8"), random.Random(0)
    words = re.findall(r"[a-z]+", Question(homework, _KEY).guide())
    with homework.course.gradebook():
        scorer = Scorer(homework)
        for student in (f"sample-{number:04}" for number in range(1, size)):
            text = " ".join(rng.choices(words, k=_WORDS))
            hashes = sample.answer_hashes | {_KEY: digest(text)}
            own = {"answer_hashes": hashes, "input_hashes": {file: digest(text)}}
            write_record(homework, scorer.score(student, sample.model_copy(update=own), {}))
            write_whole(draft_path(homework, student), draft.replace(_STAND_IN, text))
        scorer.ledger.commit()
    return homework


def mark_all(page: Page, size: int) -> None:
    """Everyone is given the second item."""
    started, saves, nexts = time.perf_counter(), [], []
    shown = page.send("mark/open")
    print(f"The first answer, from a cold start: {time.perf_counter() - started:.1f} s")
    for _ in range(size):
        answer, item = shown["answer"], shown["rubric"]["items"][1]
        saves.append(_timed(page, "mark/save", {"seen": answer["seen"], "items": [item["id"]]})[0])
        seconds, shown = _timed(page, "mark/open", after=answer["student"])
        nexts.append(seconds)
    _show("Saving a mark", saves)
    _show("The next answer", nexts)


def change_rubric(page: Page, size: int) -> float:
    """Returns the points that the second item is left with."""
    times = []
    for step in range(1, _RUBRIC_CHANGES + 1):
        rubric = page.send("mark/open")["rubric"]
        rubric["items"][1]["points"] = points = -step / 8
        times.append(_timed(page, "mark/rubric", rubric)[0])
    _show(f"A rubric change that moves {size} scores", times)
    return points


def _timed(page: Page, path: str, body: object = None, **params: str) -> tuple[float, Any]:
    started = time.perf_counter()
    reply = page.send(path, body, **params)
    return time.perf_counter() - started, reply


def _show(title: str, seconds: list[float]) -> None:
    figures = median(seconds), quantiles(seconds, n=20, method="inclusive")[-1], max(seconds)
    usual, most, longest = (f"{1000 * figure:.0f} ms" for figure in figures)
    print(f"{title}: median {usual}, 95% within {most}, longest {longest}", flush=True)


def each_request(scratch: Path, choices: Choices) -> None:
    size = max(choices.large, 2)
    print(f"The desk, with {size} answers to {HOMEWORK}", flush=True)
    homework = graded_class(scratch / "course", size)
    with running_desk(homework.course.root, HOMEWORK, _KEY) as page:
        mark_all(page, size)
        points = change_rubric(page, size)
    scores = [mark.score for mark in Question(homework, _KEY).marks().values()]
    if scores != [3 + points] * size:
        raise SystemExit("The marks in the gradebook are not those that were given.")
