"""Common slips: the first job stops, and names a field that the workflow's form has."""

import csv

import pytest

from dev.deploy.jobs import finished
from dev.layout import TEST_DATA
from dev.library import read_workflow, start_workflow

MOST_FAILED_ITEMS = 11
SURVIVAL = {"Survival time column": "os_days", "Survival event column": "os_event"}
SLIPS = {
    "events coded 1 and 2": (
        "prognosis",
        SURVIVAL | {"Survival event column": "status"},
        "Value that means death",
    ),
    "a column named Censor": (
        "prognosis",
        SURVIVAL | {"Survival event column": "Censor"},
        "Value that means death",
    ),
    "a class of three": ("classification", {"Subtype column": "rare"}, "Subtypes to use"),
    "a recurrent sample": ("prediction", {}, "TCGA samples to use"),
}


def write_clinical(path):
    with (TEST_DATA / "clinical.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for number, row in enumerate(rows):
        row["status"], row["Censor"] = int(row["os_event"]) + 1, row["os_event"]
        row["rare"] = "Type D" if number < 3 else row["subtype"]
    with path.open("w") as file:
        table = csv.DictWriter(file, rows[0], delimiter="\t")
        table.writeheader()
        table.writerows(rows)


@pytest.fixture(scope="module")
def invocations(galaxy, tmp_path_factory):
    """All are started at once, since Galaxy runs two jobs at a time."""
    folder = tmp_path_factory.mktemp("slips")
    write_clinical(clinical := folder / "clinical.tsv")
    recurrent = folder / "recurrent.tsv"
    recurrent.write_text("gene\tTCGA-00-0001-02A\n" + (TEST_DATA / "fitted/one-sample.tsv").read_text())
    training = {"Expression matrix": TEST_DATA / "expression.tsv", "Clinical table": clinical}
    files = {"prediction": {"Expression matrix": recurrent}}
    return {
        slip: start_workflow(galaxy.user, read_workflow(workflow), files.get(workflow, training) | form)
        for slip, (workflow, form, _) in SLIPS.items()
    }


@pytest.mark.parametrize("slip", SLIPS)
def test_the_newest_dataset_names_the_field_to_fill_in(galaxy, invocations, slip):
    user, (workflow, _, field) = galaxy.user, SLIPS[slip]
    history = user.invocations.wait_for_invocation(invocations[slip], interval=1)["history_id"]
    (job,) = user.jobs.get_jobs(invocation_id=invocations[slip])
    assert finished(user, job)["exit_code"] == 2

    shown = user.histories.show_history(history, contents=True, visible=True)
    made = [item for item in shown if not item["name"].endswith(".tsv")]
    message = user.datasets.show_dataset(made[-1]["id"])["misc_info"]
    assert len(made) <= MOST_FAILED_ITEMS
    assert message.strip().startswith("Error: ") and field in message and "--" not in message
    assert field in [step["label"] for step in read_workflow(workflow)["steps"].values()]
