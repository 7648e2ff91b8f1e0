"""However a command is stopped, it says so in a line, leaves nothing, and keeps the earlier results."""

import os
import resource
import signal
import subprocess
import sys
from functools import partial

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits and signals as Linux has them")

# The command, with a stage that writes a file and then does as it is told.
PROGRAM = """
import mmap, os, sys, time, types
from concurrent.futures import ThreadPoolExecutor
from deepautoglioma import cli
from deepautoglioma.cli import memory_limit
from deepautoglioma import runtime
def run(options, out):
    (out / "earlier.tsv").write_text(sys.argv[2])
    exec(sys.argv[2])
sys.modules["deepautoglioma.stages.simulate"] = types.SimpleNamespace(run=run)
memory_limit.STUCK_SECONDS = 0.3
sys.exit(cli.main(["simulate", "--out", sys.argv[1]]))
"""
TRAIN = "with ThreadPoolExecutor() as pool: runtime.say('started'); pool.submit(time.sleep, 60).result()"
FILL = (
    "held = mmap.mmap(-1, int(memory_limit.headroom(os.getpid())) - 2**25, mmap.MAP_PRIVATE); time.sleep(60)"
)
GIGABYTE = 1_000_000 * 1024


def start(*arguments, limit=None, **streams):
    def set_up():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits them ignored
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([sys.executable, *map(str, arguments)], text=True, preexec_fn=set_up, **streams)


def outcome(process):
    with process:
        try:
            complaint = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    return process.returncode, complaint.splitlines()


@pytest.fixture
def stage(tmp_path):
    """Starts the stage in a folder of earlier results, which must be as they were afterwards."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    assert outcome(start("-c", PROGRAM, tmp_path, "pass")) == (0, [])
    before = contents()
    yield partial(start, "-c", PROGRAM, tmp_path)
    assert contents() == before


@pytest.fixture
def prepare(test_data, tmp_path):
    tables = [f"--{name}={test_data / name}.tsv" for name in ("expression", "methylation", "clinical")]
    return partial(
        start, "-m", "deepautoglioma", "prepare", *tables, "--label=subtype", "--out", tmp_path / "a/b"
    )


@pytest.mark.parametrize("limit", [None, (resource.RLIMIT_AS, 4 * GIGABYTE)])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_it_without_waiting_for_its_threads(stage, number, limit):
    process = stage(TRAIN, limit=limit)
    assert process.stdout.readline() == "started\n"
    process.send_signal(number)
    process.wait(30)
    assert outcome(process) == (-number, [f"Stopped by {number.name}. Unfinished work was removed."])


def test_the_next_run_removes_what_a_killed_one_left_but_not_a_running_ones(stage, tmp_path):
    process = stage(TRAIN)
    process.stdout.readline()
    assert outcome(stage("pass")) == (0, [])
    process.kill()
    outcome(process)
    assert len(list(tmp_path.glob(".unfinished-*/earlier.tsv"))) == 1
    assert outcome(stage("pass")) == (0, [])


def test_a_closed_pipe_stops_it(stage):
    reading, writing = os.pipe()
    os.close(reading)
    status, (line,) = outcome(stage("runtime.say('started')", stdout=writing))
    os.close(writing)
    assert status == 141 and "pipe was closed" in line


def test_a_full_disk_is_named(stage):
    status, (line,) = outcome(stage("import polars; polars.DataFrame({'a': [1]}).write_csv('/dev/full')"))
    assert status == 4 and "No space left on device" in line


@pytest.mark.parametrize("room", [100, 14_000])
def test_hdf5_survives_a_disk_that_fills_among_its_names(stage, room):
    write = (
        "import h5py; from deepautoglioma.store.hdf5_output import hdf5_output\n"
        "with hdf5_output(out / 'names.h5') as stream, h5py.File(stream, 'w') as file:\n"
        "    for name in 'abc': file[name] = [f'cg{number:08}' for number in range(500)]"
    )
    status, (line,) = outcome(stage(write, limit=(resource.RLIMIT_FSIZE, room + len(write))))
    assert status == 4 and "File too large" in line


def test_a_cohort_that_does_not_fit_on_the_disk_leaves_nothing(prepare, tmp_path):
    status, (line,) = outcome(prepare(limit=(resource.RLIMIT_FSIZE, 200_000)))
    assert status == 4 and "Make room" in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
@pytest.mark.parametrize(
    "failure",
    [
        FILL,
        "os.abort()",
        "os._exit(1)",
        "raise ImportError('failed to map segment from shared object')",
    ],
)
def test_a_hang_or_a_crash_at_a_memory_limit_exits_with_status_3(stage, kind, failure):
    status, (line,) = outcome(stage(failure, limit=(kind, GIGABYTE)))
    assert status == 3 and "ulimit" in line


def test_a_bug_far_from_the_limit_keeps_its_traceback(stage):
    status, lines = outcome(stage("1 / 0", limit=(resource.RLIMIT_AS, 50 * GIGABYTE)))
    assert status == 1 and lines[-1].startswith("ZeroDivisionError")


def test_prepare_ends_under_a_limit_of_a_gigabyte(prepare, tmp_path):
    status, _ = outcome(prepare(limit=(resource.RLIMIT_AS, GIGABYTE)))
    assert (status, (tmp_path / "a").exists()) in [(0, True), (3, False)]
