"""Find the lessons, run them, and read what they showed."""

import os
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from filelock import FileLock
from nbclient import NotebookClient

from autograder.publish.lessons.kernels import new_kernel

LECTURES = Path(__file__).parents[2] / "lectures"
SHEETS = sorted(LECTURES.glob("problems/*.ipynb"))
EXAMPLE = LECTURES / "project" / "worked_example.ipynb"
LESSONS = sorted(
    path
    for path in LECTURES.rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts and path not in [*SHEETS, EXAMPLE]
)
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
# Where parallel workers leave their runs for each other. conftest.py sets it.
shared_folder = None


def read(path):
    return nbformat.read(path, as_version=4)


def run(notebook, timeout=300):
    """Run every cell in a new kernel and an empty folder, with no kind of warning hidden."""
    show_warnings = "import warnings; warnings.simplefilter('default')"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(show_warnings, id="show-warnings"))
    with TemporaryDirectory() as folder:
        resources = {"metadata": {"path": folder}}
        client = NotebookClient(
            notebook, km=new_kernel(), allow_errors=True, timeout=timeout, resources=resources
        )
        # On tables this small, extra threads only spin while the other tests wait for a core.
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        client.execute(cleanup_kc=True, env=os.environ | threads)
    return notebook


@cache
def executed(path):
    """The lesson after Run All. It is run once, however many tests and workers ask."""
    stored = shared_folder / "-".join(path.relative_to(LECTURES).parts)
    with FileLock(stored.with_suffix(".lock")):
        if not stored.exists():
            nbformat.write(run(read(path)), stored)
    return read(stored)


def widget_states(notebook):
    models = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    return [model["state"] for model in models.values()]


def outputs(notebook):
    """(place, output) for all that the cells showed, and all that Output widgets caught."""
    in_cells = [(cell.id, output) for cell in notebook.cells for output in cell.get("outputs", [])]
    caught = [output for state in widget_states(notebook) for output in state.get("outputs", [])]
    return in_cells + [("a widget", output) for output in caught]


def complaints(notebook):
    return [
        f"{place}: {output.get('text') or output['ename'] + ': ' + output['evalue']}"
        for place, output in outputs(notebook)
        if output["output_type"] == "error" or output.get("name") == "stderr"
    ]


def html_of(output):
    return output.get("data", {}).get("text/html", "")


def alt_texts(html):
    """The alt text of each <img>, and "" where it has none."""
    found = []

    class Images(HTMLParser):
        def handle_starttag(self, tag, attrs):
            if tag == "img":
                found.append(dict(attrs).get("alt") or "")

    Images().feed(html)
    return found
