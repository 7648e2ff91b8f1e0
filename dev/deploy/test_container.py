"""The package in a root folder that is laid out as BioContainers' images are. It needs no Docker.

It holds the recipe's conda packages in /usr/local, the C library and a shell, and nothing else.
"""

import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from galaxy.tool_util.deps.mulled.mulled_build_files import generate_targets
from galaxy.tool_util.deps.mulled.util import conda_build_target_str

from dev.deploy.container import RECIPE
from dev.deploy.package import build_package
from dev.tests.tables import accuracy, rows_of

NOBODY = 65534
SYSTEM_PACKAGES = ("libc6", "dash")
OMICS = {"expression": "/tool/test-data/expression.tsv", "methylation": "/tool/test-data/methylation.tsv"}


@pytest.fixture(scope="module")
def root(new_state):
    root = new_state("container")
    (recipe,) = generate_targets(RECIPE)
    create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
    place = [f"--prefix={root}/usr/local", "--relocate-prefix=/usr/local", "--always-copy"]
    subprocess.run([*create, *place, *map(conda_build_target_str, recipe.targets)], check=True)
    for path in map(
        Path, subprocess.check_output(["dpkg", "--listfiles", *SYSTEM_PACKAGES], text=True).split()
    ):
        if path.is_absolute() and path.is_file():
            copy = root / path.relative_to("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    with tarfile.open(build_package(root)) as package:
        package.extractall(root / "tool", filter="data")
    for name, kind in (("proc", "--types=proc"), ("dev", "--rbind"), ("tmp", "--types=tmpfs")):
        (root / name).mkdir()
        subprocess.run(["mount", kind, f"/{name}", root / name], check=True)
    return root


def job(root, command, **options):
    """Run the wrappers' command with no network, as a user with no home and a read-only tool folder."""
    (folder := root / command.replace(" ", "-")).mkdir()
    shutil.chown(folder, NOBODY)
    (folder / "config.json").write_text(json.dumps(options))
    inside = [f"--root={root}", f"--wd=/{folder.name}", f"--setuid={NOBODY}", f"--setgid={NOBODY}", "--net"]
    script = f"python -B /tool/run_stage.py {command} --config config.json --out out"
    environment = {"PATH": "/usr/local/bin", "GALAXY_SLOTS": "2"}
    subprocess.run([shutil.which("unshare"), *inside, "/bin/sh", "-c", script], env=environment, check=True)
    assert (folder / "out/report.pdf").read_bytes().startswith(b"%PDF")
    return folder / "out"


def test_trains_a_classifier(root):
    clinical = "/tool/test-data/clinical.tsv"
    out = job(root, "run classification", **OMICS, clinical=clinical, label="subtype", folds=2)
    assert accuracy(out / "metrics.tsv") > 0.8


def test_calls_a_sample_with_a_ready_model(root):
    simulate = ["python", "-B", "-m", "deepautoglioma", "simulate", "--like=glioma-classes", "--out=/example"]
    environment = {"PATH": "/usr/local/bin", "PYTHONPATH": "/tool/scripts"}
    subprocess.run([shutil.which("chroot"), root, *simulate], env=environment, check=True)
    out = job(root, "predict", model="glioma-classes", methylation="/example/methylation.tsv")
    assert [row["called"] for row in rows_of(out / "predictions.tsv")] == ["yes"]
