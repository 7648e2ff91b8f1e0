"""Summaries that cannot be traced to one patient: what a shared model may hold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from deepautoglioma.stats.axes import principal_axes

MIN_GROUP = 4
"""The fewest patients behind any stored profile."""
LEADING_AXES = 32
MOST_LEVERAGE = 0.5
"""The largest leverage that one patient may have on an axis, or on the leading axes together."""


@dataclass(frozen=True)
class Pools:
    """Stand-ins for the patients, to learn axes from (microaggregation).

    Past the first few, the principal axes of the patients themselves are single patients' profiles. So only
    the leading axes that many patients share are kept as they are, and what they leave is summed over pools
    of MIN_GROUP or more similar patients.
    """

    averaging: csr_array
    """Patients × samples. A patient counts once, however many samples they have, and an outlier less."""
    shared: np.ndarray
    """Patients × leading axes, orthonormal."""
    members: csr_array
    """Pools × patients, orthonormal."""

    @classmethod
    def of(cls, x: np.ndarray, patients: np.ndarray) -> Self:
        """Group similar patients into pools.

        Parameters
        ----------
        x : ndarray
            Samples × features, centred, without NaN.
        patients : ndarray
            Each sample's patient.
        """
        patient = pd.factorize(patients)[0]
        shares, cells = (1 / np.bincount(patient))[patient].astype(np.float32), (patient, np.arange(len(x)))
        averaging = csr_array((shares * damping(csr_array((shares, cells)) @ x)[patient], cells))
        profiles = averaging @ x
        profiles -= profiles.mean(0)
        scores = profiles @ principal_axes(profiles, LEADING_AXES)
        unit = scores / (np.linalg.norm(scores, axis=0) + 1e-9)
        shared = np.cumsum(unit**2, axis=1).max(0) <= MOST_LEVERAGE
        shared[max(0, len(scores) // (2 * MIN_GROUP) - 2) :] = False  # none in a small cohort
        pools = _split_into_pools(scores, np.arange(len(scores)), min(MIN_GROUP, len(scores) // 2 or 1))
        sizes = np.array([len(pool) for pool in pools])
        weights = np.repeat(sizes**-0.5, sizes).astype(np.float32)
        members = csr_array((weights, (np.repeat(np.arange(len(pools)), sizes), np.concatenate(pools))))
        return cls(averaging, unit[:, shared], members)

    def axes(self, x: np.ndarray, count: int) -> np.ndarray:
        """Principal axes that single out no patient, as features × count; zero columns past their rank.

        Parameters
        ----------
        x : ndarray
            Any features of the samples that were pooled, centred.
        count : int
            How many axes to give.
        """
        profiles = self.averaging @ x
        profiles -= profiles.mean(0)  # else the sum of the pools would reveal the down-weighted outliers
        leading = self.shared.T @ profiles
        rest = self.members @ profiles - self.members @ self.shared @ leading
        axes = principal_axes(np.vstack([leading, rest]), count)
        # A pool and a leading axis can differ by one patient, who then has an axis to themselves.
        squares = (profiles @ axes) ** 2
        return axes * (squares.max(0) <= MOST_LEVERAGE * squares.sum(0))


def damping(x: np.ndarray) -> np.ndarray:
    """Factors that cap each row's norm at the upper quartile, so that no outlier dominates a sum.

    Parameters
    ----------
    x : ndarray
        Samples × features, centred.
    """
    length = np.linalg.norm(x, axis=1) + 1e-9
    return np.minimum(1, np.quantile(length, 0.75) / length).astype(np.float32)


def to_standard_error(summary: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Round means to about their standard error.

    One patient moves a mean by far less, so the difference of two rounded means does not show them.

    Parameters
    ----------
    summary : ndarray
        Means of some rows of `x`.
    x : ndarray
        Samples × features.
    """
    step = 2 ** np.round(np.log2(2 * x.std(0) / np.sqrt(len(x)) + 1e-9))
    return (np.round(summary / step) * step).astype(np.float32)


def past_one_patient(weights: np.ndarray, patients: float) -> np.ndarray:
    """Round weights on features, so that the rounding error outweighs any one patient's part in them.

    Two sums over nearly the same patients, such as a classifier's weights and the leading axis, would
    otherwise differ by just the odd one out.

    Parameters
    ----------
    weights : ndarray
        Any leading axes × features × directions.
    patients : float
        How many patients they were learnt from.
    """
    size = np.sqrt((weights**2).sum(-2, keepdims=True) / (weights != 0).sum(-2, keepdims=True).clip(1))
    step = np.maximum(size * min(5 / np.sqrt(patients), 1), 1e-30)
    return (np.round(weights / step) * step).astype(np.float32)


def shared_quantile(x: np.ndarray, quantile: float) -> np.ndarray:
    """Each column's mean of the MIN_GROUP values nearest a quantile, which alone is one patient's value.

    Parameters
    ----------
    x : ndarray
        Samples × features; NaN is left out.
    quantile : float
        0 for the minimum, 0.5 for the median, 1 for the maximum.
    """
    known = (~np.isnan(x)).sum(0)
    first = np.round(quantile * np.maximum(known - MIN_GROUP, 0)).astype(int)
    ranks = np.minimum(first + np.arange(MIN_GROUP)[:, None], known - 1)
    return np.take_along_axis(np.sort(x, 0), ranks, 0).mean(0)  # sorting puts NaN last


def _split_into_pools(scores: np.ndarray, members: np.ndarray, least: int) -> list[np.ndarray]:
    """Halve the members along about their first principal axis, until a half would be under `least`."""
    if len(members) < 2 * least:
        return [members]
    centred = (scores[members] - scores[members].mean(0)).astype(float)
    position = centred @ (centred.T @ (centred @ centred[(centred**2).sum(1).argmax()]))
    in_order = members[np.argsort(position, kind="stable")]
    cut = len(members) // 2 if len(members) < 3 * least else len(members) // (2 * least) * least
    return _split_into_pools(scores, in_order[:cut], least) + _split_into_pools(scores, in_order[cut:], least)
