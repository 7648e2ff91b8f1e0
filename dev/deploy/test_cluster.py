"""The packaged tools on Slurm and on Pulsar, under the job configuration of admin/."""

import json
import shutil
import tarfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import yaml

from dev.deploy import clusters
from dev.deploy.jobs import dataset, finished, jobs_of, output_of, stage_of, with_evaluation
from dev.deploy.package import build_package
from dev.layout import wrappers
from dev.library import (
    EXAMPLE_FORM,
    example_sample,
    read_workflow,
    run_workflow,
    start_workflow,
    wait_for_outputs,
)
from dev.local_galaxy import EMAIL, LocalGalaxy
from dev.tests.tables import collected, download_table

DESIGN = {"folds": 2, "grid": "classify.dropout=0,0.2", "compare": ["classifiers"]}
PARTS = 3
"""One for each fold, and one for the search on all patients."""
FORM = EXAMPLE_FORM | {"Folds": DESIGN["folds"]}
CORES = {
    "classification": 4,
    "prepare": 2,
    "evaluate": 4,
    "evaluate_plan": 1,
    "evaluate_part": 1,
    "report": 1,
}
SECONDS_UNTIL_A_PART_RUNS = 600


@pytest.fixture(scope="module", params=["slurm", "pulsar"])
def cluster(request):
    return request.param


@pytest.fixture(scope="module")
def state(cluster, new_state):
    return new_state(cluster)


@pytest.fixture(scope="module")
def galaxy(cluster, state):
    home, remote = state / "galaxy", state / "cluster"
    for folder in (home / "config", remote):
        folder.mkdir(parents=True)
    with tarfile.open(build_package(home)) as package:
        package.extractall(home / "tools", filter="data")
    shutil.copy(clusters.ADMIN / "tpv_deepautoglioma.yml", home / "config")
    with (
        clusters.slurm(remote) if cluster == "slurm" else clusters.pulsar(remote, home) as job_config,
        LocalGalaxy(
            home,
            tools=[home / "tools" / wrapper.name for wrapper in wrappers()],
            job_config=yaml.safe_load(job_config),
            settings={
                "admin_users": EMAIL,
                "job_metrics": [{"type": "core"}],
                "tool_data_table_config_path": offer_a_model(home, state / "tool-data"),
            },
        ) as galaxy,
    ):
        yield galaxy


def offer_a_model(home, folder):
    """List a copy of a ready model, in a folder that the cluster has too. Gives the tables' configuration."""
    folder.mkdir()
    model = shutil.copy(
        home / "tools/scripts/deepautoglioma/data/models/glioma-classes.zip", folder / "copy.zip"
    )
    (folder / "deepautoglioma_models.loc").write_text(f"copy\tA copy\t{model}\n")
    sample = (home / "tools" / "tool_data_table_conf.xml.sample").read_text()
    (tables := home / "tables.xml").write_text(sample.replace('path="tool-data/', f'path="{folder}/'))
    return tables


@pytest.fixture(scope="module")
def one_job(galaxy):
    return run_workflow(galaxy.user, "classification", FORM)


@pytest.fixture(scope="module")
def single(galaxy):
    """The classification stage by stage, whose evaluation is one job."""
    workflow = with_evaluation(read_workflow("stage-by-stage"), **DESIGN)
    invocation = start_workflow(galaxy.user, workflow, FORM)
    wait_for_outputs(galaxy.user, invocation)
    return invocation


@pytest.fixture(scope="module")
def inputs(galaxy, single):
    return {
        "cohort": output_of(galaxy.user, single, "prepare", "cohort"),
        "model": output_of(galaxy.user, single, "classify", "fitted"),
    }


@pytest.fixture(scope="module")
def fanned(galaxy, inputs, state):
    """The same evaluation in parts, of which one is killed and then rerun. Tells what was seen on the way."""
    user, workflow = galaxy.user, with_evaluation(read_workflow("parallel-evaluation"), **DESIGN)
    form = {"Cohort": inputs["cohort"], "Model": inputs["model"], "Number of jobs": PARTS}
    invocation = start_workflow(user, workflow, form)
    victim, root = running_part(state)
    seen = {"galaxy's files": list(inside(root, galaxy.state).iterdir()), "folder": Path(victim.cwd())}
    victim.kill()

    history = user.invocations.wait_for_invocation(invocation, interval=1)["history_id"]
    parts = [finished(user, job) for job in jobs_of(user, "evaluate_part", history_id=history)]
    (failed,) = [part for part in parts if part["state"] != "ok"]
    (merge,) = jobs_of(user, "evaluate_merge", history_id=history)
    seen["merge before the rerun"] = finished(user, merge)["state"]

    rerun = finished(user, user.jobs.rerun_job(failed["id"], remap=True)["jobs"][0])
    assert rerun["state"] == "ok", rerun["stderr"]
    parts[parts.index(failed)] = rerun
    zips = [dataset(part["outputs"]["finished"]["id"]) for part in parts]
    return seen | {"invocation": invocation, "history": history, "parts": zips}


def running_part(state):
    """The process of one of this test's part jobs, and the root of the file system as it sees it."""
    deadline = time.monotonic() + SECONDS_UNTIL_A_PART_RUNS
    while time.monotonic() < deadline:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, FileNotFoundError):
                words, root = process.cmdline(), Path("/proc", str(process.pid), "root")
                if "--config" in words and Path(process.cwd()).is_relative_to(state):
                    config = inside(root, Path(words[words.index("--config") + 1]))
                    if "part" in json.loads(config.read_text()):
                        return process, root
        time.sleep(0.2)
    pytest.fail("No part started.")


def inside(root, path):
    return root / path.relative_to("/")


def refusal(galaxy, history, form):
    job = galaxy.user.tools.run_tool(history, "deepautoglioma_evaluate_merge", form)["jobs"][0]
    job = finished(galaxy.user, job)
    assert (job["state"], job["exit_code"]) == ("error", 2)
    return job["tool_stdout"]


def test_a_whole_workflow_returns_its_report_and_collections(galaxy, one_job):
    user = galaxy.user
    scores = download_table(user, one_job["Scores"])
    assert scores and download_table(user, collected(user, one_job["Tables"])["evaluate/metrics"]) == scores
    for pdf in (one_job["Report"], collected(user, one_job["Vector figures"])["evaluate-evaluate"]):
        assert user.datasets.download_dataset(pdf).startswith(b"%PDF")


@pytest.mark.parametrize("model", ["glioma-classes", "copy"])
def test_the_packages_and_the_data_tables_models_reach_the_job(galaxy, model, tmp_path):
    _, methylation = example_sample(tmp_path)
    outputs = run_workflow(
        galaxy.user, "prediction", {"Ready model": model, "Methylation matrix": methylation}
    )
    assert [call["called"] for call in download_table(galaxy.user, outputs["Predictions"])] == ["yes"]


@pytest.mark.parametrize("table", ["metrics", "comparisons", "predictions", "folds"])
def test_merged_parts_equal_one_job(galaxy, single, fanned, table):
    def rows(invocation, stage):
        return download_table(galaxy.user, output_of(galaxy.user, invocation, stage, f"{table}_table")["id"])

    # The jobs have other numbers of threads, which changes the order of sums.
    expected = [pytest.approx(row, abs=1e-4) for row in rows(single, "evaluate")]
    assert expected and rows(fanned["invocation"], "evaluate_merge") == expected


def test_failed_part_is_rerun_alone(galaxy, fanned):
    assert fanned["merge before the rerun"] == "paused"
    jobs = jobs_of(galaxy.user, "evaluate_part", history_id=fanned["history"])
    assert sorted(job["state"] for job in jobs) == ["error", *["ok"] * PARTS]
    report = output_of(galaxy.user, fanned["invocation"], "report", "report")
    assert galaxy.user.datasets.download_dataset(report["id"]).startswith(b"%PDF")


def test_missing_part_is_refused(galaxy, inputs, fanned):
    form = inputs | {"merge": {"values": fanned["parts"][1:]}}
    assert f"Missing from the {PARTS} planned parts" in refusal(galaxy, fanned["history"], form)


def test_foreign_part_is_refused(galaxy, inputs, fanned):
    user, history = galaxy.user, fanned["history"]
    other = {"settings|choice": "custom", "settings|folds": PARTS, "plan": PARTS}
    planned = user.tools.run_tool(history, "deepautoglioma_evaluate_plan", inputs | other)
    finished(user, planned["jobs"][0])
    plans = user.dataset_collections.show_dataset_collection(planned["output_collections"][0]["id"])
    form = inputs | {"part": dataset(plans["elements"][0]["object"]["id"])}
    foreign = finished(user, user.tools.run_tool(history, "deepautoglioma_evaluate_part", form)["jobs"][0])
    parts = [dataset(foreign["outputs"]["finished"]["id"]), *fanned["parts"][1:]]
    assert "planned with different settings" in refusal(
        galaxy, history, inputs | {"merge": {"values": parts}}
    )


def test_jobs_run_on_the_cluster_with_their_cores_and_memory(galaxy, cluster, one_job, fanned):
    jobs = {stage_of(job): job["id"] for job in galaxy.user.jobs.get_jobs(state="ok")}
    for stage, cores in CORES.items():
        assert galaxy.user.jobs.get_destination_params(jobs[stage])["Runner"] == cluster
        granted = {
            metric["name"]: metric["raw_value"] for metric in galaxy.user.jobs.get_metrics(jobs[stage])
        }
        assert float(granted["galaxy_slots"]) == cores, stage
        assert float(granted["galaxy_memory_mb"]) == pytest.approx(4096, rel=0.01), stage


def test_which_files_the_jobs_share(galaxy, cluster, state, fanned):
    if cluster == "slurm":
        assert fanned["galaxy's files"] and fanned["folder"].is_relative_to(galaxy.state)
    else:
        staging = state / "cluster" / "staging"
        assert not fanned["galaxy's files"]
        assert fanned["folder"].is_relative_to(staging) and not list(staging.iterdir())
