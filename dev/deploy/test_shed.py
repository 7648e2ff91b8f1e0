"""From the checkout through a Tool Shed and conda to results, in a Galaxy that cannot see the checkout."""

import errno
import json
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from dev.deploy.jobs import dataset, finished, with_evaluation
from dev.deploy.mounts import hidden, read_only
from dev.deploy.package import MAIN_TOOL_SHED, REPOSITORY, write_workflows
from dev.deploy.tool_shed import OWNER, local_tool_shed, newest_revision
from dev.layout import GALAXY_BIN, PRODUCT_BIN, ROOT, STATE, TEST_DATA, TOOLS, wrappers
from dev.library import EXAMPLE_FORM, example_sample, start_workflow, upload, wait_for_outputs
from dev.local_galaxy import EMAIL, LocalGalaxy
from dev.tests.tables import collected, download_table

CONDA = STATE / "conda"
FORM = EXAMPLE_FORM | {"Folds": 2}
CHECKOUT = (ROOT / "scripts", TOOLS, PRODUCT_BIN.parent)
STAGES = {path.stem for path in wrappers()}


@pytest.fixture(scope="module")
def state(new_state):
    return new_state("shed")


@pytest.fixture(scope="module")
def sample(state):
    """Simulated while the checkout can still be seen."""
    return example_sample(state / "sample")[1]


@pytest.fixture(scope="module")
def galaxy(state, sample):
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
    return start(galaxy, state / "classification.ga", FORM)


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


def test_ready_model(galaxy, state, sample):
    invocation = start(galaxy, state / "prediction.ga", {"Methylation matrix": sample})
    calls = download_table(galaxy.user, wait_for_outputs(galaxy.user, invocation)["Predictions"])
    assert [call["called"] for call in calls] == ["yes"]


def test_parallel_evaluation(galaxy, state, classification):
    single = wait_for_outputs(galaxy.user, classification)
    form = {
        "Cohort": dataset(single["Cohort"]),
        "Model": dataset(single["Model"]),
        "Number of jobs": 2,
    }
    invocation = start(galaxy, state / "parallel-evaluation.ga", form)
    merged = wait_for_outputs(galaxy.user, invocation)
    assert score(galaxy, merged["Scores"], "accuracy") == score(galaxy, single["Scores"], "accuracy")


def test_prognosis(galaxy, state):
    form = {label: value for label, value in FORM.items() if label != "Subtype column"}
    form["Covariate columns"] = "age,grade"
    invocation = start(galaxy, state / "prognosis.ga", form)
    outputs = wait_for_outputs(galaxy.user, invocation)
    assert score(galaxy, outputs["Scores"], "c_index") > 0.55
    assert galaxy.user.datasets.download_dataset(outputs["Report"]).startswith(b"%PDF")


def add_to_table(galaxy, table, path):
    (loc,) = galaxy.state.rglob(f"deepautoglioma_{table}.loc")
    with loc.open("a") as file:
        print("simulated", "Simulated", path, sep="\t", file=file)
    galaxy.admin.tool_data.reload_data_table(f"deepautoglioma_{table}")


def test_model_from_the_data_table(galaxy, state, classification):
    user, model = galaxy.user, state / "model.zip"
    model.write_bytes(user.datasets.download_dataset(wait_for_outputs(user, classification)["Model"]))
    add_to_table(galaxy, "models", model)
    form = {"Ready model": "simulated", "Expression matrix": TEST_DATA / "new-expression.tsv"}
    outputs = wait_for_outputs(user, start(galaxy, state / "prediction.ga", form))
    assert download_table(user, outputs["Predictions"])[0]["subtype"] == "Type B"


def test_annotation_from_the_data_table(galaxy, classification):
    user = galaxy.user
    add_to_table(galaxy, "annotations", TEST_DATA / "annotation.tsv")
    trained = wait_for_outputs(user, classification)
    history = user.histories.create_history("annotation")["id"]

    def run(stage, form):
        (tool,) = [tool["id"] for tool in user.tools.get_tools() if f"/deepautoglioma_{stage}/" in tool["id"]]
        job = finished(user, user.tools.run_tool(history, tool, form)["jobs"][0])
        assert job["state"] == "ok", job["stderr"]
        return {name: dataset(output["id"]) for name, output in job["outputs"].items()}

    def pairs(table):
        return {(row["gene"], row["methylation_feature"]) for row in download_table(user, table)}

    files = {name: TEST_DATA / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}
    form = {name: dataset(upload(user, history, path)) for name, path in files.items()}
    prepared = run("prepare", form | {"label": "subtype"})
    server = {"source|choice": "server", "source|annotation": "simulated"}
    paired = run("pair", {"cohort": prepared["cohort"], "model": prepared["fitted"]} | server)
    uploaded = pairs(collected(user, trained["Tables"])["pair/pair"])
    assert uploaded and pairs(paired["pair_table"]["id"]) == uploaded
