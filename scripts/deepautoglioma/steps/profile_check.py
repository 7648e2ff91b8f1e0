"""Whether a sample resembles the training samples enough to be called.

Another platform and another tissue both shift every gene, so distance cannot tell them apart. But a tumour
on another platform still varies along the programmes that the training tumours vary along, and another
tissue does not.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap
from typing import Self

import numpy as np

from deepautoglioma.steps.pools import first_samples, landmarks, pools_of
from deepautoglioma.steps.state import Inputs, Verdict

MAX_HELD_OUT = 100
PROGRAMMES = 20
MIN_LANDMARKS = 30
LEAST_STRUCTURE = 3.0
"""Chance reaches this F ratio on 20 programmes in fewer than one sample in a thousand. The bar is
lowered for cohorts with faint programmes."""
LEAST_FOREIGN_STRUCTURE = 2.0
"""The bar for another platform, whose noise weakens the programmes."""
LEAST_SIMILARITY = 0.15
MEANINGFUL_SIMILARITY = 0.5
"""If training samples fall under this, they share no profile: the data is centred, or a panel of markers."""
CENTRED_SHARE = 0.2
"""A faint profile with this share of negative abundances is of z-scores or ratios. Their correlation alone
does not tell: by chance it reaches that of an old array."""


@dataclass
class ProfileCheck:
    """A check of one omic's whole profile against the training samples, on a set of landmark features.

    The gene programmes are the training samples' leading principal axes.
    """

    columns: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    programmes: np.ndarray
    usual_similarity: float = -1.0
    """Samples of the training platform stay above this."""
    least_structure: float = 0.0

    @classmethod
    def fit(cls, inputs: Inputs, patients: np.ndarray, rng: np.random.Generator) -> Self:
        """Learn the check, with limits that are set on a held-out quarter of the pools of patients.

        Parameters
        ----------
        inputs : Inputs
            One omic of the training samples.
        patients : ndarray
            Each sample's patient.
        rng : Generator
            Chooses the pools to hold out.
        """
        columns, pools = landmarks(inputs), pools_of(inputs, patients)
        # Held-out patients count too: two stored means that differed by a few patients would reveal them.
        values = inputs.take(columns)[inputs.present]
        once = values[first_samples(inputs, patients)[inputs.present]]
        mean, spread = np.nanmean(once, 0), np.nanstd(once, 0)
        spread = np.hypot(spread, np.median(spread) + 1e-6)
        values = np.where(np.isnan(values), mean, values)
        held_out, seen = np.split(rng.permutation(pools.members.shape[0]), [-(-pools.members.shape[0] // 4)])
        count = max(1, min(PROGRAMMES, len(seen), len(columns) // 15))
        training_pools = replace(
            pools, shared=pools.shared[:, :0], members=pools.members[seen if len(seen) else held_out]
        )
        check = cls(columns, mean, spread, training_pools.axes((values - mean) / spread, count))
        if len(columns) >= MIN_LANDMARKS:
            unseen = values[(pools.members[held_out] @ pools.averaging).indices[:MAX_HELD_OUT]]
            similarity, structure = np.transpose([check.scores(sample) for sample in unseen])
            check.usual_similarity = float(1 - 1.5 * (1 - np.quantile(similarity, 0.02)))
            if len(seen):
                check.least_structure = float(min(LEAST_STRUCTURE, np.quantile(structure, 0.05) / 3))
        check.programmes = pools.axes((values - mean) / spread, count)
        return check

    def scores(self, sample: np.ndarray) -> tuple[float, float]:
        """Score one sample's resemblance to the training samples.

        Parameters
        ----------
        sample : ndarray of shape (landmarks,)
            With NaN for missing features.

        Returns
        -------
        similarity : float
            The correlation with the mean training profile.
        structure : float
            The F ratio of the programmes, once a quadratic trend on the mean profile is taken out.
        """
        known = ~np.isnan(sample)
        value, mean, spread = (part[known].astype(float) for part in (sample, self.mean, self.spread))
        if np.ptp(value) < 1e-4 or np.ptp(mean) == 0:
            return 0.0, 0.0
        trend = np.vander(mean, 3) / spread[:, None]
        design = np.column_stack([trend, self.programmes[known], value / spread])
        squares = np.asarray(np.linalg.qr(design, mode="r"))[3:, -1] ** 2
        weights = np.arange(1, len(squares)) ** -0.5  # the leading programmes matter most
        explained = np.average(squares[:-1], weights=weights)
        structure = explained / (squares[-1] / (len(value) - design.shape[1] + 1) + 1e-12)
        return np.corrcoef(value, mean)[0, 1], structure

    def judge(self, inputs: Inputs, abundances: Callable[[], Inputs] | None = None) -> list[Verdict]:
        """Give a verdict on each sample. One with too few landmarks to judge by counts as familiar.

        Parameters
        ----------
        inputs : Inputs
            The omic, on the model's scale.
        abundances : callable, optional
            Gives the omic as measured, if the model's scale is by rank and so hides its signs.
        """

        @cache
        def centred() -> np.ndarray:
            values = abundances().take(self.columns) if abundances else np.zeros((len(inputs.rows), 0))
            return (values < 0).sum(1) > CENTRED_SHARE * np.isfinite(values).sum(1)

        def verdict(number: int, sample: np.ndarray) -> Verdict:
            return self._verdict(sample, lambda: centred()[number])

        if inputs.computed.get("verdicts", [None])[0] is not self:  # Controls asks too
            inputs.computed["verdicts"] = self, list(starmap(verdict, enumerate(inputs.take(self.columns))))
        return inputs.computed["verdicts"][1]

    def _verdict(self, sample: np.ndarray, is_centred: Callable[[], bool]) -> Verdict:
        if (~np.isnan(sample)).sum() < MIN_LANDMARKS:
            return Verdict.FAMILIAR  # too little to tell by; coverage decides
        similarity, structure = self.scores(sample)
        has_profile = self.usual_similarity > MEANINGFUL_SIMILARITY
        if similarity < LEAST_SIMILARITY and (has_profile or structure < 2 * self.least_structure):
            return Verdict.UNRECOGNISABLE
        if has_profile and similarity < MEANINGFUL_SIMILARITY and is_centred():
            return Verdict.UNRECOGNISABLE
        foreign = has_profile and similarity < self.usual_similarity
        if structure < (LEAST_FOREIGN_STRUCTURE if foreign else self.least_structure):
            return Verdict.OTHER_TISSUE
        return Verdict.OTHER_PLATFORM if foreign else Verdict.FAMILIAR
