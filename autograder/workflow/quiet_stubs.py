"""Keep an unanswered variable's cell from raising, so that Run All gets past it."""

import re
from collections.abc import Collection
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

_VARIABLES = "cells_of_variables"
_RAISING = re.compile(r"\nraise NotImplementedError\(\)$", re.MULTILINE)


def quieten_stubs(exporter: Any, resources: Any, names: Collection[str]) -> None:
    """Have the stubs of these answer cells changed once they are written, before their checksums.

    nbconvert offers only to add a step at the very end, so this goes into its list of steps.
    """
    resources[_VARIABLES] = list(names)
    steps = exporter._preprocessors if exporter and names else []
    places = [i for i, step in enumerate(steps) if isinstance(step, ClearSolutions)]
    if places and _without_raising not in steps:
        steps.insert(places[0] + 1, _without_raising)


def _without_raising(nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
    for cell in nb.cells:
        if cell.metadata.get("nbgrader", {}).get("grade_id") in resources[_VARIABLES]:
            cell.source = _RAISING.sub("", cell.source)
    return nb, resources
