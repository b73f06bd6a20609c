"""Errors that a notebook shows as one line, since their tracebacks would be all ours."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager


class _Brief(BaseException):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the traceback."""
        return [str(self)]


class NoSuchExercise(_Brief, LookupError):
    pass


class Interrupted(_Brief, KeyboardInterrupt):
    pass


@contextmanager
def brief_interrupt(what: str) -> Iterator[None]:
    """An interrupt still stops *Run All*. It names the student's line that was running."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        steps = traceback.walk_tb(interrupt.__traceback__)
        own = [step for step in steps if step[0].f_globals.get("__name__") == "__main__"]
        places = traceback.StackSummary.extract(iter(own[-1:]))
        where = "".join(f" Your {place.name} was at: {place.line}" for place in places)
        raise Interrupted(f"You interrupted {what}.{where}") from None
