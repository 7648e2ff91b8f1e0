import numpy as np
import pandas as pd
import pytest
from deepautoglioma import InputError
from deepautoglioma.io.clinical.covariates import check_covariates, typed_covariates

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
        ([*AGES, "old"], "P7: 'old' is not a number"),
        ([*AGES, "8 months"], "P7: '8 months' is not a number"),
        ([*AGES, "inf"], "P7: the value is infinite"),
        ([f"id {at}" for at in range(31)], "31 different values"),
        ([np.nan], "no patient has a value"),
    ],
)
def test_unusable_columns(cells, message):
    with pytest.raises(InputError, match=f"clinical.tsv, column 'The column'.*{message}"):
        typed(cells)


@pytest.mark.parametrize(
    ("cell", "age"),
    [
        *[(">89", 89), ("> 89", 89), (">=90", 90), ("≥90", 90), ("90+", 90), ("90 or older", 90)],
        *[("Over 89", 89), ("<1", 1), ("<0.5", 0.5), ("90+ years", 90), (">89 yrs", 89), ("47y", 47)],
    ],
)
def test_a_bound_or_a_unit_among_measurements_is_read_as_its_number(cell, age):
    assert typed([*AGES, cell]).tolist() == [*map(float, AGES), age]


@pytest.mark.parametrize("groups", [["<60", ">=60"], ["<40", "40-60", ">60"], ["0", "1", "2", "3+"]])
def test_bands_stay_groups(groups):
    assert typed(groups * 3).tolist() == groups * 3


def test_the_check_notes_bounds_and_blames_the_file_column_and_patient():
    table = pd.DataFrame({"age": [*AGES, ">89", ">89"], "kps": [*AGES, "90", "good"]}, list("abcdefghi"))
    assert check_covariates(table, ["Age"], "mine.tsv") == ["In 'age', '>89' was read as 89 (2 samples)."]
    with pytest.raises(InputError, match=r"^mine\.tsv, column 'kps', i: 'good' is not a number"):
        check_covariates(table, ["age", "kps"], "mine.tsv")
