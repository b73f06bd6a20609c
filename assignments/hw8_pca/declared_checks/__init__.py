"""The questions of hw8_pca. This package is never released."""

from autograder.checks import every_exercise

every_exercise(banned=["sklearn"], lesson="07_pca")
