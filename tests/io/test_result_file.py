import numpy as np
import pandas as pd
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.result import Picture, Result, Table
from deepautoglioma.source import Source
from deepautoglioma.store.archive import write_archive
from deepautoglioma.store.result_file import read_result, write_archived, write_files

FRAME = pd.DataFrame({"gene": ["=A", None, "C"], "p": [1.5e-40, np.nan, 1.0], "n": np.int32([1, 2, 3])})
RESULT = Result(
    "survival",
    "Title",
    headline=["é"],
    tables={"top": Table(FRAME, "Best.", shown=2, columns=["gene", "p"]), "rest": Table(FRAME, "Hidden.")},
    figures={"plot": Picture(b"png", "A plot.", b"pdf")},
)


def test_files_hold_everything_and_the_zip_what_the_report_prints(tmp_path):
    write_files(RESULT, tmp_path)
    write_archived(RESULT, tmp_path)
    files = {"top.tsv", "rest.tsv", "plot.png", "plot.pdf", "result.zip"}
    assert {path.name for path in tmp_path.iterdir()} == files
    assert pd.read_table(tmp_path / "top.tsv").shape == (3, 3)
    result, software = read_result(tmp_path / "result.zip")
    assert (result.headline, result.figures, list(result.tables)) == (["é"], RESULT.figures, ["top"])
    pd.testing.assert_frame_equal(result.tables["top"].frame, FRAME.iloc[:2, :2], check_exact=True)
    assert "3 rows" in result.tables["top"].caption
    assert f"NumPy {np.__version__}" in software


def test_the_same_result_gives_the_same_bytes(tmp_path):
    write_archived(RESULT, tmp_path)
    first = (tmp_path / "result.zip").read_bytes()
    write_archived(RESULT, tmp_path)
    assert (tmp_path / "result.zip").read_bytes() == first


@pytest.mark.parametrize("kind", ["model", "result", "table"])
def test_a_wrong_file_is_named_with_the_one_expected(tmp_path, kind):
    path = tmp_path / "dataset.dat"
    path.write_text("a\tb\n") if kind == "table" else write_archive(path, kind, 1, {}, {})
    with pytest.raises(InputError, match=r"My data .*report section"):
        read_result(Source(path, "My data"))
