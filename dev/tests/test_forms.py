"""What the forms offer and preselect in a history that holds every kind of dataset."""

import pytest

from dev.deploy.jobs import dataset, finished
from dev.layout import TEST_DATA, workflow_files, wrappers
from dev.library import import_workflow, read_workflow, upload

FITTED = TEST_DATA / "fitted"
MODELS = {"classify.zip", "Model after survival"}


@pytest.fixture(scope="module")
def history(galaxy, tmp_path_factory):
    """Uploads on Auto-detect, and then one stage's outputs."""
    user = galaxy.user
    windows = tmp_path_factory.mktemp("forms") / "windows.txt"
    windows.write_text("patient\tsubtype\nZoë\tméningiome\nRené\tgliome\n", "cp1252")
    history = user.histories.create_history("Forms")["id"]
    cohort, model, _ = (
        upload(user, history, path) for path in (FITTED / "cohort.h5mu", FITTED / "classify.zip", windows)
    )
    prepared = upload(user, user.histories.create_history("Other")["id"], FITTED / "prepare.zip")
    for uploaded in (cohort, model, prepared):
        user.datasets.wait_for_dataset(uploaded, interval=1)
    form = {"cohort": dataset(cohort), "model": dataset(prepared)}
    job = user.tools.run_tool(history, "deepautoglioma_survival", form)["jobs"][0]
    assert finished(user, job)["state"] == "ok"
    return history


def data_fields(fields):
    for field in fields:
        if field["type"] == "data":
            yield field
        for group in (field, *field.get("cases", [])):
            yield from data_fields(group.get("inputs", []))


def tool_form(galaxy, history, tool):
    built = galaxy.user.tools.build(tool, history_id=history)
    return {field["name"]: field for field in data_fields(built["inputs"])}


def offered(field):
    return {option["name"] for option in field["options"]["hda"]}


def test_tools_preselect_nothing_but_a_model_and_offer_only_models_for_it(galaxy, history):
    for wrapper in wrappers():
        for name, field in tool_form(galaxy, history, f"deepautoglioma_{wrapper.stem}").items():
            if name == "model":
                assert offered(field) == MODELS, wrapper.stem
            else:
                assert not field["value"], (wrapper.stem, name)


def test_uploads_and_sections_can_be_chosen(galaxy, history):
    assert "windows.txt" in offered(tool_form(galaxy, history, "deepautoglioma_classification")["clinical"])
    assert "cohort.h5mu" in offered(tool_form(galaxy, history, "deepautoglioma_evaluate")["cohort"])
    assert "Report section: survival" in offered(
        tool_form(galaxy, history, "deepautoglioma_report")["results"]
    )


@pytest.mark.parametrize("path", workflow_files(), ids=lambda path: path.stem)
def test_workflows_preselect_nothing_but_a_model(galaxy, history, path):
    user = galaxy.user
    workflow = import_workflow(user, read_workflow(path.stem))
    asked = {"style": "run", "history_id": history}
    form = user.make_get_request(f"{user.url}/workflows/{workflow}/download", params=asked).json()
    assert not form["has_upgrade_messages"]
    fields = {
        step["step_label"]: step["inputs"][0] for step in form["steps"] if step["step_type"] == "data_input"
    }
    # The page fills in a required field with the newest dataset of a type that it accepts.
    assert {label for label, field in fields.items() if not field["optional"]} <= {"Model"}
    assert "Model" not in fields or not {"binary", "pdf", "h5mu"} & set(
        fields["Model"]["acceptable_extensions"]
    )


def test_tables_are_of_the_type_that_filter_sort_and_join_take(galaxy, history):
    (table,) = galaxy.user.datasets.get_datasets(history_id=history, name="Cox screen")
    details = galaxy.user.datasets.show_dataset(table["id"])
    assert details["extension"] == "tabular" and "float" in details["metadata_column_types"]
