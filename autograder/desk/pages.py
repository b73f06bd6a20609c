"""Declare a page or an action of the desk. It is the instructor's alone, unless it says not."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from autograder.desk.answer_queue import AnswerQueue
from autograder.desk.answers import Answers
from autograder.desk.links import Marker
from autograder.desk.state import Desk
from autograder.reports.rendering import templates_of

LARGEST_BODY = 500_000


@dataclass(frozen=True)
class Visit:
    desk: Desk
    marker: Marker
    root: str
    """Where this person's addresses start: "/t/TOKEN"."""
    params: dict[str, str]
    """Those of the path and of the query."""

    @property
    def answers(self) -> Answers:
        """Of the homework that the parameter `homework` names."""
        return self.desk.answers(self.params.get("homework", ""))

    @cached_property
    def queue(self) -> AnswerQueue:
        """Of the question that the parameters `homework` and `key` name."""
        return self.desk.queue(self.params.get("homework", ""), self.params.get("key", ""))

    def render(self, template: str, **values: Any) -> HTMLResponse:
        return HTMLResponse(render(template, root=self.root, marker=self.marker, **values))


def route(
    path: str,
    handler: Callable[..., Any],
    body: type[BaseModel] | None = None,
    *,
    for_markers: bool = False,
) -> Route:
    """GET calls `handler(visit)`. With a `body`, it is POST, and calls `handler(visit, body)`.

    A plain function runs on the desk's thread. A coroutine must reach the gradebook and the
    answers through `visit.desk.call`. What is returned is sent as JSON, unless it is a Response.
    """

    async def respond(request: Request) -> Response:
        desk, marker = request.app.state.desk, request.state.marker
        if not for_markers and not marker.is_instructor:
            raise HTTPException(403, "Only the instructor may open this.")
        params = {**request.query_params, **request.path_params}
        arguments: list[Any] = [Visit(desk, marker, request.state.root, params)]
        arguments += [await _read(request, body)] if body else []
        if inspect.iscoroutinefunction(handler):
            reply = await handler(*arguments)
        else:
            reply = await desk.call(handler, *arguments)
        return reply if isinstance(reply, Response) else JSONResponse(reply)

    return Route(path, respond, methods=["POST" if body else "GET"])


def render(template: str, **values: Any) -> str:
    return templates_of("autograder.desk").get_template(template).render(values)


async def _read(request: Request, shape: type[BaseModel]) -> BaseModel:
    content = b""
    async for piece in request.stream():
        if len(content := content + piece) > LARGEST_BODY:
            raise HTTPException(413, "That is too long to save.")
    try:
        return shape.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        field = next((part for part in first["loc"][::-1] if isinstance(part, str)), "request")
        raise HTTPException(400, f"{field.capitalize()}: {first['msg']}.") from None
