"""What a sheet's notebook calls: answer boxes for a problem, and pages to print."""

from base64 import b64encode
from dataclasses import asdict
from typing import Any

import traitlets
from IPython.display import HTML

from course_lib.problems.pages import html, render
from course_lib.problems.problem import Draw, Problem, read_sheet
from course_lib.widgets.base import LessonWidget, script, stylesheet

# Drawn in advance, so that "New numbers" needs no kernel.
_DRAWS = 8
_SEEDS_TRIED = 200


class ProblemSheet:
    """A problem sheet or a practice exam, such as `ProblemSheet("lecture03_kmeans")`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.opening, self.problems = read_sheet(name)

    @property
    def is_exam(self) -> bool:
        return self.name.startswith("exam")

    @property
    def solution_title(self) -> str:
        return "Marking scheme" if self.is_exam else "Worked solution"

    def answer(self, problem: str, seed: int = 0) -> "AnswerBoxes":
        """Boxes that check the problem as it is printed. Another `seed` gives other numbers."""
        if problem not in self.problems:
            raise ValueError(f"{self.name} has no {problem!r}, only {', '.join(self.problems)}.")
        return AnswerBoxes(self.problems[problem], seed, self.solution_title)

    def page(self, *, solutions: bool = False, seed: int = 0) -> str:
        """A whole HTML page, laid out for paper."""
        return render(
            "page.html",
            sheet=self,
            title=self.opening.partition("\n")[0].removeprefix("# "),
            drawn=[(problem.title, problem.draw(seed)) for problem in self.problems.values()],
            solutions=solutions,
            seed=seed,
            style=stylesheet("problem.css"),
        )

    def printable(self, seed: int = 0) -> HTML:
        """Links to two pages to print: the questions, and their solutions."""
        pages = [self.page(solutions=solutions, seed=seed) for solutions in (False, True)]
        encoded = [b64encode(page.encode()).decode() for page in pages]
        return HTML(render("links.html", sheet=self, pages=encoded))


class AnswerBoxes(LessonWidget):
    """Checks a problem's numbers, shows its solution on request, and offers new numbers."""

    _esm = script("problem.js")
    _css = stylesheet("problem.css")

    draws: Any = traitlets.List().tag(sync=True)
    solution_title = traitlets.Unicode().tag(sync=True)

    def __init__(self, problem: Problem, seed: int, solution_title: str) -> None:
        different: dict[str, Draw] = {}
        for each in range(seed, seed + _SEEDS_TRIED):
            draw = problem.draw(each)
            different.setdefault(draw.statement, draw)
            if len(different) == _DRAWS:
                break
        draws = [_as_html(draw) for draw in different.values()]
        if seed == 0:
            draws[0]["statement"] = ""  # It is in the cell above.
        super().__init__(draws=draws, solution_title=solution_title)

    def still(self) -> str:
        return render("still.html", draw=self.draws[0], title=self.solution_title)


def _as_html(draw: Draw) -> dict[str, Any]:
    answers = [asdict(answer) for answer in draw.answers]
    return {"statement": html(draw.statement), "solution": html(draw.solution), "answers": answers}
