"""Every check of a model on some samples, gathered."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress, dropwhile

import numpy as np

from deepautoglioma.names import joined
from deepautoglioma.recognition.review import Reason, Review
from deepautoglioma.steps.base import Step
from deepautoglioma.steps.memo import Memo
from deepautoglioma.steps.panel import MIN_COHORT_TO_SCALE, MIN_COVERAGE
from deepautoglioma.steps.state import State, Verdict

DOUBT_ALONE = 0.2
"""Two omics point to different subtypes if each, alone, leaves its own less doubt than this. With more omics,
it is divided among their pairs, since each pair is another chance of a false alarm."""


def review_samples(steps: Sequence[Step], state: State, verdicts: dict[str, list[Verdict]]) -> Review:
    """Why any sample cannot be called whatever its probability, and what else to know of it.

    Parameters
    ----------
    steps : sequence of Step
        A fitted model's steps.
    state : State
        The samples after those steps.
    verdicts : dict
        By omic, how each sample's profile compares with the training samples'.
    """
    review = Review({omic: share >= MIN_COVERAGE for omic, share in state.coverage.items()})
    _review_coverage(state, review)
    _review_profiles(verdicts, review)
    for step in steps:
        step.review(state, review)
    if steps[-1].role == "recognise" and state.probabilities is not None and len(review.usable) > 1:
        _review_omics_alone(steps, state, review)
    return review


def given_only(steps: Sequence[Step], state: State, omics: Collection[str]) -> State:
    """Run a model again as if the samples had only some omics, from the first step that joins the omics.

    Parameters
    ----------
    steps : sequence of Step
        A fitted model's steps.
    state : State
        The samples after those steps.
    omics : collection of str
    """
    absent = np.full(len(state.rows), -1)
    inputs = {name: own if name in omics else replace(own, rows=absent) for name, own in state.inputs.items()}
    state = replace(state, inputs=inputs, memo=Memo())
    for step in dropwhile(lambda step: step.role not in ("encode", "risk", "classify"), steps):
        state = step.transform(state)
    return state


def _review_coverage(state: State, review: Review) -> None:
    def shortfall(sample: int) -> str:
        given = [omic for omic in state.coverage if state.inputs[omic].present[sample]] or state.coverage
        has = (f"{state.coverage[omic][sample]:.0%} of the model's {omic} features" for omic in given)
        return f"it has {joined(has)}, and {MIN_COVERAGE:.0%} of one omic are needed"

    omics = np.sum(list(review.usable.values()), axis=0)
    review.decline(omics == 0, Reason.TOO_FEW_FEATURES, shortfall)
    has = np.column_stack(list(review.usable.values()))
    for subset in np.unique(has[(omics > 0) & (omics < len(review.usable))], axis=0):
        names = joined(compress(review.usable, subset))
        note = f"{names} alone was used" if subset.sum() == 1 else f"only {names} were used"
        review.note((has == subset).all(1), note)
    if state.scale_by_cohort and len(state.rows) >= MIN_COHORT_TO_SCALE:
        review.note(
            omics > 0, "scaled with the other samples, as the preset asks, so the result depends on them"
        )


def _review_profiles(verdicts: dict[str, list[Verdict]], review: Review) -> None:
    for omic, usable in review.usable.items():
        found = np.array(verdicts[omic], object)
        review.decline(
            usable & (found == Verdict.UNRECOGNISABLE),
            Reason.UNRECOGNISABLE,
            f"its {omic} profile is unrelated to the training samples'; check the feature names, and that "
            "the values are not per-gene z-scores or ratios",
        )
        review.decline(
            usable & (found == Verdict.OTHER_TISSUE),
            Reason.OTHER_TISSUE,
            f"its {omic} lacks the patterns of the training tumours, as another tissue, noise or wrongly "
            "named features would",
        )
        review.mark_other_platform(usable & (found == Verdict.OTHER_PLATFORM), omic)


def _review_omics_alone(steps: Sequence[Step], state: State, review: Review) -> None:
    if not (np.sum(list(review.usable.values()), axis=0) > 1).any():
        return
    sure, calls = 1 - DOUBT_ALONE / review.pairs, {}
    for omic, usable in review.usable.items():
        probabilities = given_only(steps, state, [omic]).probabilities
        assert probabilities is not None
        calls[omic] = np.where(usable & (probabilities.max(1) >= sure), probabilities.argmax(1), -1)

    def disagreement(sample: int) -> str:
        points = (
            f"its {omic} to {state.classes[call[sample]]}"
            for omic, call in calls.items()
            if call[sample] >= 0
        )
        return joined(points).replace(" to ", " points to ", 1) + "; check for a swap of samples"

    named = np.ma.masked_less(list(calls.values()), 0)
    review.decline((named.max(0) != named.min(0)).filled(False), Reason.DISCORDANT, disagreement)
