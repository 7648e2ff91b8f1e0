import json
import os
import shutil
import sys

import pandas as pd
import pytest
from deepautoglioma.cli import main, workflows
from deepautoglioma.commands import STAGES, WORKFLOWS


@pytest.fixture
def tables(test_data):
    return [f"--{name}={test_data / name}.tsv" for name in ("expression", "methylation", "clinical")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--label", "nope"], "no column 'nope'"),
        (["--label", "subtype", "--folds", "many"], "--folds cannot be 'many'"),
        (["--label", "subtype", "--preset", "best"], "Choose from: 'default'"),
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
    assert (tmp_path / "summary.md").exists() and (tmp_path / "figures/evaluate-evaluate.pdf").exists()
    metrics = pd.read_csv(tmp_path / "metrics.tsv", sep="\t").set_index(["model", "split", "metric"])
    assert metrics.loc[("pipeline", "cv", metric), "value"] > least


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--label", "sex", "--label", "grade"], "--label was given twice, as 'sex' and 'grade'"),
        (["--classes", "a", "--classes=b"], "with commas"),
        (["--out", "elsewhere"], "--out was given twice"),
        (["--feature-map", "."], "is a folder"),
        (["--feature-map", "/dev/null"], "a pipe or a device"),
        (["--feature-map", "x" * 5000], "File name too long"),
        (["--config", "absent.json"], "absent.json: No such file"),
    ],
)
def test_a_flag_that_cannot_be_followed_is_refused(tables, arguments, message, tmp_path, capsys):
    assert main(["prepare", *tables, *arguments, "--out", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('{"label": "sex", "label": "grade"}', "'label' is given more than once"),
        ('{"label": ["sex", "grade"]}', "--label takes one value"),
        ('[["label", "sex"]]', "JSON object"),
        ("[" * 100_000, "JSON object"),
        ('{"seed": 2.5}', "--seed cannot be '2.5'"),
        ('{"seed": true}', "--seed cannot be 'True'"),
        ('{"seed": Infinity}', "--seed cannot be 'inf'"),
        ('{"max_off": {}}', "--max-off cannot be"),
        ('{"clinical": 5}', "5 is not a path"),
        ('{"clinical": {"name": "a"}}', "is not a path"),
        ('{"clinical": "a\\u0000"}', "no such file"),
    ],
    ids=lambda text: text[:30],
)
def test_a_config_that_cannot_be_followed_is_refused(config, message, tmp_path, capsys):
    (tmp_path / "config.json").write_text(config)
    assert main(["prepare", "--config", str(tmp_path / "config.json"), "--out", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err


def test_another_commands_flag_is_not_taken_for_an_abbreviation(tables, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["prepare", *tables, "--k", "3", "--out", str(tmp_path)])
    assert "unrecognized arguments: --k 3" in capsys.readouterr().err


@pytest.mark.parametrize("out", ["", "file", "file/folder", "x" * 5000], ids=lambda text: text[:12])
def test_an_impossible_output_folder_is_refused(out, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    assert main(["simulate", "--out", out]) == 2
    assert "--out" in capsys.readouterr().err


@pytest.mark.parametrize("name", WORKFLOWS)
def test_every_option_of_a_workflow_reaches_a_stage(name):
    stages = ("prepare", *getattr(workflows, name.upper()), "within", "enrich")
    taken = {option.name for stage in stages for option in STAGES[stage].options}
    assert {option.name for option in WORKFLOWS[name].options} <= taken


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_names_that_are_not_utf_8_are_no_obstacle(test_data, tmp_path):
    name = os.fsdecode(b"Zo\xeb [1]")
    tables = [
        f"--{kind}={shutil.copy(test_data / f'{kind}.tsv', tmp_path / f'{name} {kind}.tsv')}"
        for kind in ("expression", "clinical")
    ]
    out = tmp_path / name
    assert main(["prepare", *tables, "--label=subtype", f"--out={out}"]) == 0
    assert (
        main(["differential", f"--cohort={out}/cohort.h5mu", f"--model={out}/model.zip", f"--out={out}"]) == 0
    )
    assert main(["report", f"--results={out}/result.zip", f"--title={name}", f"--out={out}"]) == 0
    assert (out / "report.pdf").read_bytes().startswith(b"%PDF")
