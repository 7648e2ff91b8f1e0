"""Plan, part and merge: one evaluation as any number of jobs. A single job is a plan of one part."""

from dataclasses import dataclass, field

from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation import grid
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.folds import SplitFit, run_left_out, run_split, search_whole_cohort
from deepautoglioma.evaluation.left_out import LEFT_OUT, left_out_splits
from deepautoglioma.evaluation.splits import Split
from deepautoglioma.model import Model
from deepautoglioma.names import counted
from deepautoglioma.runtime import in_threads, progress, say


@dataclass(frozen=True)
class Plan:
    """One job's share of an evaluation: every `count`-th split, from split `number` on.

    Attributes
    ----------
    design : Design
    number : int
        Which job this is, from 1.
    count : int
        How many jobs there are.
    inputs : dict
        From `part_file.fingerprint`; empty if one job does everything.
    """

    design: Design
    number: int
    count: int
    inputs: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    """A plan that has been run, with a fit for each of its splits."""

    plan: Plan
    fits: list[SplitFit]


def make_plans(design: Design, model: Model, cohort: Cohort, jobs: int, inputs: dict[str, str]) -> list[Plan]:
    """Share an evaluation among jobs.

    Parameters
    ----------
    design : Design
    model : Model
    cohort : Cohort
    jobs : int
        The most plans to make. There is always one, and no more than there are training sets.
    inputs : dict
        From `part_file.fingerprint`.
    """
    count = max(1, min(jobs, len(_work(design, model, cohort))))
    return [Plan(design, number, count, inputs) for number in range(1, count + 1)]


def run_part(plan: Plan, model: Model, cohort: Cohort) -> Part:
    """Run one plan's splits, in threads.

    Parameters
    ----------
    plan : Plan
    model : Model
        As fitted on the whole cohort.
    cohort : Cohort
    """

    def run(split: Split | None) -> SplitFit:
        if split:
            return (run_left_out if split.name.startswith(LEFT_OUT) else run_split)(
                model, cohort, plan.design, split
            )
        return search_whole_cohort(model, cohort, plan.design)

    work = _work(plan.design, model, cohort)[plan.number - 1 :: plan.count]
    if work:
        say(f"Refitting the model in {counted(len(work), 'training set')}.")
    return Part(plan, list(progress(in_threads(run, work), "Training sets", len(work))))


def merge(parts: list[Part]) -> list[SplitFit]:
    """Gather the fits of all parts, sorted so that the order does not depend on the number of jobs.

    Parameters
    ----------
    parts : list of Part
    """
    fits = (fit for part in parts for fit in part.fits)
    return sorted(fits, key=lambda fit: (fit.split, fit.repeat, fit.fold))


def evaluate(design: Design, model: Model, cohort: Cohort) -> list[SplitFit]:
    """Run a whole evaluation in this process, and return its fits for `summary.summarise`.

    Parameters
    ----------
    design : Design
    model : Model
        As fitted on the whole cohort.
    cohort : Cohort
    """
    return merge([run_part(plan, model, cohort) for plan in make_plans(design, model, cohort, 1, {})])


def _work(design: Design, model: Model, cohort: Cohort) -> list[Split | None]:
    """The splits, then None for the search on all patients that chooses the final model's settings."""
    final_search = [None] if grid.candidates(design.grid, model) else []
    left_out = left_out_splits(model, cohort) if design.folds and not cohort.batches.empty else []
    return [*design.splits(model, cohort), *left_out, *final_search]
