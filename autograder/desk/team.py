"""The team page: markers' links and shares, their means, and every change to a question."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints
from starlette.responses import Response

from autograder.desk.links import INSTRUCTOR
from autograder.desk.marking import graded_questions
from autograder.desk.pages import Visit, route
from autograder.files.errors import CannotRun

_CHANGES_AT_FIRST = 30


class Member(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
    share: Annotated[int, Field(ge=0, le=100)] | None = None


def team(visit: Visit) -> Response:
    rows, problems = graded_questions(visit)
    team = visit.desk.links.team()
    return visit.render("team.html", team=team, homework=rows, problems=problems)


def history(visit: Visit) -> Response:
    queue = visit.queue
    most = 10**6 if "all" in visit.params else _CHANGES_AT_FIRST
    actions = queue.question.actions(most + 1)
    return visit.render(
        "history.html",
        place={"homework": queue.answers.homework.name, "key": queue.key},
        cell=queue.excerpts.cell,
        actions=actions[:most],
        has_more=len(actions) > most,
        handle=queue.answers.handle,
    )


def make_link(visit: Visit, member: Member) -> dict[str, Any]:
    """It takes the place of any that this marker had."""
    if member.name.casefold() == INSTRUCTOR.casefold():
        raise CannotRun("That name is yours. Give the marker another.")
    token = visit.desk.links.make(member.name)
    visit.desk.links.revoke(member.name, but=token)
    return {"path": f"/t/{token}/questions"}


def revoke(visit: Visit, member: Member) -> None:
    """The link that is in use stays, so that the instructor is never shut out."""
    visit.desk.links.revoke(member.name, but=visit.params["token"])


def set_share(visit: Visit, member: Member) -> None:
    visit.desk.links.set_share(member.name, member.share or None)


ROUTES = [
    route("/team", team),
    route("/team/history", history),
    route("/team/link", make_link, Member),
    route("/team/revoke", revoke, Member),
    route("/team/share", set_share, Member),
]
