"""Problem sheets and practice exams, to work on paper.

A sheet is written once, in `sheets/`: its text in a Markdown file, and a function that draws each
problem's numbers in the module of the same name. Its notebook, its answer boxes and its printable
pages are all made from those two.
"""

from course_lib.problems.sheet import ProblemSheet

__all__ = ["ProblemSheet"]
