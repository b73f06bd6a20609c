"""Course folders with a few short lessons, which between them have all that a site must handle."""

import base64
import io

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

_OPENING = r"""# Arrows

**How long is a zigzag?** Its length is $\|v\|$, and

$$\boxed{\begin{aligned} a &= \Big\| \sum_i v_i \Big\| \\ &= b \end{aligned}}$$

See [the lab](labs/a%20lab.ipynb), [as Jupyter spells it](labs/a%20lab.ipynb#2.-What's-next?),
[as GitHub does](labs/a%20lab.ipynb#2-whats-next), [a lost heading](labs/a%20lab.ipynb#gone),
[below](#Pictures), <a href="../docs/site.md">the manual</a>,
[the homework](../assignments/hw/hw.ipynb)
and [a book](https://example.org/book.md).

## Pictures

Read on.<span class="notebook-only"> Press Shift+Enter.</span>

![beside](dot.png) ![pasted](attachment:dot.png) ![elsewhere](https://example.org/dot.png)
"""
_WIDGETS = """
from autograder.checks import check, use_exercises
from course_lib.exercises.angles import EXERCISES
from course_lib.widgets import Question, Quiz, right, wrong
from course_lib.widgets.vectors import VectorBoard

use_exercises(EXERCISES)
choices = [wrong("Seven", "That adds the legs."), right("Five", "Pythagoras says so.")]
display(VectorBoard([4, 0], [2, 3]), Quiz([Question("Is </script> text?", choices)]))
"""
_OTHER_WIDGET = """
from ipywidgets import VBox, interact

from course_lib.widgets.patterns import PatternBox

display(VBox([PatternBox("a+", accept=["aa"], refuse=["b"])]))
interact(lambda side=7: print("area", side * side));
"""


def write_course(folder, lessons):
    """`lessons` gives the cells for each path under lectures/. A string is a code cell."""
    (folder / "lectures").mkdir(parents=True)
    (folder / "nbgrader_config.py").touch()
    for path, cells in lessons.items():
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        (folder / "lectures" / path).parent.mkdir(exist_ok=True)
        nbformat.write(new_notebook(cells=cells), folder / "lectures" / path)
    return folder


def write_sample_course(folder):
    Image.new("RGB", (8, 8)).save(dot := io.BytesIO(), "png")
    pasted = {"dot.png": {"image/png": base64.b64encode(dot.getvalue()).decode()}}
    stale = nbformat.v4.new_output("stream", text="an output from last year")
    arrows = [
        new_markdown_cell(_OPENING, attachments=pasted),
        _WIDGETS,
        'def split(u, v):\n    raise NotImplementedError()\n\n\ncheck("split")',
        _OTHER_WIDGET,
        new_code_cell("print(open('beside' + '.txt').read())", outputs=[stale]),
    ]
    lab = [
        new_markdown_cell(
            "## 2. What's next?\n\nFrom the quokka burrow to [arrows](../01_arrows.ipynb)."
        )
    ]
    others = {
        path: [new_markdown_cell("# A")] for path in ("problems/arrows.ipynb", "drafts/a.ipynb")
    }
    write_course(folder, {"01_arrows.ipynb": arrows, "labs/a lab.ipynb": lab, **others})
    (folder / "lectures/my notes.txt").write_text("no lesson uses this")
    (folder / "lectures/dot.png").write_bytes(dot.getvalue())
    (folder / "lectures/beside.txt").write_text("read from the lesson's folder")
    return folder
