"""Run one stage as a Galaxy job: `run_stage.py STAGE --config FILE --out out`."""

import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

CACHES = ("NUMBA_CACHE_DIR", "MPLCONFIGDIR", "KERAS_HOME")


def main() -> int:
    # The tool's folder and the home folder may be read-only.
    for variable in CACHES:
        os.environ.setdefault(variable, str(Path("cache", variable).resolve()))
    sys.path.insert(0, str(Path(__file__).parent / "scripts"))
    from deepautoglioma import cli

    # Galaxy shows the first 255 characters of standard output on each dataset,
    # so the log moves to standard error and leaves that place to the outcome.
    complaint = io.StringIO()
    try:
        with redirect_stdout(sys.stderr), redirect_stderr(complaint):
            status = cli.main()
    finally:
        sys.stderr.write(complaint.getvalue())
    print(_error(complaint.getvalue()) if status else _finding(Path("out", "result.zip")))
    return status


def _error(complaint: str) -> str:
    """The message without any warnings that came before it."""
    return complaint[max(0, complaint.find("Error: ")) :]


def _finding(path: Path) -> str:
    if not path.exists():
        return "Done."
    from deepautoglioma.source import Source
    from deepautoglioma.store.result_file import read_result

    result, _ = read_result(Source.of(path))
    return "\n".join(result.headline or result.summary[:1])


if __name__ == "__main__":
    sys.exit(main())
