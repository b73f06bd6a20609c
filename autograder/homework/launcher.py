"""Start the launcher of workers for a homework, with what is private out of their reach."""

from pathlib import Path

from autograder.files.errors import CannotRun
from autograder.files.layout import material_folder
from autograder.grading.assignment import Assignment
from autograder.homework.shared_folders import require_shareable
from autograder.sandbox.allowed_paths import solution_folders, withheld_paths
from autograder.sandbox.confinement.self_test import Expected
from autograder.sandbox.launchers import ConfinedLauncher, Launcher
from autograder.sandbox.processes import WarmParent
from autograder.sandbox.requirements import COMMON_FOLDERS, why_no_landlock, why_no_sandbox


def start_launcher(
    assignment: Assignment, private: list[Path], sandbox: bool, started: WarmParent | None = None
) -> Launcher:
    """`private` is what students' code may not read, the course folder first."""
    require_shareable(assignment.shared_folders, private)
    if not sandbox:
        return Launcher(assignment.withheld, assignment.preload)
    if reason := why_no_sandbox():
        raise CannotRun(
            f"Students' code cannot be confined here: {reason}. Grade in the container, as "
            f"{material_folder() / 'docs' / 'container.md'} says, "
            "or add --no-sandbox to let their code do whatever you can."
        )
    withheld, shared = assignment.withheld, assignment.shared_folders
    needs = withheld, assignment.preload, assignment.limits, private, started, shared
    if not why_no_landlock():
        return ConfinedLauncher(*needs)
    from autograder.sandbox.unprivileged_launcher import UnprivilegedLauncher  # Not on Windows.

    installed = filter(Path.exists, sorted(solution_folders() | withheld_paths(withheld)))
    expected = Expected(
        closed=[str(path.resolve()) for path in (*private, *installed)],
        unwritable=list(COMMON_FOLDERS),
        shared=[str(folder.resolve()) for folder in shared],
    )
    return UnprivilegedLauncher(*needs, expected)
