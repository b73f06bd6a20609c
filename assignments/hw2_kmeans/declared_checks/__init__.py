"""The exercises of hw2_kmeans. This package is never released."""

from autograder.checks import every_exercise

every_exercise(banned=["sklearn", "scipy.cluster"], lesson="03_kmeans")
