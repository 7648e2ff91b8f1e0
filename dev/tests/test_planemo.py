"""The tests inside the wrappers and beside the workflows, run by planemo against a real Galaxy."""

import json
from contextlib import ExitStack

import pytest
import yaml

from dev.layout import GALAXY_BIN, TOOLS, WORKFLOWS, workflow_files
from dev.library import wait_for_outputs
from dev.processes import running
from dev.tests.command_line import assert_same_results, run_alongside

SUITES = {"workflows": workflow_files(), "tools": [TOOLS]}
SECONDS_ALLOWED = 1800


def prognosis_inputs():
    """The form of the prognosis workflow's test, and its further omics."""
    folder = WORKFLOWS / "prognosis"
    job = yaml.safe_load((folder / "prognosis-tests.yml").read_text())[0]["job"]
    further = [(file["identifier"], folder / file["path"]) for file in job.pop("Further omics")["elements"]]
    form = {
        label: folder / value["path"] if isinstance(value, dict) else value for label, value in job.items()
    }
    return form, further


@pytest.fixture(scope="module")
def results(galaxy):
    """Planemo runs one test at a time, so the two suites run side by side."""
    form, further = prognosis_inputs()
    with run_alongside("prognosis", form, galaxy.state, further), ExitStack() as stack:
        runs = []
        for name, paths in SUITES.items():
            stem = galaxy.state / name
            reports = ["--test_output", f"{stem}.html", "--test_output_json", f"{stem}.json"]
            command = [GALAXY_BIN / "planemo", "test", *galaxy.planemo_options(), *reports, *paths]
            runs.append(stack.enter_context(running(command, stem.with_suffix(".log"))))
        for run in runs:
            run.wait(SECONDS_ALLOWED)
    return {name: json.loads((galaxy.state / f"{name}.json").read_text())["tests"] for name in SUITES}


@pytest.mark.parametrize("suite", SUITES)
def test_suite_passes(results, suite):
    assert len(results[suite]) >= len(SUITES[suite])
    failed = [test for test in results[suite] if test["data"]["status"] != "success"]
    problems = [
        f"{test['id']}: {test['data'].get('execution_problem')} {test['data'].get('output_problems')}"
        for test in failed
    ]
    assert not failed, "\n".join(problems)


def test_prognosis_equals_the_command_line(galaxy, results):
    test = next(test for test in results["workflows"] if test["id"].startswith("prognosis"))
    outputs = wait_for_outputs(galaxy.user, test["data"]["invocation_details"]["details"]["invocation_id"])
    assert_same_results(galaxy.user, outputs, galaxy.state / "out")
