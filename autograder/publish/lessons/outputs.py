"""Fit a lesson that has been run to a page, where there is no kernel."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_output

from autograder.checks.notebook import UNATTEMPTED
from autograder.publish.lessons.reading import Lesson
from autograder.publish.rendering import render

QUESTIONS = "questions"

_NOTEBOOK_ONLY = re.compile(r'<(div|span) class="notebook-only">.*?</\1>', re.DOTALL)
_VIEW = "application/vnd.jupyter.widget-view+json"
_STATE = "application/vnd.jupyter.widget-state+json"

Models = dict[str, Any]


def fit_to_page(lesson: Lesson, run: NotebookNode) -> NotebookNode:
    """The output of a quiz has its `QUESTIONS` in its metadata."""
    notebook = copy.deepcopy(run)
    # Left in, the widgets' state would make myst-nb load their manager from another host.
    models = notebook.metadata.pop("widgets", {}).get(_STATE, {}).get("state", {})
    notebook.cells = [c for c in notebook.cells if "remove-cell" not in c.metadata.get("tags", [])]
    for number, cell in enumerate(notebook.cells):
        cell.id = str(number)  # Older notebooks get random ones as they are read.
        if cell.cell_type == "code":
            cell.outputs = list(_without_kernel(cell.outputs, models))
        elif cell.cell_type == "markdown":
            cell.source = _NOTEBOOK_ONLY.sub("", cell.source)
            _embed_attachments(cell)
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    if not lesson.title:
        notebook.cells.insert(0, new_markdown_cell(f"# {Path(lesson.path).stem}", id="title"))
    return notebook


def is_unattempted(output: NotebookNode) -> bool:
    """Whether it is the verdict on an exercise's stub."""
    return UNATTEMPTED in output.get("metadata", {})


def html_output(template: str, **values: Any) -> NotebookNode:
    return new_output("display_data", {"text/html": render(template, **values)})


def _without_kernel(outputs: list[NotebookNode], models: Models) -> Iterator[NotebookNode]:
    for output in outputs:
        if view := output.get("data", {}).get(_VIEW):
            yield from _widget(view["model_id"], models)
            continue
        html = output.get("data", {}).get("text/html", "")
        for state in (model["state"] for model in models.values()):
            if QUESTIONS in state and "still_class" in state and state["still_class"] in html:
                output.metadata[QUESTIONS] = state[QUESTIONS]
        yield output


def _widget(model_id: str, models: Models) -> Iterator[NotebookNode]:
    """A Jupyter widget shows its settings and its last outputs."""
    state = models.get(model_id.removeprefix("IPY_MODEL_"), {}).get("state", {})
    if "still_class" in state:
        # A lesson widget runs from its own output, beside an empty link. In a box it has none.
        if "changes" not in state:
            yield html_output("lessons/widget.html", state=state)
    elif "children" in state:
        for child in state["children"]:
            yield from _widget(child, models)
    elif "outputs" in state:
        yield from _without_kernel([from_dict(output) for output in state["outputs"]], models)
    else:
        yield html_output(
            "lessons/control.html", label=state.get("description"), value=_setting(state)
        )


def _setting(state: dict[str, Any]) -> Any:
    if isinstance(index := state.get("index"), int):
        return state["_options_labels"][index]
    return state.get("value")


def _embed_attachments(cell: NotebookNode) -> None:
    """Pasted pictures, which myst-nb does not know."""
    for name, bundle in cell.pop("attachments", {}).items():
        for kind, encoded in bundle.items():
            uri = f"data:{kind};base64,{''.join(encoded.split())}"
            for written in (name, quote(name)):
                cell.source = cell.source.replace(f"attachment:{written}", uri)
