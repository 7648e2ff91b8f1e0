"""What a person does in Galaxy's pages."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from dev.local_galaxy import USER

PATIENCE_MS = 180_000
OFFLINE = ["--disable-background-networking", "--disable-component-update"]


@contextmanager
def logged_in(galaxy):
    chromium = shutil.which("chromium")
    assert chromium, "The browser test needs chromium on the PATH (on Debian: apt-get install chromium)."
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_page(base_url=galaxy.url, viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE_MS)
        page.goto("/login/start")
        page.fill("#login-form-name", USER)
        page.fill("#login-form-password", galaxy.password)
        page.click("button[name=login]")
        page.wait_for_selector("#activity-workflows")
        try:
            yield page
        finally:
            page.screenshot(path=galaxy.state / "last-page.png")


def new_history(page):
    page.goto("/history/create_new_current")
    page.goto("/")


def upload(page, paths):
    page.get_by_text("Upload", exact=True).first.click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose local file").click()
    chooser.value.set_files(paths)
    page.get_by_role("button", name="Start", exact=True).click()
    for path in paths:
        expect(history_item(page, path.name)).to_have_attribute("data-state", "ok")
    page.get_by_role("button", name="Close", exact=True).click()


def history_item(page, name):
    title = page.locator(".content-title").get_by_text(name, exact=True)
    return page.locator(".history-index .content-item", has=title).first


def answer(page, form):
    """Answer questions of a workflow's form with text, or with the dataset that has the name of a path."""
    for label, given in form.items():
        question = page.locator(".workflow-run-element", has=page.get_by_text(label, exact=True)).first
        if not isinstance(given, Path):
            question.locator("input").first.fill(given)
            continue
        entry = re.compile(rf"\d+: {re.escape(given.name)}\s*$")
        choice = question.get_by_role("combobox").first
        if not entry.search(choice.inner_text()):
            choice.click()
            choice.get_by_role("option").filter(has_text=entry).first.click()


def run_workflow(page):
    """Press Run, and give the invocation's id."""
    page.click("#run-workflow")
    page.wait_for_url("**/workflows/invocations/*")
    return page.url.partition("/invocations/")[2].partition("?")[0]
