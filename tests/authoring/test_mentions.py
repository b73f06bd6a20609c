"""A roster is told from a data set."""

import numpy as np
import pytest

from autograder.authoring.mentions import Mentions
from autograder.store.register import Member, Register

NUMBERS = np.random.default_rng(0).integers(10**6, 10**7, 1000).astype(str)
CLASS = Mentions(
    Register(members={n: Member(name=f"Sample Person{n}", ids={"number": n}) for n in NUMBERS})
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("row", ["{};7.5", '"Person{}, Sample",7.5'])
def test_a_sheet_of_one_section_is_about_the_class(tmp_path, row, encoding):
    (file := tmp_path / "a.csv").write_text("\n".join(map(row.format, NUMBERS[:30])), encoding)
    assert CLASS.is_about_the_class(file)


@pytest.mark.parametrize("form", ["%d", "%.7f"])
def test_a_table_of_other_numbers_is_not(tmp_path, form):
    values = np.random.default_rng(1).uniform(0, 10**7, (2000, 5))
    np.savetxt(file := tmp_path / "a.csv", values, form, ",")
    assert not CLASS.is_about_the_class(file)
