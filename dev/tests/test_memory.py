"""Galaxy has to tell a job that lacks memory from any other. conftest.py sets the limits."""

import subprocess

import pytest
from galaxy.tool_util.output_checker import DETECTED_JOB_STATE, check_output
from galaxy.tool_util.parser import get_tool_source
from galaxy.tool_util.parser.stdio import StdioErrorLevel

from dev.deploy.jobs import dataset, finished
from dev.layout import PRODUCT_BIN, TEST_DATA, TOOLS
from dev.library import upload

# Each asks for more than any machine can address.
FAILED_ALLOCATIONS = {
    "polars": "import polars; polars.int_range(2**55, eager=True)",
    "C++": "import ctypes; ctypes.CDLL('libstdc++.so.6')._Znwm(ctypes.c_size_t(2**58))",  # operator new
    "system": "import mmap; mmap.mmap(-1, 2**58)",
    "TensorFlow": "import tensorflow; tensorflow.ones([2**28, 2**28])",
}


def test_job_that_exhausts_its_memory_is_reported_as_such(galaxy):
    history = galaxy.user.histories.create_history("Exhausted")["id"]
    run = galaxy.user.tools.run_tool(history, "deepautoglioma_simulate", {"patients": 10_000, "genes": 4_000})
    job = finished(galaxy.user, run["jobs"][0])
    assert job["state"] == "error"
    assert StdioErrorLevel.FATAL_OOM in [message["error_level"] for message in job["job_messages"]]
    assert job["tool_stdout"].startswith("Out of memory")


def test_matrix_too_large_for_its_job_is_resubmitted(galaxy, tmp_path):
    header, *rows = (TEST_DATA / "expression.tsv").read_text().splitlines(keepends=True)
    large = tmp_path / "expression.tsv"
    large.write_text(header + "".join(f"{letter}{row}" for letter in "ABCDEFGH" for row in rows))
    user = galaxy.user
    history = user.histories.create_history("Resubmitted")["id"]
    files = {"expression": large, "clinical": TEST_DATA / "clinical.tsv"}
    form = {name: dataset(upload(user, history, path)) for name, path in files.items()}
    job = user.tools.run_tool(history, "deepautoglioma_prepare", form | {"label": "subtype"})["jobs"][0]
    assert finished(user, job)["state"] == "ok"
    reason = "exceeded the amount of allocated memory at the 'granted' destination"
    assert reason in (galaxy.state / "galaxy.log").read_text()


def verdict(stdout, stderr, status):
    exit_codes, regexes = get_tool_source(TOOLS / "prepare.xml").parse_stdio()
    return check_output(regexes, exit_codes, stdout, stderr, status)[0]


@pytest.mark.parametrize("code", FAILED_ALLOCATIONS.values(), ids=FAILED_ALLOCATIONS)
def test_failed_allocation_is_recognised_and_a_users_quotation_of_it_is_not(code, tmp_path):
    run = subprocess.run([PRODUCT_BIN / "python", "-c", code], capture_output=True, text=True, cwd=tmp_path)
    assert verdict(run.stdout, run.stderr, run.returncode) == DETECTED_JOB_STATE.OUT_OF_MEMORY_ERROR
    log = "".join(
        f"Reading {line}: 1 of 2\n{line}: Type A (probability 99%).\n" for line in run.stderr.split("\n")
    )
    assert verdict(log, log, 0) == DETECTED_JOB_STATE.OK
