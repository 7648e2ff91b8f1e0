import re
from pathlib import Path

import deepautoglioma
import pytest


def test_every_public_name_resolves():
    assert all(callable(getattr(deepautoglioma, name)) for name in deepautoglioma.__all__)


@pytest.mark.slow
def test_the_documented_examples_run(test_data, tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text()
    (tmp_path / "example").symlink_to(test_data)
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["from_frames"].run == names["cohort"].run and len(names["from_anndata"]) == 117
    assert names["search"].best_score_ > 0.8 and names["c_indices"].min() > 0.55
    assert (
        names["metrics"].set_index(["model", "split", "metric"])["value"]["pipeline", "cv", "accuracy"] > 0.8
    )
    assert names["calls"]["subtype"].nunique() == 3


@pytest.mark.parametrize("setting", [{"preset": "paper-lgg"}, {"scaling": "minmax"}, {"seed": 3}])
def test_read_tables_refuses_the_settings_of_a_model(test_data, setting):
    with pytest.raises(deepautoglioma.InputError, match="read_tables has no option"):
        deepautoglioma.read_tables(expression=test_data / "expression.tsv", training=False, **setting)


def test_dir_shows_the_public_names():
    assert {"Model", "Classify", "cross_validate", "cox_screen"} <= set(dir(deepautoglioma))
