"""Decline what is not the tumour, and take normal tissue out of what partly is."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.names import match_features
from deepautoglioma.recognition.control_check import ControlCheck
from deepautoglioma.recognition.dilution import LEAST_FRACTION
from deepautoglioma.recognition.reference import OmicReference, Reference, load_reference
from deepautoglioma.recognition.review import Reason, Review
from deepautoglioma.stats.disclosure import MIN_GROUP
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.likeness import Verdict
from deepautoglioma.steps.pools import first_samples, pools_of
from deepautoglioma.steps.purity import Purity
from deepautoglioma.steps.state import State

OWN, BUILT_IN = "your controls", "the suite’s glioma reference"
FEATURES = 4000
TUMOURS_FOR_LIMITS = 200
TUMOUR_QUANTILE = 0.95
MOST_LIMIT = 0.9
"""A kind that the training tumours come this close to cannot be told from them."""


@dataclass(kw_only=True, eq=False)
class Controls(Step):
    """Learn from the cohort's controls and, if its tumours are diffuse gliomas, from the suite's.

    A model adds this step by itself, after Prepare.

    Parameters
    ----------
    reference : dict of OmicReference, optional
        Stands in for the suite's glioma reference while fitting. An empty one turns that off.
    """

    role = "controls"

    reference: Reference | None = field(default=None, repr=False)

    checks_: list[dict[str, Any]] = fitted()
    """Each with its omic, its source and the check."""
    purity_: dict[str, Purity] = fitted()
    """By omic, where the profile of normal tissue is known."""

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        tumours = {
            name: rng.permutation(state.rows[first_samples(inputs, state.patients)])[:TUMOURS_FOR_LIMITS]
            for name, inputs in state.inputs.items()
        }
        reference = self._glioma_reference(state.cohort, tumours)
        self.checks_, self.purity_ = [], {}
        for name in state.inputs:
            normals, built_in = [], reference.get(name)
            controls, samples = _own_controls(state, name)
            if controls:
                diluents = sorted(set(samples.loc[samples["normal"], "kind"]) & set(controls))
                check = _own_check(state, name, controls, diluents, built_in)
                self._add(state.cohort, name, OWN, check, tumours[name])
                if diluents:
                    normals.append(_mean_profile(controls[kind] for kind in diluents))
            if built_in:
                self._add(state.cohort, name, BUILT_IN, built_in.check, tumours[name])
                normals.append(built_in.normal)
            if purity := next(filter(None, (Purity.fit(state, name, normal) for normal in normals)), None):
                self.purity_[name] = purity
        return self

    def transform(self, state: State) -> State:
        # Training samples stay as they were measured: they define what a usual purity is.
        if state.training:
            return state
        inputs, fractions = dict(state.inputs), {}
        assert state.preparer
        verdicts = state.preparer.recognise(state) if self.purity_ else {}
        for name, purity in self.purity_.items():
            # On another platform, expression is too far from the normal profile for it to be subtracted.
            comparable = (np.array(verdicts[name]) == Verdict.FAMILIAR) | (not purity.logged)
            inputs[name], fractions[name] = purity.undilute(inputs[name], comparable)
        shares = {name: self.purity_[name].share_kept(fraction) for name, fraction in fractions.items()}
        return replace(state, inputs=inputs, tumour_fraction=fractions, share_kept=shares)

    def review(self, state: State, review: Review) -> None:
        nearest, kinds = np.zeros(len(state.rows)), np.full(len(state.rows), "", object)
        checked = np.zeros(len(state.rows), bool)
        for entry in self.checks_:
            check: ControlCheck = entry["check"]
            place = check.resemblance(_measured(state.cohort, entry["omic"], state.rows, check))
            checked |= ~np.isnan(place).all(1)
            beyond = np.where(place > check.limits, place, 0)
            nearer = beyond.max(1) > nearest
            nearest[nearer] = beyond.max(1)[nearer]
            kinds[nearer] = np.array(check.kinds, object)[beyond.argmax(1)[nearer]]
        review.resembles |= {int(sample): kinds[sample] for sample in np.flatnonzero(nearest)}
        review.decline(nearest > 0, Reason.CONTROL, lambda sample: f"it resembles {kinds[sample]}")
        review.note(~checked & bool(self.checks_), "it lacks the features to be compared with the controls")
        for name, fraction in state.tumour_fraction.items():
            _review_purity(name, fraction, review)

    def _glioma_reference(self, cohort: Cohort, tumours: dict[str, np.ndarray]) -> Reference:
        """The reference, in each omic that shows gliomas, or that cannot tell while another shows them."""
        reference = load_reference() if self.reference is None else self.reference
        verdicts = {
            name: reference[name].is_glioma(_measured(cohort, name, rows, reference[name].check))
            for name, rows in tumours.items()
            if name in reference
        }
        glioma = True in verdicts.values()
        return {
            name: reference[name] for name, verdict in verdicts.items() if glioma and verdict is not False
        }

    def _add(self, cohort: Cohort, omic: str, source: str, check: ControlCheck, rows: np.ndarray) -> None:
        """Keep a check, with limits raised if need be so that the training tumours stay under them."""
        places = pd.DataFrame(check.resemblance(_measured(cohort, omic, rows, check)))
        limits = np.fmax(check.limits, places.quantile(TUMOUR_QUANTILE).to_numpy())
        check = replace(check, limits=np.where(limits > MOST_LIMIT, np.nan, limits))
        self.checks_.append({"omic": omic, "source": source, "check": check})


def _review_purity(omic: str, fraction: np.ndarray, review: Review) -> None:
    review.decline(
        review.usable.get(omic, False) & (fraction < LEAST_FRACTION),
        Reason.IMPURE,
        lambda sample: (
            f"its {omic} reads as {fraction[sample]:.0%} tumour and the rest normal tissue, and a "
            f"call needs {LEAST_FRACTION:.0%}"
        ),
    )


def _measured(cohort: Cohort, omic: str, rows: np.ndarray, check: ControlCheck) -> np.ndarray:
    """The check's own features, which the model need not read, nor the training cohort have."""
    values = np.full((len(rows), len(check.features)), np.nan, np.float32)
    if (measured := cohort.omics.get(omic)) is not None:
        columns, present = measured.columns_of(check.features), measured.present[rows]
        values[np.ix_(present, columns >= 0)] = measured.values[
            np.ix_(measured.rows[rows][present], columns[columns >= 0])
        ]
    return values


def _own_controls(state: State, omic: str) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """By kind, one sample for each person, on the model's features; and the table of all controls."""
    controls = state.cohort.controls
    if controls is None or omic not in controls.omics:
        return {}, pd.DataFrame()
    measured, samples = controls.omics[omic], controls.samples
    # The normal tissue of a held-out patient must not train the model either.
    held_out = set(state.cohort.samples["patient"]) - set(state.samples["patient"])
    usable = samples[measured.present & ~samples["patient"].isin(held_out)].drop_duplicates(
        ["kind", "patient"]
    )
    features = state.inputs[omic].features
    columns = measured.columns_of(features)
    frames = {}
    for kind, members in usable.groupby("kind"):
        rows = measured.rows[samples.index.get_indexer(members.index)]
        values = measured.values[np.ix_(rows, columns[columns >= 0])]
        enough = (~np.isnan(values)).sum(0) >= MIN_GROUP
        if enough.any():
            frames[str(kind)] = pd.DataFrame(values[:, enough], columns=features[columns >= 0][enough])
    return frames, samples


def _own_check(
    state: State,
    omic: str,
    controls: dict[str, pd.DataFrame],
    diluents: list[str],
    reference: OmicReference | None,
) -> ControlCheck:
    """On the features that vary most in the tumours, and those where each kind differs most from them."""
    inputs = state.inputs[omic]
    mean = pd.Series(inputs.mean[inputs.kept], inputs.features[inputs.kept])
    spread = pd.Series(inputs.spread[inputs.kept], mean.index)
    chosen = pd.Index([], dtype=object)
    for frame in controls.values():
        own = frame.mean().reindex(mean.index).dropna()
        gap = (own.rank() - mean[own.index].rank()).abs()
        for score in (gap, spread[own.index]):
            chosen = chosen.union(score.nlargest(FEATURES // (2 * len(controls))).index)
    as_measured = state.cohort.omics[omic]
    rows = as_measured.rows[state.rows[inputs.present]]
    values = pd.DataFrame(as_measured.values[np.ix_(rows, as_measured.columns_of(chosen))], columns=chosen)
    tumours = [values]
    if reference:  # gliomas of other platforms, so that a control's platform is not taken for its kind
        profiles = reference.check.tumour_profiles
        found = match_features(chosen, profiles.columns)
        others = np.where(found >= 0, profiles.to_numpy()[:, found], np.nan)
        tumours += [pd.DataFrame([profile], columns=chosen) for profile in others if len(others) > 1]
    frames = {kind: frame.reindex(columns=chosen) for kind, frame in controls.items()}
    return ControlCheck.fit(
        tumours, [frames], diluents, omic == "expression", pools_of(inputs, state.patients)
    )


def _mean_profile(frames: Iterator[pd.DataFrame]) -> pd.Series:
    return pd.concat(frames).mean()
