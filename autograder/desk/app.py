"""Put the desk's pages together behind its guard."""

from collections.abc import Collection

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from autograder.desk import doubts, failures, home, marking, report, team, term
from autograder.desk.access import LOOPBACK, REFUSALS, Guard, refusal
from autograder.desk.state import Desk

_SCREENS = [
    home,
    report,
    doubts,
    failures,
    marking,
    team,
    term,
]


def make_app(desk: Desk, hosts: Collection[str] = LOOPBACK) -> Starlette:
    static = Mount("/static", StaticFiles(packages=[("autograder.desk", "static")]))
    routes = [route for screen in _SCREENS for route in screen.ROUTES]
    app = Starlette(
        routes=[Mount("/t/{token}", routes=[*routes, static])],
        middleware=[Middleware(Guard, hosts=hosts)],
        exception_handlers=dict.fromkeys(REFUSALS, refusal),
    )
    app.state.desk = desk
    return app
