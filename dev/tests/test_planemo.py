"""The tests inside the wrappers and beside the workflows, run by planemo against a real Galaxy."""

import json
from contextlib import ExitStack

import pytest

from dev.layout import GALAXY_BIN, TOOLS, workflow_files
from dev.library import wait_for_outputs
from dev.processes import running
from dev.tests.tables import collected, download_table

SUITES = {"workflows": workflow_files(), "tools": [TOOLS]}
SECONDS_ALLOWED = 1800
STAGE_TABLES = {
    "Samples used and left out": "prepare/samples",
    "Markers of each subtype": "classify/markers",
    "Scores": "evaluate/metrics",
    "Held-out predictions": "evaluate/predictions",
    "Pathways in each ranking": "enrich/pathways",
    "Enriched gene sets": "enrich/enrichment",
}


@pytest.fixture(scope="module")
def results(galaxy):
    """Planemo runs one test at a time, so the two suites run side by side."""
    with ExitStack() as stack:
        runs = []
        for name, paths in SUITES.items():
            stem = galaxy.state / name
            reports = ["--test_output", f"{stem}.html", "--test_output_json", f"{stem}.json"]
            command = [GALAXY_BIN / "planemo", "test", *galaxy.planemo_options(), *reports, *paths]
            runs.append(stack.enter_context(running(command, stem.with_suffix(".log"))))
        for run in runs:
            run.wait(SECONDS_ALLOWED)
    return {name: json.loads((galaxy.state / f"{name}.json").read_text())["tests"] for name in SUITES}


def outputs_of(galaxy, results, workflow):
    test = next(test for test in results["workflows"] if test["id"].startswith(workflow))
    return wait_for_outputs(galaxy.user, test["data"]["invocation_details"]["details"]["invocation_id"])


@pytest.mark.parametrize("suite", SUITES)
def test_suite_passes(results, suite):
    assert len(results[suite]) >= len(SUITES[suite])
    failed = [test for test in results[suite] if test["data"]["status"] != "success"]
    problems = [
        f"{test['id']}: {test['data'].get('execution_problem')} {test['data'].get('output_problems')}"
        for test in failed
    ]
    assert not failed, "\n".join(problems)


def test_the_chain_of_tools_equals_the_one_job(galaxy, results):
    user, chain = galaxy.user, outputs_of(galaxy, results, "stage-by-stage")
    tables = collected(user, outputs_of(galaxy, results, "classification")["Tables"])
    for label, name in STAGE_TABLES.items():
        # Sums may be taken in another order.
        expected = [pytest.approx(row, abs=1e-3) for row in download_table(user, tables[name])]
        assert expected and download_table(user, chain[label]) == expected, label


@pytest.mark.parametrize("workflow", ["classification", "stage-by-stage"])
def test_a_run_shows_few_datasets_and_names_them_after_its_label(galaxy, results, workflow):
    report = galaxy.user.datasets.show_dataset(outputs_of(galaxy, results, workflow)["Report"])
    shown = galaxy.user.histories.show_history(report["history_id"], contents=True, visible=True)
    made = {item["name"] for item in shown if item["name"].endswith(" (subtype)")}
    assert {"Report (subtype)", "Model (subtype)"} <= made and len(made) <= 7
    assert len(shown) == len(made) + 8  # the test's seven files, and its collection


def test_every_figure_comes_as_a_vector_file(galaxy, results):
    figures = collected(galaxy.user, outputs_of(galaxy, results, "prognosis")["Vector figures"])
    assert {name.partition("-")[0] for name in figures} >= {"prepare", "cluster", "evaluate", "drivers"}
    assert galaxy.user.datasets.download_dataset(figures.popitem()[1]).startswith(b"%PDF")
