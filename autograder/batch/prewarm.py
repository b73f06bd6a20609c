"""Have the workers' libraries imported on a second core while the command imports nbgrader."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from autograder.checks.running.source_code import worth_preloading
from autograder.files.notebooks import skim_cells
from autograder.sandbox.cores import usable_cores
from autograder.sandbox.processes import WarmParent


@contextmanager
def prewarm(name: str, is_wanted: bool) -> Iterator[WarmParent | None]:
    """A guess, which the launcher checks: to read the course's configuration takes nbgrader."""
    if not is_wanted or sys.platform != "linux" or usable_cores() < 2:
        yield None
        return
    files = filter(Path.is_file, Path("release", name).glob("*.ipynb"))
    sources = [
        c.source for file in files for c in skim_cells(file.read_bytes()) if c.kind == "code"
    ]
    # course_lib must wait until its references have been withheld.
    libraries = [m for m in worth_preloading(sources) if not m.startswith("course_lib")]
    with closing(WarmParent(libraries)) as parent:
        yield parent
