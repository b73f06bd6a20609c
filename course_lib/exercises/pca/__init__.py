"""Lecture 07, principal component analysis."""

from course_lib.exercises.pca.exercises import EXERCISES
from course_lib.exercises.pca.quiz import QUIZ

__all__ = ["EXERCISES", "QUIZ"]
