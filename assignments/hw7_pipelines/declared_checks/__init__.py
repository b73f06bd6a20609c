"""The exercises of hw7_pipelines. This package is never released."""

from autograder.checks import every_exercise

every_exercise(banned=["course_lib", "feature_engine"], lesson="labs/08_pipelines")
