"""What all requests share: the open gradebook, the cached answers, and the `course` command."""

import asyncio
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, TypeVar

from autograder.desk.answer_queue import AnswerQueue
from autograder.desk.answers import Answers
from autograder.desk.links import Links
from autograder.files.errors import CannotRun
from autograder.store.course import Course
from autograder.store.homework import Homework

T = TypeVar("T")
_COURSE = (sys.executable, "-P", "-c", "from autograder.cli import app; app(prog_name='course')")


class Desk:
    """One thread does all the reading and writing, so requests never overlap."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self._answers: dict[str, Answers] = {}
        self._queues: dict[tuple[str, str], AnswerQueue] = {}
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="desk")
        self._one_command = asyncio.Lock()
        self._open = ExitStack()
        # Held open, since each opening that writes would copy the whole file as a backup.
        self.db = self._thread.submit(self._open.enter_context, course.gradebook()).result().db
        self.links = Links(course)

    def close(self) -> None:
        self._thread.submit(self._open.close).result()
        self._thread.shutdown()

    def answers(self, name: str) -> Answers:
        if name not in self._answers:
            self._answers[name] = Answers(Homework.find(self.course, name))
        return self._answers[name]

    def queue(self, name: str, key: str) -> AnswerQueue:
        if key not in (answers := self.answers(name)).questions:
            raise CannotRun(f"{name} has no question {key!r} that a person marks.")
        if (name, key) not in self._queues:
            self._queues[name, key] = AnswerQueue(answers, key)
        return self._queues[name, key]

    def do(self, job: Callable[..., T], *arguments: Any) -> T:
        """Run a job on the desk's thread, and wait for it."""
        return self._thread.submit(self._alone, job, arguments).result()

    async def call(self, job: Callable[..., T], *arguments: Any) -> T:
        """`do`, for a coroutine."""
        return await asyncio.wrap_future(self._thread.submit(self._alone, job, arguments))

    async def run_course(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Run the `course` command, one at a time, while people go on marking."""
        async with self._one_command:
            return await asyncio.to_thread(
                subprocess.run,
                [*_COURSE, *arguments],
                cwd=self.course.root,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )

    def _alone(self, job: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        try:
            return job(*arguments)
        finally:
            self.db.rollback()  # No lock or loaded row outlives its request.
