import numpy as np
import pandas as pd
import pytest
from deepautoglioma.io.text.tsv import as_typed, write_tsv


@pytest.fixture
def written(tmp_path):
    def lines(frame):
        write_tsv(frame, tmp_path / "table.tsv")
        return (tmp_path / "table.tsv").read_text(encoding="utf-8").splitlines()

    return lines


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-A1", "@SUM(A1)", " =1", "-1+2"])
def test_a_formula_stays_text_in_cells_and_headers_and_can_be_read_back(written, text):
    lines = written(pd.DataFrame({text: [text]}))
    assert lines == [f"'{text}"] * 2
    assert as_typed(pd.Series(lines)).tolist() == [text] * 2


@pytest.mark.parametrize("text", ["-1.5", "-2e-08", "-", "007", "5'UTR", "'quoted'", "é<b>$x^$"])
def test_other_text_is_written_as_typed(written, text):
    assert written(pd.DataFrame({"a": [text]})) == ["a", text]
    assert as_typed(pd.Series([text]))[0] == text


def test_numbers_booleans_and_gaps(written):
    frame = pd.DataFrame({"x": [-1 / 3, np.nan], "n": [-2, 3], "ok": [True, False], "why": [None, ""]})
    assert written(frame) == ["x\tn\tok\twhy", "-0.333333333\t-2\tyes\t", "\t3\tno\t"]


def test_extreme_numbers_survive(written):
    numbers = [1.234567e-305, 5e-324, 0.0, np.inf, 1e9]
    assert list(map(float, written(pd.DataFrame({"p": numbers}))[1:])) == pytest.approx(numbers, abs=0)


def test_tabs_and_newlines_cannot_break_a_row(written):
    assert written(pd.DataFrame({"a\tb": ["c\td\r\ne"], "n": [1]})) == ["a b\tn", "c d  e\t1"]


def test_an_empty_table_keeps_its_header(written):
    assert written(pd.DataFrame(columns=["a", "b"])) == ["a\tb"]
