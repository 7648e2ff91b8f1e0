"""A biologist's first hour: call a sample, train with a slip, correct it, and call with the new model."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from dev.layout import TEST_DATA
from dev.library import EXAMPLE_FORM, example_sample, import_workflow, read_workflow, wait_for_outputs
from dev.tests import browser
from dev.tests.tables import download_table


@pytest.fixture(scope="module")
def page(galaxy):
    with browser.logged_in(galaxy) as page:
        yield page


def open_form(galaxy, page, name):
    page.goto(f"/workflows/run?id={import_workflow(galaxy.user, read_workflow(name))}")


def run_and_open_report(galaxy, page):
    invocation = browser.run_workflow(page)
    outputs = wait_for_outputs(galaxy.user, invocation)
    page.goto(f"/workflows/invocations/{invocation}/report")
    expect(page.locator("img[src*='dataset/display']")).not_to_have_js_property("naturalWidth", 0)
    return outputs


def test_one_upload_is_called_by_a_ready_model(galaxy, page, tmp_path):
    _, methylation = example_sample(tmp_path)
    browser.new_history(page)
    browser.upload(page, [methylation])
    open_form(galaxy, page, "prediction")
    browser.answer(page, {"Methylation matrix": methylation})
    called = run_and_open_report(galaxy, page)

    (call,) = download_table(galaxy.user, called["Predictions"])
    assert call["called"] == "yes" and "IDH" in call["subtype"]
    expect(page.get_by_role("cell", name=call["subtype"], exact=True)).to_be_visible()
    page.screenshot(path=galaxy.state / "prediction.png")


def test_from_a_slip_to_a_model_and_a_called_patient(galaxy, page, tmp_path):
    rows = [line.split("\t")[:2] for line in (TEST_DATA / "new-expression.tsv").read_text().splitlines()]
    biopsy = tmp_path / "Zoë's biopsy.csv"
    biopsy.write_text("".join(f"{gene};{value.replace('.', ',')}\r\n" for gene, value in rows), "utf-16")
    browser.new_history(page)
    browser.upload(page, [biopsy, *(file for file in EXAMPLE_FORM.values() if isinstance(file, Path))])

    open_form(galaxy, page, "classification")
    browser.answer(page, EXAMPLE_FORM | {"Covariate columns": "age,grde", "Folds": "2"})
    browser.run_workflow(page)
    failed = browser.history_item(page, "Report (subtype)")
    expect(failed).to_have_attribute("data-state", "error")
    failed.locator(".content-title").click()
    expect(failed).to_contain_text("Did you mean 'grade'?")

    page.get_by_text("Rerun", exact=True).click()
    browser.answer(page, {"Covariate columns": "age,grade"})
    trained = run_and_open_report(galaxy, page)
    expect(page.get_by_role("cell", name="held-out patients").first).to_be_visible()
    expect(page.get_by_role("cell", name="Accuracy").first).to_be_visible()
    page.screenshot(path=galaxy.state / "classification.png")
    assert galaxy.user.datasets.download_dataset(trained["Report"]).startswith(b"%PDF")

    open_form(galaxy, page, "prediction")
    browser.answer(page, {"Model": Path("Model (subtype)"), "Expression matrix": biopsy})
    called = run_and_open_report(galaxy, page)
    calls = download_table(galaxy.user, called["Predictions"])
    assert [(call["sample"], call["subtype"]) for call in calls] == [("N1-0001", "Type B")]
