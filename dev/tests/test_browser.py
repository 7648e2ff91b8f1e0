"""A biologist's first hour: upload, train, read the report and call a new sample."""

from pathlib import Path

from playwright.sync_api import expect

from dev.layout import TEST_DATA
from dev.library import EXAMPLE_FORM, import_workflow, read_workflow, wait_for_outputs
from dev.tests import browser
from dev.tests.command_line import assert_same_results, download_table, run_alongside


def test_from_upload_to_a_called_patient(galaxy, tmp_path):
    def run(name, form):
        workflow = import_workflow(galaxy.user, read_workflow(name))
        browser.fill_workflow_form(page, workflow, form)
        invocation = browser.run_workflow(page)
        outputs = wait_for_outputs(galaxy.user, invocation)
        page.goto(f"/workflows/invocations/{invocation}/report")
        return outputs

    rows = [line.split("\t")[:2] for line in (TEST_DATA / "new-expression.tsv").read_text().splitlines()]
    biopsy = tmp_path / "Zoë's biopsy.csv"
    biopsy.write_text("".join(f"{gene};{value.replace('.', ',')}\r\n" for gene, value in rows), "utf-16")

    with run_alongside("classification", EXAMPLE_FORM, tmp_path), browser.logged_in(galaxy) as page:
        browser.upload(page, [biopsy, *(file for file in EXAMPLE_FORM.values() if isinstance(file, Path))])
        trained = run("classification", EXAMPLE_FORM)
        expect(page.get_by_role("heading", name="On patients that the model had not seen")).to_be_visible()
        figures = page.locator("img[src*='dataset/display']")
        expect(figures).to_have_count(3)
        expect(figures.first).not_to_have_js_property("naturalWidth", 0)
        expect(browser.history_item(page, "Report")).to_have_attribute("data-state", "ok")
        expect(browser.history_item(page, "Model after encode")).to_have_count(0)
        page.screenshot(path=galaxy.state / "classification.png")

        called = run("prediction", {"Model": Path("Model (known subtypes)"), "Expression matrix": biopsy})
        expect(page.get_by_role("cell", name="N1-0001")).to_be_visible()

    assert galaxy.user.datasets.download_dataset(trained["Report"]).startswith(b"%PDF")
    calls = download_table(galaxy.user, called["Predictions"])
    assert [(call["sample"], call["subtype"]) for call in calls] == [("N1-0001", "Type B")]
    assert_same_results(galaxy.user, trained, tmp_path / "out")
