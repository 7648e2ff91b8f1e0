import json

import pandas as pd
import pytest
from deepautoglioma.cli import main


@pytest.fixture
def tables(test_data):
    return [f"--{name}={test_data / name}.tsv" for name in ("expression", "methylation", "clinical")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--label", "nope"], "no column 'nope'"),
        (["--label", "subtype", "--folds", "many"], "--folds cannot be 'many'"),
        (["--label", "subtype", "--preset", "best"], "Choose from: default"),
        (["--label", "subtype", "--annotation", "absent.tsv"], "absent.tsv: there is no such file"),
        ([], "--label"),
    ],
)
def test_a_mistake_exits_with_status_2_and_leaves_nothing(tables, arguments, message, tmp_path, capsys):
    assert main(["run", "classification", *tables, *arguments, "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_prognosis_does_not_ignore_a_choice_of_classes(tables, tmp_path, capsys):
    columns = ["--time", "os_days", "--event", "os_event", "--label", "subtype", "--classes", "Type A"]
    assert main(["run", "prognosis", *tables, *columns, "--out", str(tmp_path)]) == 2
    assert "--keep" in capsys.readouterr().err


def test_flags_override_a_config_file_whose_empty_values_are_ignored(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"patients": 20, "genes": "60", "cpgs": ""}))
    assert (
        main(
            [
                "simulate",
                "--config",
                str(tmp_path / "config.json"),
                "--patients",
                "30",
                "--out",
                str(tmp_path),
            ]
        )
        == 0
    )
    assert len(pd.read_csv(tmp_path / "clinical.tsv", sep="\t")) == 30
    assert len(pd.read_csv(tmp_path / "expression.tsv", sep="\t")) == 60


def test_running_out_of_memory_has_its_own_status(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("deepautoglioma.stages.simulate.run", lambda *_: bytearray(2**60))
    assert main(["simulate", "--out", str(tmp_path)]) == 3
    assert "Out of memory" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("workflow", "arguments", "metric", "least"),
    [
        ("classification", ["--label", "subtype"], "accuracy", 0.8),
        ("prognosis", ["--time", "os_days", "--event", "os_event", "--covariates", "age"], "c_index", 0.6),
    ],
)
def test_workflows_run_without_their_optional_inputs(tables, workflow, arguments, metric, least, tmp_path):
    assert main(["run", workflow, *tables, *arguments, "--folds", "3", "--out", str(tmp_path)]) == 0
    assert {"model.zip", "predictions.tsv", "report.pdf"} <= {path.name for path in tmp_path.iterdir()}
    metrics = pd.read_csv(tmp_path / "metrics.tsv", sep="\t").set_index(["model", "split", "metric"])
    assert metrics.loc[("pipeline", "cv", metric), "value"] > least
