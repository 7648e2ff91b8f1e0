import pandas as pd
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.names import feature_key, find_column, nearest, suggested


def test_keys_ignore_case_and_r_but_nothing_else():
    keys = feature_key(["HLA-A", "hla.a", "7SK", "X7SK", "XIST", "IST", "HLAA"])
    assert pd.factorize(keys)[0].tolist() == [0, 0, 1, 1, 2, 3, 4]


def test_the_exact_column_goes_before_a_looser_spelling():
    frame = pd.DataFrame(columns=["OS.time", "os_time", "Age"])
    assert [find_column(frame, name, "f") for name in ("os_time", " age")] == ["os_time", "Age"]
    with pytest.raises(InputError, match="could mean any of"):
        find_column(frame, "OS time", "f")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("grde", ["grade"]),
        ("histologic_type", ["histological_type"]),
        ("age", ["Age at diagnosis"]),
        ("os", ["OS.time", "os_event"]),
        ("sample weight", []),
    ],
)
def test_the_nearest_names_are_those_that_a_slip_may_mean(typed, meant):
    assert nearest(typed, ["OS.time", "os_event", "Age at diagnosis", "histological_type", "grade"]) == meant


def test_the_nearest_name_comes_before_the_long_list():
    remedy = suggested("grde", [*(f"column {number}" for number in range(120)), "grade"])
    assert remedy.startswith("Did you mean 'grade'? Choose from: 'column 0'")
