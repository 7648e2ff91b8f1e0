"""Putting the suite's workflows and example data into a user's Galaxy, and running them."""

import json
import subprocess
from pathlib import Path
from typing import Any

from bioblend.galaxy import GalaxyInstance

from dev.layout import PRODUCT_BIN, TEST_DATA, WORKFLOWS

EXAMPLE_FILES = (
    *("new-copy-number.tsv", "new-protein.tsv", "copy-number.tsv", "protein.tsv"),
    *("new-clinical.tsv", "new-methylation.tsv", "new-expression.tsv"),
    *("gene-sets.gmt", "annotation.tsv", "methylation.tsv", "expression.tsv", "clinical.tsv"),
)
EXAMPLE_FORM: dict[str, Path | str] = {
    "Expression matrix": TEST_DATA / "expression.tsv",
    "Methylation matrix": TEST_DATA / "methylation.tsv",
    "Clinical table": TEST_DATA / "clinical.tsv",
    "Subtype column": "subtype",
    "Survival time column": "os_days",
    "Survival event column": "os_event",
    "CpG annotation": TEST_DATA / "annotation.tsv",
    "Gene sets": TEST_DATA / "gene-sets.gmt",
}
"""The classification workflow's form, filled in with the simulated example."""


def example_sample(folder: Path) -> list[Path]:
    """Write the expression and the methylation of a simulated sample that the ready models call."""
    command = ["simulate", "--like", "glioma-classes", "--out", str(folder)]
    subprocess.run([PRODUCT_BIN / "deepautoglioma", *command], check=True, capture_output=True)
    return [
        (folder / f"{omic}.tsv").rename(folder / f"simulated-glioma-{omic}.tsv")
        for omic in ("expression", "methylation")
    ]


def read_workflow(folder: str) -> dict[str, Any]:
    return json.loads((WORKFLOWS / folder / f"{folder}.ga").read_text())


def import_workflow(user: GalaxyInstance, workflow: dict[str, Any]) -> str:
    """The workflow's id. One of the same name gets this as its newest version."""
    for known in user.workflows.get_workflows(name=workflow["name"]):
        user.workflows.update_workflow(known["id"], workflow=workflow, from_tool_form=False)
        return known["id"]
    return user.workflows.import_workflow_dict(workflow)["id"]


def upload(user: GalaxyInstance, history: str, path: Path) -> str:
    return user.tools.upload_file(str(path), history)["outputs"][0]["id"]


def run_workflow(user: GalaxyInstance, folder: str, form: dict[str, Any]) -> dict[str, str]:
    return wait_for_outputs(user, start_workflow(user, read_workflow(folder), form))


def start_workflow(user: GalaxyInstance, workflow: dict[str, Any], form: dict[str, Any]) -> str:
    """Upload the form's paths to a new history, start the workflow there, and give the invocation's id."""
    history = user.histories.create_history(workflow["name"])["id"]
    inputs = {
        label: {"src": "hda", "id": upload(user, history, value)} if isinstance(value, Path) else value
        for label, value in form.items()
    }
    imported = import_workflow(user, workflow)
    return user.workflows.invoke_workflow(imported, inputs, history_id=history, inputs_by="name")["id"]


def wait_for_outputs(user: GalaxyInstance, invocation: str) -> dict[str, str]:
    """The id of each output by its label, once every job has succeeded."""
    user.invocations.wait_for_invocation(invocation, interval=1, check=False)
    for job in user.jobs.get_jobs(invocation_id=invocation, order_by="create_time")[::-1]:
        if user.jobs.wait_for_job(job["id"], interval=1, check=False)["state"] != "ok":
            log = user.jobs.show_job(job["id"], full_details=True)["stderr"]
            raise RuntimeError(f"{job['tool_id']} failed:\n{log}")
    details = user.invocations.show_invocation(invocation)
    return {label: item["id"] for label, item in (details["outputs"] | details["output_collections"]).items()}
