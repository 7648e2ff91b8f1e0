"""A folder that planemo takes for a Galaxy checkout, so that it starts the Galaxy from PyPI."""

import json
import os
import sys
from pathlib import Path

from galaxy.version import VERSION, VERSION_MAJOR

from dev.layout import GALAXY_BIN, ROOT, STATE
from dev.local_galaxy import checkout_resolvers

FOLDER = STATE / "root"


def write() -> None:
    (FOLDER / "lib" / "galaxy").mkdir(parents=True, exist_ok=True)
    (FOLDER / "config").mkdir(exist_ok=True)
    version = f'VERSION_MAJOR = "{VERSION_MAJOR}"\nVERSION = "{VERSION}"\n'
    (FOLDER / "lib" / "galaxy" / "version.py").write_text(version)
    (FOLDER / ".venv").unlink(missing_ok=True)
    (FOLDER / ".venv").symlink_to(GALAXY_BIN.parent)
    script = FOLDER / "run.sh"
    script.write_text(f'#!/bin/sh\ncd "{ROOT}" && exec "{GALAXY_BIN}/python" -m dev.planemo_root start\n')
    script.chmod(0o755)


def start() -> None:
    """Become one web process, with planemo's settings but the product's .venv for the tools."""
    path = Path(os.environ["GALAXY_CONFIG_FILE"])
    config = json.loads(path.read_text())
    config["galaxy"] |= {
        "dependency_resolvers": checkout_resolvers(),
        "use_tool_dependencies": True,
        "enable_celery_tasks": False,
        "metadata_strategy": "directory",
        "interactivetools_enable": False,
        "conda_auto_init": False,
        "involucro_auto_init": False,
    }
    path.write_text(json.dumps(config, default=str))
    os.chdir(path.parent)
    web = GALAXY_BIN / "galaxy-web"
    os.execv(web, [web, "-c", path, "-b", config["gravity"]["gunicorn"]["bind"]])


if __name__ == "__main__":
    start() if sys.argv[1:] == ["start"] else write()
