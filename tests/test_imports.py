"""Heavy libraries load only where they are used. Each check runs in a new interpreter."""

import json
import subprocess
import sys

import pytest
from deepautoglioma.commands import STAGES

TRAINING_STAGES = {"encode", "classify", "evaluate", "within"}
NETWORK_LIBRARIES = {"tensorflow", "keras"}
PROGRAM = """
import json, sys
from deepautoglioma.cli import main
for arguments in json.loads(sys.argv[1]):
    try:
        status = main(arguments)
    except SystemExit as stop:
        status = stop.code
    assert status == 0, arguments
print(json.dumps(list(sys.modules)))
"""


def loaded_by(*commands):
    listed = json.dumps([list(map(str, command)) for command in commands])
    done = subprocess.run([sys.executable, "-c", PROGRAM, listed], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout.splitlines()[-1]))


def test_help_loads_no_numerical_library():
    commands = [[], ["run", "classification"], ["run", "prognosis"], *([name] for name in STAGES)]
    loaded = loaded_by(*([*command, "--help"] for command in commands))
    assert "deepautoglioma.cli" in loaded
    assert not loaded & {"numpy", "pandas", "polars", "matplotlib", *NETWORK_LIBRARIES}


@pytest.mark.slow
def test_only_training_loads_tensorflow(test_data, tmp_path):
    def stage(name, after, *options):
        cohort, model = tmp_path / "prepare/cohort.h5mu", tmp_path / after / "model.zip"
        return [name, "--cohort", cohort, "--model", model, *options, "--out", tmp_path / name]

    def tables(*names, prefix=""):
        return [text for name in names for text in (f"--{name}", test_data / f"{prefix}{name}.tsv")]

    outcomes = ["--label", "subtype", "--time", "os_days", "--event", "os_event"]
    before = [
        ["simulate", "--out", tmp_path / "simulate"],
        [
            "prepare",
            *tables("expression", "methylation", "clinical"),
            *outcomes,
            "--out",
            tmp_path / "prepare",
        ],
        stage("differential", "prepare"),
        stage("survival", "differential"),
        stage("pair", "survival", *tables("annotation")),
    ]
    assert not loaded_by(*before) & NETWORK_LIBRARIES

    # Both networks end up in the model, so the later stages have to apply them without TensorFlow.
    training = [
        stage("encode", "pair", "--epochs", 1),
        stage("cluster", "encode"),
        stage("classify", "cluster", "--method", "cnn", "--epochs", 1),
    ]
    assert loaded_by(*training) >= NETWORK_LIBRARIES

    new = tables("expression", "methylation", prefix="new-")
    after = [
        stage("cluster", "encode"),
        stage("drivers", "classify"),
        stage("discover", "pair"),
        ["predict", "--model", tmp_path / "classify/model.zip", *new, "--out", tmp_path / "predict"],
        [
            *("covariates", "--predictions", tmp_path / "predict/predictions.tsv", "--covariates", "age"),
            *(*tables("clinical", prefix="new-"), *outcomes[2:], "--out", tmp_path / "covariates"),
        ],
        [
            *("enrich", "--genes", tmp_path / "pair/genes.tsv"),
            *("--gene-sets", test_data / "gene-sets.gmt", "--out", tmp_path / "enrich"),
        ],
        ["report", "--results", tmp_path / "drivers/result.zip", "--out", tmp_path / "report"],
    ]
    assert not loaded_by(*after) & NETWORK_LIBRARIES
    assert {command[0] for command in before + after} == set(STAGES) - TRAINING_STAGES
