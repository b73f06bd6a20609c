"""The exercises of hw6_missing. This package is never released."""

from autograder.checks import every_exercise

every_exercise(banned=["sklearn"], lesson="labs/06_missing_values", may_change_inputs=False)
