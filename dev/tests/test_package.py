"""What the Tool Shed package holds. `make shed-test` installs and runs it."""

import json
import subprocess
import tarfile

import pytest
from galaxy.tool_util.loader import load_tool

from dev.deploy.package import build_package, write_workflows
from dev.layout import GALAXY_BIN, ROOT, TOOLS, wrappers

MAX_FILE_BYTES = 1_000_000


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    with tarfile.open(build_package(folder)) as archive:
        assert all(member.isfile() or member.isdir() for member in archive), (
            "links do not survive the Tool Shed"
        )
        archive.extractall(folder / "files", filter="data")
    return folder / "files"


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_holds_the_wrappers_and_all_the_code_and_nothing_else(package):
    # Any file of the Python package counts, so that one which is not *.py cannot be left behind unnoticed.
    code = subprocess.check_output(
        ["git", "ls-files", "-co", "--exclude-standard", "scripts"], cwd=ROOT, text=True
    )
    expected = {
        *code.splitlines(),
        *(wrapper.name for wrapper in wrappers()),
        *(macros.name for macros in TOOLS.glob("macros*.xml")),
        *("run_stage.py", "README.rst", "LICENSE"),
        *(f"tool-data/deepautoglioma_{table}.loc.sample" for table in ("annotations", "models")),
        *("tool_data_table_conf.xml.sample", "tool_data_table_conf.xml.test"),
    }
    assert {name for name in files_in(package) if not name.startswith("test-data/")} == expected


def test_holds_the_files_that_tool_tests_name(package):
    tools = [load_tool(package / wrapper.name) for wrapper in wrappers()]
    values = [given.get("value") for tool in tools for given in tool.findall("tests//*[@ftype][@value]")]
    named = {name for value in values for name in value.split(",")}
    assert named and named <= files_in(package / "test-data")


def test_only_the_ready_models_are_large(package):
    large = {name for name in files_in(package) if (package / name).stat().st_size > MAX_FILE_BYTES}
    assert all(name.startswith("scripts/deepautoglioma/data/models/") for name in large), large


def test_workflows_name_the_packages_tools(package, tmp_path):
    tools = [load_tool(package / wrapper.name).getroot() for wrapper in wrappers()]
    installed = {f"shed/repos/owner/deepautoglioma/{tool.get('id')}/{tool.get('version')}" for tool in tools}
    for path in write_workflows(tmp_path, "shed", "owner"):
        steps = json.loads(path.read_text())["steps"].values()
        used = {step["tool_id"] for step in steps if step["type"] == "tool"}
        assert used and used <= installed, path.name


def test_shed_lint_finds_nothing():
    # These two checks ask the public Tool Shed and the repository's URL.
    skipped = "--skip=version_bumped,shed_remote_repository_url"
    subprocess.run([GALAXY_BIN / "planemo", "shed_lint", "--fail_level=warn", skipped, ROOT], check=True)
