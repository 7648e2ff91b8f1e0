"""Which kind of control, if any, a sample resembles more than it does the tumours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.recognition.projection import factor_loadings, gls_weights, positions
from deepautoglioma.stats.axes import damped
from deepautoglioma.stats.disclosure import Pools
from deepautoglioma.stats.quantiles import onto_reference

FACTORS = 10
NUISANCE_SCALE = 0.15
"""Scales the tumours' factor loadings where they are treated as nuisance. Removing those factors fully would
leave only fine detail to judge by, and that is where batches differ."""
HALFWAY = 0.5
DILUENT_LIMITS = {True: 0.65, False: 0.8}
"""The limits for normal tissue, by whether values are ranked. They lie past halfway because impure tumours
resemble normal tissue too, and those are left to the estimate of tumour purity."""


@dataclass
class ControlCheck:
    """The line from the tumours' mean profile to that of each kind of control, in one omic.

    It holds means, spreads and leading axes, and no sample's values.
    """

    features: pd.Index
    typical_ranks: np.ndarray | None
    """For an omic with no absolute scale, the profile that each sample is mapped onto by rank."""
    centre: np.ndarray
    scale: np.ndarray
    platforms: np.ndarray
    """Features × tumour cohorts: how each cohort's mean differs from `centre`, in units of `scale`."""
    programmes: np.ndarray
    """Features × factors: how tumours vary within a cohort."""
    kinds: list[str]
    contrasts: np.ndarray
    """Features × kinds: each kind's mean less the tumours', in units of `scale`; 0 where unknown."""
    weights: np.ndarray
    limits: np.ndarray
    """For each kind, the resemblance past which a sample is taken for it; NaN if it cannot be told apart."""

    @classmethod
    def fit(
        cls,
        tumours: Sequence[pd.DataFrame],
        controls: Sequence[Mapping[str, pd.DataFrame]],
        diluents: Sequence[str],
        ranked: bool,
        pools: Pools | None = None,
        once: np.ndarray | None = None,
    ) -> Self:
        """Learn the profiles of tumours and controls, from cohorts that may come from several platforms.

        Parameters
        ----------
        tumours : sequence of DataFrame
            Each cohort's samples × features. All frames have the same columns, with NaN for absent values.
        controls : sequence of mappings
            For each cohort, its samples of each kind.
        diluents : sequence of str
            The kinds that are normal tissue, which tumours may be diluted with.
        ranked : bool
            Whether only the order of a sample's values counts, as in expression.
        pools : Pools, optional
            Pools of similar patients, if only one tumour cohort has several samples. Made anew by default.
        once : bool array, optional
            Marks one sample of each patient in the first tumour cohort. Only these enter its mean and SD:
            a mean of all samples, less the model's other means, would reveal a patient's second sample.
        """
        counted = [tumours[0] if once is None else tumours[0][once], *tumours[1:]]
        typical_ranks = _typical_ranks(counted) if ranked else None

        def scaled(frame: pd.DataFrame) -> pd.DataFrame:
            return pd.DataFrame(_on_scale(frame.to_numpy(np.float32), typical_ranks))

        groups = [scaled(frame) for frame in tumours]
        others = [{kind: scaled(frame) for kind, frame in cohort.items()} for cohort in controls]
        counted = [groups[0] if once is None else groups[0][once], *groups[1:]]
        means = pd.concat([group.mean() for group in counted], axis=1)
        cohorts = [*counted, *(pd.concat(cohort.values()) for cohort in others)]
        within_variance = _pooled_variance(cohorts)
        centre, scale = means.mean(axis=1), damped(np.sqrt(within_variance + means.var(axis=1, ddof=0)))

        def standard(differences: pd.DataFrame) -> np.ndarray:
            return differences.div(scale, axis=0).fillna(0).to_numpy(np.float32)

        kinds = sorted({kind for cohort in others for kind in cohort})
        profiles = {
            kind: pd.concat([cohort[kind].mean() for cohort in others if kind in cohort], axis=1).mean(axis=1)
            for kind in kinds
        }
        contrasts = standard(pd.DataFrame(profiles).sub(centre, axis=0))
        # Every cohort has the same weight, whatever its size.
        within = [
            standard((group - group.mean()).T).T / len(group) ** 0.5 for group in groups if len(group) > 1
        ]
        stacked = np.vstack(within) * (sum(map(len, within)) / len(within)) ** 0.5
        pools = pools or Pools.of(stacked, np.arange(len(stacked)))
        is_normal = np.isin(kinds, diluents)
        check = cls(
            features=tumours[0].columns,
            typical_ranks=typical_ranks,
            centre=centre.to_numpy(np.float32),
            scale=np.asarray(scale, np.float32),
            platforms=standard(means.sub(centre, axis=0)),
            programmes=factor_loadings(pools, stacked, FACTORS),
            kinds=kinds,
            contrasts=contrasts,
            weights=contrasts,
            limits=np.where(is_normal, DILUENT_LIMITS[ranked], HALFWAY),
        )
        reliability = (within_variance / scale**2).fillna(0).to_numpy()[:, None]
        return replace(check, weights=check._feature_weights(reliability, only_lower=is_normal & ranked))

    def _feature_weights(self, reliability: np.ndarray, only_lower: np.ndarray) -> np.ndarray:
        """How much each feature counts towards each kind, as features × kinds.

        `reliability` is the share of a feature's variance that lies within cohorts: a batch shifts any
        feature, but a real difference lies in features that vary within cohorts too. The kinds marked in
        `only_lower` (normal tissue, in expression) are recognised only by lacking the tumours' genes. Their
        own genes differ by site (grey and white matter), and are nearly as high in a half-normal tumour.
        """
        weights = gls_weights(self.contrasts, self._platform_nuisance) * reliability**2
        weights = weights * (self.contrasts != 0)
        return np.where(only_lower & (weights > 0), 0, weights).astype(np.float32)

    def with_kind(self, kind: str, contrast: np.ndarray, weights: np.ndarray, limit: float) -> Self:
        """A copy with one more kind, which is described by the caller and not by samples.

        Parameters
        ----------
        kind : str
        contrast, weights : arrays of shape (features,)
        limit : float
        """
        return replace(
            self,
            kinds=[*self.kinds, kind],
            contrasts=np.column_stack([self.contrasts, contrast]).astype(np.float32),
            weights=np.column_stack([self.weights, weights]).astype(np.float32),
            limits=np.append(self.limits, limit),
        )

    def resemblance(self, values: np.ndarray) -> np.ndarray:
        """Measure how far each sample lies from the tumours towards each kind of control.

        Parameters
        ----------
        values : array of shape (samples, features)
            As measured, in the order of `features`, with NaN for absent values.

        Returns
        -------
        array of shape (samples, kinds)
            0 at the average tumour and 1 at the average control; NaN if the sample has too few features.
        """
        standard = (_on_scale(values, self.typical_ranks) - self.centre) / self.scale
        nuisance = np.hstack([self._platform_nuisance, NUISANCE_SCALE * self.programmes])
        return positions(standard, self.contrasts, self.weights, nuisance)

    @property
    def tumour_profiles(self) -> pd.DataFrame:
        """Tumour cohorts × features: each cohort's mean, with NaN for the features that it lacks."""
        offsets = np.where((self.platforms != 0) | (self.platforms.shape[1] == 1), self.platforms, np.nan)
        return pd.DataFrame(self.centre + offsets.T * self.scale, columns=self.features)

    @property
    def _platform_nuisance(self) -> np.ndarray:
        """The known platforms, and any smooth change of scale."""
        trend = np.vander(self.centre - np.nanmean(self.centre), 3) / self.scale[:, None]
        return np.hstack([self.platforms, np.nan_to_num(trend)])


def _typical_ranks(tumours: Sequence[pd.DataFrame]) -> np.ndarray:
    means = pd.concat([frame.mean().rank(pct=True) for frame in tumours], axis=1).mean(axis=1)
    return means.fillna(0.5).rank(pct=True, method="first").to_numpy(np.float32)


def _on_scale(values: np.ndarray, typical_ranks: np.ndarray | None) -> np.ndarray:
    if typical_ranks is None or not len(values):
        return values
    in_order = np.argsort(typical_ranks)
    return np.array([onto_reference(sample, typical_ranks, in_order) for sample in values])


def _pooled_variance(cohorts: Sequence[pd.DataFrame]) -> pd.Series:
    """The mean of the cohorts' variances, in which a handful of samples counts for less."""
    variances = pd.concat([cohort.var() for cohort in cohorts], axis=1)
    weights = variances.notna() * [min(len(cohort), 30) for cohort in cohorts]
    return (variances * weights).sum(axis=1) / weights.sum(axis=1)
