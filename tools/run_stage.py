"""Run a stage or a whole workflow as a Galaxy job: `run_stage.py [run] NAME --config FILE --out out`."""

import os
import sys
from pathlib import Path

CACHES = ("NUMBA_CACHE_DIR", "MPLCONFIGDIR", "KERAS_HOME")
WRAPPERS = Path(__file__).parent


def main() -> int:
    # The tool's folder and the home folder may be read-only.
    for variable in CACHES:
        os.environ.setdefault(variable, str(Path("cache", variable).resolve()))
    sys.path.insert(0, str(WRAPPERS / "scripts"))
    from deepautoglioma.cli import galaxy_job

    return galaxy_job.main(sys.argv[1:], WRAPPERS)


if __name__ == "__main__":
    sys.exit(main())
