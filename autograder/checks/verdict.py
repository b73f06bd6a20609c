"""What a check concludes, and how that reads as text and as HTML."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup, escape


@dataclass(frozen=True)
class Place:
    """A line of the student's code."""

    function: str
    line: int
    """Its number in the cell."""
    code: str
    values: list[str] = field(default_factory=list)
    """What the names on it held."""


@dataclass(frozen=True)
class Finding:
    """Something that running the answer showed about why it fails."""

    kind: str
    """A name for the slip that holds across exercises, or ""."""
    text: str
    places: list[Place] = field(default_factory=list)


@dataclass(frozen=True)
class Problem:
    """Why one group of cases failed."""

    group: str
    """The edge case's title, or "" for the ordinary inputs."""
    message: str
    inputs: dict[str, str] = field(default_factory=dict)
    expected: str = ""
    got: str = ""
    printed: str = ""
    picture: str = ""
    mistake: str = ""
    advice: str = ""
    raised: bool = False
    stopped: str = ""
    """Why the call was stopped, if it was."""
    lacks: str = ""
    """The module, file or permission for want of which it raised."""
    findings: list[Finding] = field(default_factory=list)
    as_judged: "Problem | None" = None
    """The problem on the drawn input, where this one shows a smaller."""
    costs: float = 0
    """The points that it costs, where those are not its group's."""


@dataclass(frozen=True)
class Verdict:
    name: str
    score: float
    points: float
    attempted: bool = True
    problems: list[Problem] = field(default_factory=list)
    stand_ins: list[str] = field(default_factory=list)
    """Earlier exercises whose reference was called in place of the student's function."""
    note: str = ""
    """Shown also where nothing is wrong, such as the reasons for a choice's options."""
    sealed: bool = False
    """Whether it passed a check of its form alone. Its score is then only the most it can get."""

    @property
    def passed(self) -> bool:
        return self.score == self.points

    @property
    def mark(self) -> str:
        if self.sealed:
            return "✎"
        return "✓" if self.passed else "○" if not self.attempted else "◐" if self.score else "✗"

    def as_text(self) -> str:
        return templates().get_template("verdict.txt").render(verdict=self).strip()

    def as_html(self, suggest_hint: bool = False) -> Markup:
        template = templates().get_template("verdict.html")
        return Markup(template.render(verdict=self, suggest_hint=suggest_hint))


def with_code_spans(text: str) -> Markup:
    """Escape text, and set what stands between backticks as code."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return escape(text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(piece) if i % 2 else piece for i, piece in enumerate(pieces))


@cache
def templates(package: str = "autograder.checks", **options: Any) -> jinja2.Environment:
    """Those in a package's templates/ folder. In HTML, all but `Markup` is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=jinja2.select_autoescape(["html"]),
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    environment.filters |= {"number": "{:g}".format, "code_spans": with_code_spans}
    return environment
