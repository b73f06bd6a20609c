"""The exercises of hw1_angles. This package is never released."""

from autograder.checks import every_exercise

every_exercise(banned=["sklearn", "scipy.spatial"], lesson="02_cosine_similarity")
