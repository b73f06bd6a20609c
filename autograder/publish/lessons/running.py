"""Run the lessons, each in a new kernel and in its own folder, as Run All does."""

import asyncio
import copy
import os
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from autograder.files.errors import CannotRun
from autograder.publish.lessons.keeping import KeptRuns, Run
from autograder.publish.lessons.kernels import new_kernel
from autograder.publish.lessons.reading import Lesson
from autograder.publish.lessons.watching import read_inputs, watch

CELL_SECONDS = 600

_MOST_KERNELS = 4
_SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # A backend chosen for the author's desktop would leave the pages without figures.
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
}


Progress = Callable[[int, int], None]


def run_lessons(
    course: Path, lessons: list[Lesson], progress: Progress, *, fresh: bool = False
) -> list[Run]:
    """Only those with no kept run are run, unless `fresh` asks for all."""
    kept = KeptRuns(course)
    runs = {lesson.path: run for lesson in lessons if not fresh and (run := kept.find(lesson))}

    def run_and_keep(lesson: Lesson) -> None:
        with TemporaryDirectory() as scratch:
            log = Path(scratch) / "inputs"
            runs[lesson.path] = Run(_run_lesson(course, lesson, log), read_inputs(log))
        kept.keep(lesson, runs[lesson.path])

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_KERNELS))
    try:
        jobs = [pool.submit(run_and_keep, lesson) for lesson in lessons if lesson.path not in runs]
        if jobs:
            progress(0, len(jobs))
        for done, job in enumerate(as_completed(jobs), start=1):
            job.result()
            progress(done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return [runs[lesson.path] for lesson in lessons]


def _run_lesson(course: Path, lesson: Lesson, log: Path) -> NotebookNode:
    # An expression, so that it leaves no name among the lesson's variables.
    watching = f"__import__({watch.__module__!r}, fromlist=['watch']).watch({str(log)!r})"
    started = [0]
    client = NotebookClient(
        copy.deepcopy(lesson.notebook),
        km=new_kernel(),
        timeout=CELL_SECONDS,
        startup_timeout=CELL_SECONDS,
        record_timing=False,
        extra_arguments=["-c", watching],
        resources={"metadata": {"path": str((course / lesson.path).parent)}},
        on_cell_start=lambda cell, cell_index: started.append(cell_index + 1),
    )
    try:
        run = client.async_execute(
            cleanup_kc=True,
            env=os.environ | _SETTINGS,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return asyncio.run(run)
    except CellExecutionError as error:
        reason = f"{error.ename}: {error.evalue}"[:300]
    except CellTimeoutError:
        reason = f"it was still running after {CELL_SECONDS} seconds"
    except DeadKernelError:
        reason = "the kernel died"
    raise CannotRun(f"Nothing was written. {lesson.path} fails at cell {started[-1]}: {reason}")
