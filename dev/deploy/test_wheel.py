"""A Python user's two ways in: a wheel and a git URL. Both hold the last commit and run elsewhere."""

import shutil
import subprocess
import sys

import pytest

from dev.layout import ROOT
from dev.tests.tables import accuracy, rows_of

UV = ROOT / ".venv-uv" / "bin" / "uv"
SESSION = (
    "simulate --patients 120 --genes 300 --cpgs 450 --out example",
    "run classification --expression example/expression.tsv --methylation example/methylation.tsv"
    " --clinical example/clinical.tsv --label subtype --annotation example/annotation.tsv"
    " --folds 2 --out run",
    "predict --model run/model.zip --expression example/new-expression.tsv"
    " --methylation example/new-methylation.tsv --clinical example/new-clinical.tsv --label subtype"
    " --out calls",
    "simulate --like glioma-classes --out sample",
    "predict --model glioma-classes --expression sample/expression.tsv --methylation sample/methylation.tsv"
    " --out class",
    "predict --model glioma-survival --expression sample/expression.tsv --out risk",
)


def wheel(folder):
    subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
    subprocess.run([UV, "build", "--quiet", "--out-dir", folder / "dist", folder / "clone"], check=True)
    shutil.rmtree(folder / "clone")
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_installs_and_classifies(source, tmp_path):
    environment = tmp_path / "environment"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    subprocess.run([UV, "pip", "install", "--quiet", "--python", environment, source(tmp_path)], check=True)
    for command in SESSION:
        subprocess.run([environment / "bin" / "deepautoglioma", *command.split()], cwd=tmp_path, check=True)
    assert accuracy(tmp_path / "run" / "metrics.tsv") > 0.8
    assert accuracy(tmp_path / "calls" / "metrics.tsv") > 0.8
    assert [row["called"] for row in rows_of(tmp_path / "class" / "predictions.tsv")] == ["yes"]
    assert rows_of(tmp_path / "risk" / "predictions.tsv")[0]["risk"]
    for folder in ("run", "calls", "class", "risk"):
        assert (tmp_path / folder / "report.pdf").read_bytes().startswith(b"%PDF")
    shutil.rmtree(environment)
