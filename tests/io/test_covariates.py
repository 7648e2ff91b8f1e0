import numpy as np
import pandas as pd
import pytest
from deepautoglioma import InputError
from deepautoglioma.io.covariates import typed_covariates

AGES = ["41", "52", "63", "38", "70", "29", "55"]


def typed(cells):
    table = pd.DataFrame({"The column": cells}, [f"P{at}" for at in range(len(cells))], dtype=object)
    return typed_covariates(table, ["the_column", "The column"], "clinical.tsv").squeeze(axis=1)


def test_many_numbers_are_a_measurement():
    np.testing.assert_array_equal(typed([*AGES, "44,5", "-", np.nan])[-4:], [55, 44.5, np.nan, np.nan])


def test_few_numbers_are_groups():
    assert typed(["2", "3.0", "3", "4", np.nan]).dropna().tolist() == ["2", "3", "3", "4"]


def test_case_and_spaces_do_not_split_a_group():
    assert typed(["Male", "male", "Male", "Fe male", "1"]).tolist() == [
        "Male",
        "Male",
        "Male",
        "Fe male",
        "1",
    ]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([*AGES, ">89"], "P7: '>89' is not a number"),
        ([*AGES, "inf"], "P7: the value is infinite"),
        ([f"id {at}" for at in range(31)], "31 different values"),
        ([np.nan], "no patient has a value"),
    ],
)
def test_unusable_columns(cells, message):
    with pytest.raises(InputError, match=f"clinical.tsv, column 'The column'.*{message}"):
        typed(cells)
