"""Decline what is not the tumour, and take normal tissue out of what partly is."""

from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.names import listed
from deepautoglioma.recognition.control_check import ControlCheck
from deepautoglioma.recognition.dilution import LEAST_FRACTION
from deepautoglioma.recognition.reference import Reference, load_reference
from deepautoglioma.recognition.review import Reason, Review
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.own_controls import OwnControls
from deepautoglioma.steps.pools import first_samples
from deepautoglioma.steps.purity import Purity
from deepautoglioma.steps.state import State, Verdict

OWN, BUILT_IN = "your controls", "the suite’s glioma reference"
TUMOURS_FOR_LIMITS = 200
TUMOUR_QUANTILE = 0.95
MAX_LIMIT = 0.9
"""A kind that the training tumours come this close to cannot be told from them."""
ONLY_PLATFORM = ", or may only share the platform of those controls"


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
    """Each with its `omic`, its `source` and the `check`. If there are any, `blind` lists the kinds whose
    features the training samples lack, and `confounded` those that cannot be told from their platform."""
    purity_: dict[str, Purity] = fitted()
    """By omic, where the profile of normal tissue is known."""

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        tumours = {
            name: rng.permutation(state.rows[first_samples(inputs, state.patients)])[:TUMOURS_FOR_LIMITS]
            for name, inputs in state.inputs.items()
        }
        reference = self._glioma_reference(state.cohort, tumours)
        self.checks_, self.purity_ = [], {}
        self._warnings: list[str] = []
        for name in state.inputs:
            normals, built_in = [], reference.get(name)
            own = OwnControls.of(state, name)
            if own.frames:
                entry = self._add(state.cohort, name, OWN, own.check(state, built_in), tumours[name])
                if own.foreign and not built_in:
                    entry["confounded"] = own.foreign
                self._warn(entry)
            self._warnings += [_unused(name, kinds, why) for why, kinds in own.unused.items()]
            if own.diluents:
                normals.append(own.normal())
            if built_in:
                self._add(state.cohort, name, BUILT_IN, built_in.check, tumours[name])
                normals.append(built_in.normal)
            if purity := next(filter(None, (Purity.fit(state, name, normal) for normal in normals)), None):
                self.purity_[name] = purity
        return self

    @property
    def warnings(self) -> list[str]:
        """What could not be learnt from the cohort's controls. Never saved: a rare kind may be an id."""
        return getattr(self, "_warnings", [])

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
        checked, confounded = np.zeros((2, len(state.rows)), bool)
        for entry in self.checks_:
            check: ControlCheck = entry["check"]
            resemblance = check.resemblance(_measured(state.cohort, entry["omic"], state.rows, check))
            checked |= ~np.isnan(resemblance).all(1)
            beyond = np.where(resemblance > check.limits, resemblance, 0)
            nearer = beyond.max(1) > nearest
            nearest[nearer] = beyond.max(1)[nearer]
            kinds[nearer] = np.array(check.kinds, object)[beyond.argmax(1)[nearer]]
            confounded[nearer] = np.isin(kinds[nearer], entry.get("confounded", []))
        review.resembles |= {int(sample): kinds[sample] for sample in np.flatnonzero(nearest)}
        review.decline(
            nearest > 0,
            Reason.CONTROL,
            lambda sample: f"it resembles {kinds[sample]}{ONLY_PLATFORM if confounded[sample] else ''}",
        )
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

    def _add(
        self, cohort: Cohort, omic: str, source: str, check: ControlCheck, rows: np.ndarray
    ) -> dict[str, Any]:
        """Keep a check, with limits raised if need be so that the training tumours stay under them."""
        resemblance = pd.DataFrame(check.resemblance(_measured(cohort, omic, rows, check)))
        limits = np.fmax(check.limits, resemblance.quantile(TUMOUR_QUANTILE).to_numpy())
        check = replace(check, limits=np.where(limits > MAX_LIMIT, np.nan, limits))
        entry: dict[str, Any] = {"omic": omic, "source": source, "check": check}
        if blind := list(compress(check.kinds, resemblance.isna().all())):
            entry["blind"] = blind
        self.checks_.append(entry)
        return entry

    def _warn(self, entry: dict[str, Any]) -> None:
        omic, check = entry["omic"], entry["check"]
        if alike := list(compress(check.kinds, np.isnan(check.limits))):
            self._warnings.append(_unused(omic, alike, "they are too like the tumours to be told from them"))
        if "blind" in entry:
            why = "they share too few features with the tumours"
            self._warnings.append(_unused(omic, entry["blind"], why))
        if "confounded" in entry:
            self._warnings.append(
                f"The {omic} of the controls {listed(entry['confounded'])} seems to come from another "
                "platform than the tumours’. The model cannot tell those kinds from that platform, so it may "
                "decline real tumours measured there. If you can, give controls of the tumours’ platform."
            )


def _unused(omic: str, kinds: list[str], why: str) -> str:
    return f"The {omic} of the controls {listed(kinds)} could not be used: {why}."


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
