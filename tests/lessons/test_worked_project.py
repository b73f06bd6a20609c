"""The project's worked example: its prose agrees with its outputs, under other seeds too."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.lessons.lecture import Lecture
from tests.lessons.running import EXAMPLE, LECTURES, read


@pytest.mark.parametrize(
    ("cell", "printed", "said"),
    [
        ("clean", "344 rows became 342, of which 12", "Another 12 lack"),
        ("map", "hold 50%", "only half of"),
        ("choose-k", "k = 2: silhouette 0.51", "silhouette of 0.51"),
        ("choose-k", "sizes [219, 122, 1]", "splits off a single bird"),
        ("other-choices", "best k is 4, with silhouette 0.53", "rises to 0.53"),
        ("species", "['Biscoe']", "nested on Biscoe"),
    ],
)
def test_the_prose_agrees_with_the_outputs(cell, printed, said):
    example = Lecture(EXAMPLE)
    assert printed in example.printed(cell) and said in example.prose


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_its_conclusions_hold_under_another_seed(seed):
    code = "\n".join(cell.source for cell in read(EXAMPLE).cells if cell.cell_type == "code")
    assert code.count("SEED = 0") == 1
    exec(code.replace("SEED = 0", f"SEED = {seed}"), run := {})
    plt.close("all")
    labels, species, agreement = run["labels"], run["species"], run["agreement"]
    assert max(run["noise"]) < run["silhouette"] - 0.15
    assert min(agreement["k = 2"]) > 0.98
    assert max(np.mean(agreement[k]) for k in ["k = 3", "k = 4"]) < np.mean(agreement["k = 2"])
    assert adjusted_rand_score(labels, run["by_kmeans"][2]) == 1
    assert adjusted_rand_score(species, run["by_kmeans"][3]) > 0.9
    assert np.array_equal(labels == run["heavier"], species == "Gentoo")
    by_sex = pd.crosstab(run["with_sex"][4][0], [labels, run["birds"]["Sex"]])
    assert by_sex.shape == (4, 4) and np.count_nonzero(by_sex) == 4
    assert run["table"].corr().abs().replace(1, 0).max(axis=None).round(2) == 0.87

    # Students borrow this code: it must keep a column's kind, and pass the project's check.
    sizes = pd.DataFrame({"size": pd.Categorical(list("SML"), list("SML"), ordered=True)})
    assert sizes.apply(run["shuffle"]).dtypes.equals(sizes.dtypes)
    project = read(LECTURES.parent / "assignments/project/project.ipynb")
    exec(next(cell.source for cell in project.cells if cell.id == "test_results"), run)
