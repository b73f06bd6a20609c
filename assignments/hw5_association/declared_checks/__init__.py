"""The exercises of hw5_association. This package is never released."""

from autograder.checks import every_exercise

every_exercise(lesson="labs/04_association")
