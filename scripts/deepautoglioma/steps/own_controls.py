"""Which of a cohort's own controls can be learnt from, and the check that they give."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.names import match_features
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.recognition.control_check import ControlCheck
from deepautoglioma.recognition.projection import MIN_FEATURES
from deepautoglioma.recognition.reference import OmicReference
from deepautoglioma.stats.disclosure import MIN_GROUP
from deepautoglioma.steps.pools import first_samples, pools_of
from deepautoglioma.steps.profile_check import LEAST_SIMILARITY
from deepautoglioma.steps.purity import LEAST_PLATFORM_CORRELATION
from deepautoglioma.steps.state import Inputs, State

FEATURES = 4000
MOST_POSITIVE_IF_CENTRED = 0.9
TOO_FEW_PEOPLE = f"each kind needs samples of {MIN_GROUP} people; give small kinds one name, or add samples"
TOO_FEW_SHARED = f"they share under {MIN_FEATURES} features with the tumours; check the features’ names"
OTHER_SCALE = "controls are learnt only from expression, miRNA and methylation"
UNRELATED = "their profile is unrelated to the tumours’; check that neither is centred gene by gene"


@dataclass
class OwnControls:
    """The controls of a training cohort, in one omic."""

    omic: str
    frames: dict[str, pd.DataFrame] = field(default_factory=dict)
    """By usable kind, one sample for each person, on those of the model's features that the kind has."""
    diluents: list[str] = field(default_factory=list)
    """The usable kinds that are normal tissue."""
    foreign: list[str] = field(default_factory=list)
    """The usable kinds that seem to come from another platform than the tumours."""
    unused: dict[str, list[str]] = field(default_factory=dict)
    """By reason, the other kinds."""

    @classmethod
    def of(cls, state: State, omic: str) -> Self:
        """Sort the cohort's kinds of control into those that can be used and those that cannot.

        Parameters
        ----------
        state : State
            The training samples, after Prepare.
        omic : str
        """
        own, controls, inputs = cls(omic), state.cohort.controls, state.inputs[omic]
        if controls is None or omic not in controls.omics:
            return own
        measured, samples = controls.omics[omic], controls.samples
        # The normal tissue of a held-out patient must not train the model either.
        held_out = set(state.cohort.samples["patient"]) - set(state.samples["patient"])
        usable = samples[measured.present & ~samples["patient"].isin(held_out)]
        columns = np.where(inputs.kept, measured.columns_of(inputs.features), -1)
        for kind, members in usable.drop_duplicates(["kind", "patient"]).groupby("kind"):
            rows = measured.rows[samples.index.get_indexer(members.index)]
            values = measured.values[np.ix_(rows, columns[columns >= 0])]
            enough = (~np.isnan(values)).sum(0) >= MIN_GROUP
            frame = pd.DataFrame(values[:, enough], columns=inputs.features[columns >= 0][enough])
            if fault := own._fault(frame, inputs):
                own.unused.setdefault(fault, []).append(str(kind))
                continue
            own.frames[str(kind)] = frame
            if members["normal"].any():
                own.diluents.append(str(kind))
            if own._logged and _similarity(frame, inputs) < LEAST_PLATFORM_CORRELATION:
                own.foreign.append(str(kind))
        return own

    def normal(self) -> pd.Series:
        """The mean profile of the normal tissue, of which there must be some."""
        return pd.concat(self.frames[kind] for kind in self.diluents).mean()

    def check(self, state: State, other_platforms: OmicReference | None) -> ControlCheck:
        """Fit the check that tells these controls from the tumours.

        It reads the features that vary most in the tumours, and those in which each kind differs most from
        them.

        Parameters
        ----------
        state : State
            The training samples, after Prepare.
        other_platforms : OmicReference or None
            Shows the same tumours on other platforms, so that a control's platform is not taken for its kind.
        """
        inputs = state.inputs[self.omic]
        mean = pd.Series(inputs.mean[inputs.kept], inputs.features[inputs.kept])
        spread = pd.Series(inputs.spread[inputs.kept], mean.index)
        chosen = pd.Index([], dtype=object)
        for frame in self.frames.values():
            gap = (frame.mean().rank() - mean[frame.columns].rank()).abs()
            for score in (gap, spread[frame.columns]):
                chosen = chosen.union(score.nlargest(FEATURES // (2 * len(self.frames))).index)
        measured = state.cohort.omics[self.omic]
        rows = measured.rows[state.rows[inputs.present]]
        tumours = [pd.DataFrame(measured.values[np.ix_(rows, measured.columns_of(chosen))], columns=chosen)]
        if other_platforms:
            profiles = other_platforms.check.tumour_profiles
            found = match_features(chosen, profiles.columns)
            others = np.where(found >= 0, profiles.to_numpy()[:, found], np.nan)
            tumours += [pd.DataFrame([profile], columns=chosen) for profile in others if len(others) > 1]
        return ControlCheck.fit(
            tumours,
            [{kind: frame.reindex(columns=chosen) for kind, frame in self.frames.items()}],
            self.diluents,
            self._logged,
            pools_of(inputs, state.patients),
            first_samples(inputs, state.patients)[inputs.present],
        )

    @property
    def _logged(self) -> bool:
        return kind_of(self.omic).scale is Scale.LOG2

    def _fault(self, frame: pd.DataFrame, inputs: Inputs) -> str:
        if kind_of(self.omic).scale not in (Scale.LOG2, Scale.BETA):
            return OTHER_SCALE
        if len(frame) < MIN_GROUP:
            return TOO_FEW_PEOPLE
        if frame.shape[1] < MIN_FEATURES:
            return TOO_FEW_SHARED
        if self._logged and not _similarity(frame, inputs) >= LEAST_SIMILARITY:
            return UNRELATED
        return ""


def _similarity(frame: pd.DataFrame, inputs: Inputs) -> float:
    """The correlation of mean expression. Centred tumours have none, so it is 1 if the controls are too."""
    columns, profile = inputs.features.get_indexer(frame.columns), frame.mean().to_numpy()
    if np.median(np.abs(inputs.mean[columns])) < np.median(inputs.spread[columns]) / 2:
        return float((profile > 0).mean() <= MOST_POSITIVE_IF_CENTRED)
    return float(np.corrcoef(profile, inputs.mean[columns])[0, 1]) if np.ptp(profile) else 0.0
