"""The exercises of hw3_mds. This package is never released."""

from autograder.checks import every_exercise

every_exercise(banned=["sklearn", "scipy.cluster"], lesson="04_mds")
