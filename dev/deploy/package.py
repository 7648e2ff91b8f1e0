"""The Tool Shed package, and the workflows with the tool ids that they need beside it."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import yaml

from dev.layout import GALAXY_BIN, ROOT, workflow_files

MAIN_TOOL_SHED = "toolshed.g2.bx.psu.edu"
SHED_YML = yaml.safe_load((ROOT / ".shed.yml").read_text())
REPOSITORY = SHED_YML["name"]


def build_package(folder: Path) -> Path:
    # planemo insists on a target, and would ask it for the owner. Neither ends up in the package.
    options = ["--tar_only", "--shed_target=local", "--owner=nobody"]
    subprocess.run([GALAXY_BIN / "planemo", "shed_upload", *options, ROOT], cwd=folder, check=True)
    return (folder / "shed_upload.tar.gz").replace(folder / f"{REPOSITORY}.tar.gz")


def with_shed_ids(workflow: dict[str, Any], shed: str, owner: str) -> dict[str, Any]:
    """Galaxy does not find an installed tool by its short id."""

    def installed(step: dict[str, Any]) -> dict[str, Any]:
        if step["type"] != "tool":
            return step
        tool = f"{shed}/repos/{owner}/{REPOSITORY}/{step['tool_id']}/{step['tool_version']}"
        return step | {"tool_id": tool, "content_id": tool}

    return workflow | {"steps": {number: installed(step) for number, step in workflow["steps"].items()}}


def write_workflows(folder: Path, shed: str, owner: str) -> list[Path]:
    for source in workflow_files():
        workflow = with_shed_ids(json.loads(source.read_text()), shed, owner)
        (folder / source.name).write_text(json.dumps(workflow, indent=2) + "\n")
    return [folder / source.name for source in workflow_files()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--owner", default=SHED_YML.get("owner"), help="the repository's Tool Shed account")
    parser.add_argument("--shed", default=MAIN_TOOL_SHED, help="the Tool Shed's host name")
    options = parser.parse_args()
    if not options.owner:
        parser.error("name the Tool Shed account: OWNER=NAME for make, or `owner` in .shed.yml")
    folder = ROOT / "build" / "shed"
    folder.mkdir(parents=True, exist_ok=True)
    print(build_package(folder), *write_workflows(folder, options.shed, options.owner), sep="\n")


if __name__ == "__main__":
    main()
