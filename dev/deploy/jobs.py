"""Changing a workflow's evaluation, and following its jobs."""

import json
import time
from copy import deepcopy
from typing import Any

from bioblend.galaxy import GalaxyInstance

Job = dict[str, Any]
SECONDS_ALLOWED = 1800


def dataset(identifier: str) -> dict[str, str]:
    return {"src": "hda", "id": identifier}


def with_evaluation(
    workflow: dict[str, Any], compare: list[str] | None = None, **settings: object
) -> dict[str, Any]:
    """The workflow as if a user had expanded its form and chosen custom settings for the evaluation."""
    untouched = dict.fromkeys(("protocol", "folds", "repeats", "grid"))
    custom = {"choice": "custom", "__current_case__": 1, **untouched, **settings}
    workflow = deepcopy(workflow)
    for step in workflow["steps"].values():
        if step["type"] == "tool" and stage_of(step) in ("evaluate", "evaluate_plan"):
            state = json.loads(step["tool_state"]) | {"compare": compare, "settings": custom}
            step["tool_state"] = json.dumps(state)
    return workflow


def stage_of(job_or_step: dict[str, Any]) -> str:
    return job_or_step["tool_id"].rpartition("deepautoglioma_")[2].partition("/")[0]


def jobs_of(user: GalaxyInstance, stage: str, **where: str) -> list[Job]:
    return [job for job in user.jobs.get_jobs(**where) if stage_of(job) == stage]


def finished(user: GalaxyInstance, job: Job) -> Job:
    """The job's details, once it has ended or is paused. bioblend would wait on through a pause."""
    for _ in range(SECONDS_ALLOWED):
        if user.jobs.get_state(job["id"]) in ("ok", "error", "paused"):
            return user.jobs.show_job(job["id"], full_details=True)
        time.sleep(1)
    raise TimeoutError(f"{job['tool_id']} did not end.")


def output_of(user: GalaxyInstance, invocation: str, stage: str, name: str) -> dict[str, str]:
    (job,) = jobs_of(user, stage, invocation_id=invocation)
    return dataset(finished(user, job)["outputs"][name]["id"])
