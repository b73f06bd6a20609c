"""A quiz that marks itself, and says why each answer is right or wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import traitlets

from autograder.checks.verdict import templates, with_code_spans
from course_lib.widgets.base import LessonWidget, script, stylesheet


@dataclass(frozen=True)
class Choice:
    text: str
    why: str
    is_right: bool


def right(text: str, why: str) -> Choice:
    return Choice(text, why, is_right=True)


def wrong(text: str, why: str) -> Choice:
    return Choice(text, why, is_right=False)


@dataclass(frozen=True)
class Question:
    """All texts are plain, except that what stands between backticks is set as code."""

    prompt: str
    choices: Sequence[Choice]

    def __post_init__(self) -> None:
        if len(self.choices) < 2 or sum(choice.is_right for choice in self.choices) != 1:
            raise ValueError(f"{self.prompt!r} needs one right choice and at least one wrong one")
        if not all(choice.why.strip() for choice in self.choices):
            raise ValueError(f"every choice of {self.prompt!r} must say why")


class Quiz(LessonWidget):
    """Counts the questions that were answered right at the first try.

    The browser remembers the answers, until "Start again".
    """

    _esm = script("quiz.js")
    _css = stylesheet("quiz.css")

    questions: Any = traitlets.List().tag(sync=True)

    def __init__(self, questions: Sequence[Question]) -> None:
        if not questions:
            raise ValueError("a quiz needs at least one question")
        super().__init__(questions=[_as_html(question) for question in questions])

    def still(self) -> str:
        return templates(__package__).get_template("quiz.html").render(questions=self.questions)


def _as_html(question: Question) -> dict[str, Any]:
    choices = [
        {"text": with_code_spans(c.text), "why": with_code_spans(c.why), "isRight": c.is_right}
        for c in question.choices
    ]
    return {"prompt": with_code_spans(question.prompt), "choices": choices}
