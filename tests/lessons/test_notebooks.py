"""What must hold of every notebook in lectures/."""

import json
import re

import nbformat
import pytest

from tests.lessons.running import (
    EXAMPLE,
    LESSONS,
    alt_texts,
    complaints,
    executed,
    html_of,
    outputs,
    read,
    run,
)

every_lesson = pytest.mark.parametrize("path", [*LESSONS, EXAMPLE], ids=lambda path: path.stem)


def test_there_are_lessons_to_test():
    assert "03_kmeans" in [path.stem for path in LESSONS]


@every_lesson
def test_it_is_stored_clean(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not {"widgets", "jupytext"} & set(notebook.metadata)
    assert [c.id for c in notebook.cells if c.get("outputs") or c.get("execution_count")] == []


@every_lesson
def test_its_cell_ids_are_chosen_and_unique(path):
    # Not through nbformat, which makes up the ids that are missing or repeated.
    ids = [cell.get("id", "") for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]]
    assert len(set(ids)) == len(ids)
    assert [i for i in ids if not re.fullmatch(r"[a-z]+(-[a-z]+|-\d\d?)*", i)] == []


@every_lesson
def test_it_runs_with_no_error_or_warning(path):
    assert complaints(executed(path)) == []


@every_lesson
def test_every_picture_has_alt_text(path):
    for place, output in outputs(executed(path)):
        alts = alt_texts(html_of(output))
        if any(kind.startswith("image/") for kind in output.get("data", {})):
            assert alts, f"{place} shows a figure that was not described"
        assert all(alts), f"{place} has an <img> with no alt text"


@every_lesson
def test_its_exercises_are_blank(path):
    verdicts = [html_of(o) for _, o in outputs(executed(path)) if 'class="verdict' in html_of(o)]
    assert len(verdicts) == sum(cell.source.count('\ncheck("') for cell in read(path).cells)
    assert all("Not attempted" in verdict for verdict in verdicts)


def test_faults_are_noticed_even_inside_widgets():
    sources = {
        "raises": "import ipywidgets; 1 / 0",
        "warns": "warnings.warn('old', DeprecationWarning)",
        "caught": "with ipywidgets.Output():\n    warnings.warn('inside')\n    [][0]",
        "callback": "b = ipywidgets.Button(); b.on_click(lambda _: {}['key']); b.click()",
    }
    cells = [nbformat.v4.new_code_cell(source, id=name) for name, source in sources.items()]
    found = "\n".join(complaints(run(nbformat.v4.new_notebook(cells=cells), timeout=20)))
    for fault in ["ZeroDivisionError", "DeprecationWarning", "inside", "IndexError", "KeyError"]:
        assert fault in found
