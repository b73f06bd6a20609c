"""The exercises of hw4_encoding. This package is never released."""

from autograder.checks import every_exercise

LIBRARIES = ["sklearn", "feature_engine", "patsy", "statsmodels", "course_lib.transformers"]
every_exercise(banned=LIBRARIES, lesson="labs/02_categories")
