"""Run `course grades`, and read its sheet."""

import csv

from tests.support.courses import run_course


def totals(root, *options, exit_code=0):
    result = run_course(root, "grades", *options)
    assert result.exit_code == exit_code, result.output
    with open(root / "reports/term/grades.csv", encoding="utf-8") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
