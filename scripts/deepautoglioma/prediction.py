"""Calls for samples: a subtype, or the reason for giving none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deepautoglioma.steps.panel import MIN_COHORT_TO_SCALE, MIN_COVERAGE
from deepautoglioma.steps.recognition import Verdict
from deepautoglioma.steps.risk import Risk
from deepautoglioma.steps.state import State

DECLINED = {
    Verdict.UNRECOGNISABLE: "unrecognisable: its {} profile is unrelated to the training samples'; check the "
    "feature names, and that the values are not per-gene z-scores or ratios",
    Verdict.OTHER_TISSUE: "unrecognisable: its {} lacks the patterns of the training tumours, as another "
    "tissue, noise or wrongly named features would",
}


@dataclass(frozen=True)
class Prediction:
    table: pd.DataFrame
    """sample, subtype (the likeliest), probability, called, reason, risk (for prognosis), note and
    coverage_OMIC. A model without a classifier has the nearest subtype, if any, and no probability."""
    probabilities: pd.DataFrame
    """Samples × classes; no columns without a classifier."""
    state: State
    risk_step: Risk | None

    def survival(self, days: np.ndarray) -> np.ndarray:
        """Samples × days: the probability of being alive."""
        assert self.risk_step and self.state.risk is not None
        return self.risk_step.survival(self.state.risk, np.atleast_1d(days))


def decide(
    state: State,
    verdicts: dict[str, list[Verdict]],
    classes: list[str],
    threshold: float,
    risk_step: Risk | None,
) -> Prediction:
    samples = state.samples.index
    table = pd.DataFrame({"sample": samples, "subtype": "", "probability": np.nan})
    probabilities = pd.DataFrame(index=samples)
    if state.probabilities is not None:
        probabilities = pd.DataFrame(state.probabilities, samples, classes)
        table["subtype"] = np.array(classes, object)[state.probabilities.argmax(1)]
        table["probability"] = state.probabilities.max(1)
    elif state.subtypes is not None:
        table["subtype"] = state.subtypes.astype(object)
    remarks = [_remarks(state, verdicts, sample) for sample in range(len(samples))]
    reasons = [
        reason
        or (f"low confidence: the probability is under {threshold:g}" if probability < threshold else "")
        for (reason, _), probability in zip(remarks, table["probability"], strict=True)
    ]
    table["called"] = ["no" if reason else "yes" for reason in reasons]
    table["reason"] = reasons
    if state.risk is not None:
        table["risk"] = state.risk.astype(float)
    table["note"] = [note for _, note in remarks]
    for omic, share in state.coverage.items():
        table[f"coverage_{omic}"] = share.astype(float)
    return Prediction(table, probabilities, state, risk_step)


def _remarks(state: State, verdicts: dict[str, list[Verdict]], sample: int) -> tuple[str, str]:
    """The reason why this sample cannot be called whatever its probability, and what else to know of it."""
    shares = {omic: share[sample] for omic, share in state.coverage.items()}
    usable = [omic for omic, share in shares.items() if share >= MIN_COVERAGE]
    if not usable:
        has = " and ".join(f"{share:.0%} of the model's {omic} features" for omic, share in shares.items())
        return f"too few features: it has {has}, and {MIN_COVERAGE:.0%} of one omic are needed", ""
    notes = [f"{omic} alone was used" for omic in usable if len(usable) < len(shares)]
    if state.scale_by_cohort and len(state.rows) >= MIN_COHORT_TO_SCALE:
        notes.append("scaled with the other samples, as the preset asks, so the result depends on them")
    found = {omic: verdicts[omic][sample] for omic in usable}
    notes += [
        f"its {omic} seems to come from another platform, so the probability is less certain"
        for omic, verdict in found.items()
        if verdict is Verdict.OTHER_PLATFORM
    ]
    reasons = [DECLINED[verdict].format(omic) for omic, verdict in found.items() if verdict in DECLINED]
    return "; ".join(reasons), "; ".join(notes)
