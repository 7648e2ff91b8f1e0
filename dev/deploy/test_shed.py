"""From the checkout through a Tool Shed and conda to results, in a Galaxy that cannot see the checkout."""

import errno
import json
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from dev.deploy.jobs import dataset, finished, output_of, with_evaluation
from dev.deploy.mounts import hidden, read_only
from dev.deploy.package import MAIN_TOOL_SHED, REPOSITORY, write_workflows
from dev.deploy.tool_shed import OWNER, local_tool_shed, newest_revision
from dev.layout import GALAXY_BIN, PRODUCT_BIN, ROOT, STATE, TEST_DATA, TOOLS, wrappers
from dev.library import EXAMPLE_FORM, start_workflow, wait_for_outputs
from dev.local_galaxy import EMAIL, LocalGalaxy
from dev.tests.tables import download_table

CONDA = STATE / "conda"
CHECKOUT = (ROOT / "scripts", TOOLS, PRODUCT_BIN.parent)
STAGES = {path.stem for path in wrappers()}


@pytest.fixture(scope="module")
def state(new_state):
    return new_state("shed")


@pytest.fixture(scope="module")
def galaxy(state):
    write_workflows(state, MAIN_TOOL_SHED, OWNER)
    shutil.rmtree(CONDA / "envs", ignore_errors=True)
    with ExitStack() as stack:
        shed = stack.enter_context(local_tool_shed(state / "shed"))
        target = [f"--shed_target={shed.base_url}", f"--shed_key={shed.key}", f"--owner={OWNER}"]
        subprocess.run([GALAXY_BIN / "planemo", "shed_create", *target, ROOT], check=True)

        stack.enter_context(hidden(*CHECKOUT))
        galaxy = stack.enter_context(clean_galaxy(state, shed.base_url))
        galaxy.admin.toolshed.install_repository_revision(
            shed.base_url,
            REPOSITORY,
            OWNER,
            newest_revision(shed),
            install_resolver_dependencies=True,
            new_tool_panel_section_label="DeepAutoGlioma",
        )
        stack.enter_context(read_only(state / "shed_tools"))
        yield galaxy


def clean_galaxy(state, shed):
    (state / "sheds.xml").write_text(f'<tool_sheds><tool_shed name="Local" url="{shed}/"/></tool_sheds>')
    (state / "tables.xml").write_text("<tables/>")
    (state / "shed_tools.xml").write_text(f'<toolbox tool_path="{state}/shed_tools"/>')
    return LocalGalaxy(
        state / "galaxy",
        tools=[],
        job_config={
            "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
            "execution": {"default": "local", "environments": {"local": {"runner": "local"}}},
        },
        dependency_resolvers=[{"type": "conda"}],
        settings={
            "admin_users": EMAIL,
            "tool_sheds_config_file": state / "sheds.xml",
            "tool_data_table_config_path": state / "tables.xml",
            "shed_tool_config_file": state / "shed_tools.xml",
            "conda_prefix": CONDA,
            "conda_ensure_channels": "conda-forge",
        },
    )


def start(galaxy, workflow, form):
    return start_workflow(galaxy.user, with_evaluation(json.loads(workflow.read_text()), folds=2), form)


@pytest.fixture(scope="module")
def classification(galaxy, state):
    return start(galaxy, state / "classification.ga", EXAMPLE_FORM)


def score(galaxy, table, metric):
    rows = download_table(galaxy.user, table)
    return next(row["value"] for row in rows if row["metric"] == metric)


def test_every_tool_is_installed(galaxy):
    tools = [tool["id"] for tool in galaxy.user.tools.get_tools() if f"/{REPOSITORY}/" in tool["id"]]
    assert {tool.split("/")[-2] for tool in tools} == {f"deepautoglioma_{stage}" for stage in STAGES}


def test_requirements_come_from_conda_forge_without_the_product(galaxy):
    (environment,) = (CONDA / "envs").glob("mulled-*")
    listing = subprocess.check_output([CONDA / "bin" / "conda", "list", "--explicit", "-p", environment])
    packages = [line for line in listing.decode().splitlines() if "://" in line]
    assert packages and all("/conda-forge/" in package for package in packages)
    imported = subprocess.run(
        [environment / "bin" / "python", "-c", "import deepautoglioma"], capture_output=True
    )
    assert b"ModuleNotFoundError" in imported.stderr
    assert not [path for folder in CHECKOUT for path in folder.iterdir()]


def test_tool_folder_is_read_only(galaxy, state):
    (script,) = (state / "shed_tools").rglob("run_stage.py")
    with pytest.raises(OSError, match=rf"Errno {errno.EROFS}\b"):
        script.with_name("cache").mkdir()


def test_classification(galaxy, classification):
    outputs = wait_for_outputs(galaxy.user, classification)
    assert score(galaxy, outputs["Scores"], "accuracy") > 0.8
    assert galaxy.user.datasets.download_dataset(outputs["Report"]).startswith(b"%PDF")


def test_prediction(galaxy, state, classification):
    form = {
        "Model": dataset(wait_for_outputs(galaxy.user, classification)["Model"]),
        "Expression matrix": TEST_DATA / "new-expression.tsv",
        "Clinical table": TEST_DATA / "new-clinical.tsv",
        "Subtype column": "subtype",
    }
    outputs = wait_for_outputs(galaxy.user, start(galaxy, state / "prediction.ga", form))
    assert score(galaxy, outputs["Validation scores"], "accuracy") > 0.7


def test_parallel_evaluation(galaxy, state, classification):
    single = wait_for_outputs(galaxy.user, classification)
    form = {
        "Cohort": output_of(galaxy.user, classification, "prepare", "cohort"),
        "Model": dataset(single["Model"]),
        "Number of jobs": 2,
    }
    invocation = start(galaxy, state / "parallel-evaluation.ga", form)
    merged = wait_for_outputs(galaxy.user, invocation)
    assert score(galaxy, merged["Scores"], "accuracy") == score(galaxy, single["Scores"], "accuracy")


def test_prognosis(galaxy, state):
    form = {label: value for label, value in EXAMPLE_FORM.items() if label != "Subtype column"}
    form["Covariate columns"] = "age,grade"
    invocation = start(galaxy, state / "prognosis.ga", form)
    outputs = wait_for_outputs(galaxy.user, invocation)
    assert score(galaxy, outputs["Scores"], "c_index") > 0.55
    assert galaxy.user.datasets.download_dataset(outputs["Report"]).startswith(b"%PDF")


def test_annotation_from_the_data_table(galaxy, classification):
    user = galaxy.user
    (loc,) = galaxy.state.rglob("deepautoglioma_annotations.loc")
    with loc.open("a") as file:
        print("simulated", "Simulated array", TEST_DATA / "annotation.tsv", sep="\t", file=file)
    galaxy.admin.tool_data.reload_data_table("deepautoglioma_annotations")
    form = {
        "cohort": output_of(user, classification, "prepare", "cohort"),
        "model": output_of(user, classification, "survival", "fitted"),
        "source|choice": "server",
        "source|annotation": "simulated",
    }
    (tool,) = [tool["id"] for tool in user.tools.get_tools() if "/deepautoglioma_pair/" in tool["id"]]
    history = user.histories.create_history("annotation")["id"]
    job = finished(user, user.tools.run_tool(history, tool, form)["jobs"][0])
    assert job["state"] == "ok", job["stderr"]
    uploaded = output_of(user, classification, "pair", "pair_table")
    pairs = download_table(user, job["outputs"]["pair_table"]["id"])
    assert pairs and pairs == download_table(user, uploaded["id"])
