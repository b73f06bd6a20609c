"""Print the figures of docs/speed.md."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.sandbox.cores import usable_cores
from benchmarks import desk, homework, notebooks, plain, publishing
from benchmarks.choices import Choices

_PARTS = {
    "ratio": plain.against_nbgrader,
    "classes": plain.each_command,
    "homework": homework.each_homework,
    "checks": notebooks.each_homework,
    "lessons": notebooks.each_lesson,
    "publishing": publishing.each_command,
    "desk": desk.each_request,
}


def main() -> None:
    usual = Choices()
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=_PARTS, default=list(_PARTS), help="the parts to run")
    add("--size", type=int, help=f"submissions in the plain class ({usual.size})")
    add("--theirs", type=int, help="give nbgrader only so many of them, and scale its time up")
    add("--small", type=int, help=f"submissions in a small class ({usual.small})")
    add("--large", type=int, help=f"submissions in a large class ({usual.large})")
    add("--further", type=int, help=f"right submissions to set against the limit ({usual.further})")
    add("--homework", nargs="+", metavar="NAME", help="such as hw2 hw7 (all)")
    add("--beside", type=Path, metavar="CHECKOUT", help="time this checkout's homework too")
    given = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    print(f"{usable_cores()} cores")
    for part in given.pop("only"):
        with TemporaryDirectory() as scratch:
            print()
            _PARTS[part](Path(scratch), Choices(**given))


if __name__ == "__main__":
    main()
