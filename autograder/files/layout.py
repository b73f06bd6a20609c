"""The fixed names in a course folder. This imports nothing slow, so bad input fails at once."""

import importlib.util
from pathlib import Path

CONFIG_FILE = "nbgrader_config.py"
SETTINGS_FILE = "course.toml"
SECRET_FILE = ".grading-secret"
KEPT_CHECKS = f"{SECRET_FILE}-inputs"
"""So named that what keeps the secret out of git keeps this folder out too."""
LOCK_FILE = ".grading-lock"
TIMESTAMP, EXCHANGE_SECRET = "timestamp.txt", "submission_secret.txt"
"""What nbgrader's exchange puts beside a submission."""
DECLARATIONS = "declared_checks"
"""The module or package beside a homework's notebook that declares its exercises."""


def material_folder() -> Path:
    """Holds the lessons, the homework and the manual: in the installed package, or the checkout."""
    package = Path(__file__).parents[1]
    return package / "material" if (package / "material").is_dir() else package.parent


def our_packages() -> list[Path]:
    """The folders of autograder and course_lib, found without importing them."""
    return [source_of(name).parent for name in ("autograder", "course_lib")]


def source_of(module: str) -> Path:
    spec = importlib.util.find_spec(module)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).resolve()
