"""The steps that a model can have, the order that they may come in, and those that it adds by itself."""

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.steps.base import Step
from deepautoglioma.steps.batches import Batches
from deepautoglioma.steps.classify import Classify
from deepautoglioma.steps.cluster import Cluster
from deepautoglioma.steps.controls import Controls
from deepautoglioma.steps.differential import Differential
from deepautoglioma.steps.discover import Discover
from deepautoglioma.steps.encode import Encode
from deepautoglioma.steps.pair import Pair
from deepautoglioma.steps.prepare import Prepare
from deepautoglioma.steps.recognise import Recognise
from deepautoglioma.steps.risk import Risk
from deepautoglioma.steps.survival import Survival

STEPS: dict[str, type[Step]] = {
    step.role: step
    for step in (
        Prepare,
        Batches,
        Controls,
        Differential,
        Survival,
        Pair,
        Encode,
        Discover,
        Cluster,
        Risk,
        Classify,
        Recognise,
    )
}
GIVE_RESULTS = ("discover", "cluster", "risk", "classify")


def after_prepare(cohort: Cohort) -> list[Step]:
    """Make the steps that follow Prepare in any model.

    Parameters
    ----------
    cohort : Cohort
    """
    return [Controls()] if cohort.batches.empty else [Batches(), Controls()]


def with_checks(steps: list[Step], cohort: Cohort, recognise: bool) -> list[Step]:
    """Add the steps that learn the batches and controls, straight after Prepare, and what is typical, last.

    Parameters
    ----------
    steps : list of Step
    cohort : Cohort
    recognise : bool
        Whether to add the last.
    """
    checked = list(steps)
    if roles := [step.role for step in checked]:
        checked[1:1] = [step for step in after_prepare(cohort) if step.role not in roles]
    if recognise and any(step.role in GIVE_RESULTS for step in checked):
        checked.append(Recognise())
    return checked


def check_order(earlier: list[Step], step: Step) -> None:
    """Raise InputError unless a step may follow some others.

    Parameters
    ----------
    earlier : list of Step
    step : Step
    """
    roles = [other.role for other in earlier]
    if missing := [role for role in step.reads() if role not in roles]:
        raise InputError(
            f"{step.role} needs a model that has been through {missing[0]}. Run {missing[0]} first."
        )
    # Survival may run twice: once on genes and CpGs, and again on the latent features.
    since = roles[roles.index("encode") :] if step.role == "survival" and "encode" in roles else roles
    if clash := [role for role in (step.role, *step.before) if role in since]:
        raise InputError(
            f"This model has already been through {clash[0]}, so {step.role} cannot be added to it. "
            f"Give {step.role} the model from before {clash[0]}."
        )
