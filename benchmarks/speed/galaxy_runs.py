"""Print, as JSON, what each workflow costs in a new Galaxy. Runs in Galaxy's environment."""

import argparse
import json
import shlex
from datetime import datetime
from pathlib import Path
from typing import Any

from bioblend.galaxy import GalaxyInstance

from dev.deploy.jobs import dataset
from dev.library import import_workflow, read_workflow, wait_for_outputs
from dev.local_galaxy import EMAIL, LocalGalaxy, local_job_config

FILES = {
    "Expression matrix": "expression.tsv",
    "Methylation matrix": "methylation.tsv",
    "Clinical table": "clinical.tsv",
    "CpG annotation": "annotation.tsv",
    "Gene sets": "gene-sets.gmt",
}
NEW_FILES = {"Expression matrix": "new-expression.tsv", "Methylation matrix": "new-methylation.tsv"}
OUTCOMES = {"Survival time column": "os_days", "Survival event column": "os_event"}
BY_WORKFLOW = {
    "classification": {"Subtype column": "subtype"},
    "prognosis": {"Covariate columns": "age,grade"},
}
# Linking a file takes an admin. Galaxy would work out its checksum while the first workflow runs.
SETTINGS = {"admin_users": EMAIL, "allow_path_paste": True, "calculate_dataset_hash": "never"}


class Bench:
    """Runs one thing at a time in one history, and keeps what each cost in `runs`."""

    def __init__(self, user: GalaxyInstance, usage: Path) -> None:
        self.user, self.usage = user, usage
        self.history = user.histories.create_history("Speed")["id"]
        self.runs: dict[str, dict[str, Any]] = {}

    def link(self, folder: Path, files: dict[str, str]) -> dict[str, dict[str, str]]:
        """Datasets that Galaxy neither copies nor reads."""
        linked = {"src": "path", "ext": "data", "link_data_only": True}
        elements = [linked | {"path": str(folder / name), "name": name} for name in files.values()]
        targets = [{"destination": {"type": "hdas"}, "elements": elements}]
        request = {"history_id": self.history, "targets": targets}
        fetch = self.user.make_post_request(f"{self.user.url}/tools/fetch", request)
        self.user.jobs.wait_for_job(fetch["jobs"][0]["id"], interval=1)
        return {label: dataset(output["id"]) for label, output in zip(files, fetch["outputs"], strict=True)}

    def workflow(self, name: str, form: dict[str, Any]) -> dict[str, str]:
        """Run a workflow, and give the ids of its outputs."""
        workflow = import_workflow(self.user, read_workflow(name))
        run = self.user.workflows.invoke_workflow(workflow, form, history_id=self.history, inputs_by="name")
        outputs = wait_for_outputs(self.user, run["id"])
        jobs = self.user.jobs.get_jobs(invocation_id=run["id"])
        self._record(name, run["create_time"], max(job["update_time"] for job in jobs))
        return outputs

    def _record(self, name: str, began: str, ended: str) -> None:
        jobs = [_job(line) for line in self.usage.read_text().splitlines() if "run_stage.py" in line]
        self.usage.unlink()
        wall = datetime.fromisoformat(ended) - datetime.fromisoformat(began)
        self.runs[name] = {"wall": wall.total_seconds(), "jobs": jobs}


def timed_job_config(usage: Path) -> dict[str, Any]:
    """The local job configuration, with GNU time around every `python` that a job starts."""
    timed = f'command time --append --output={shlex.quote(str(usage))} --format="%U %S %M %C"'
    config = local_job_config()
    for environment in config["execution"]["environments"].values():
        environment["env"] = [{"execute": f'python() {{ {timed} python "$@"; }}; export -f python'}]
    return config


def _job(line: str) -> dict[str, Any]:
    user, system, kibibytes = map(float, line.split()[:3])
    return {"cpu": user + system, "gigabytes": kibibytes * 1024 / 1e9}


def measure(galaxy: LocalGalaxy, usage: Path, cohort: Path, folds: int) -> dict[str, dict[str, Any]]:
    bench = Bench(galaxy.user, usage)
    files, new = bench.link(cohort, FILES), bench.link(cohort, NEW_FILES)
    shared = files | OUTCOMES | {"Folds": folds}
    trained = {kind: bench.workflow(kind, shared | form) for kind, form in BY_WORKFLOW.items()}
    bench.workflow("prediction", new | {"Model": dataset(trained["prognosis"]["Model"])})
    return bench.runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cohort", type=Path, help="folder written by `deepautoglioma simulate`")
    parser.add_argument("folds", type=int)
    parser.add_argument("state", type=Path, help="new folder for Galaxy's files")
    options = parser.parse_args()
    usage = options.state.resolve() / "usage.txt"
    with LocalGalaxy(options.state, job_config=timed_job_config(usage), settings=SETTINGS) as galaxy:
        print(json.dumps(measure(galaxy, usage, options.cohort.resolve(), options.folds)))


if __name__ == "__main__":
    main()
