"""Whether samples fall into groups, or are one cloud that any clustering would merely slice.

Tests of how compact the clusters are, such as SigClust, take a skewed cloud for two groups. This one asks for
a valley of density between them, which a cloud with one peak lacks whatever its skew.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import single

from deepautoglioma.stats.mixture import Mixture, mixtures

NULL_CLOUDS = 199
HALF_WINDOW = 1 / 6
"""As a share of the distance between two groups' centres."""
WINDOWS = np.linspace(0, 1, 9)


class CloudTest(NamedTuple):
    """The deepest valley that clustering finds in the samples, and in each simulated cloud."""

    observed: float
    null: np.ndarray

    @property
    def p(self) -> float:
        """The Monte Carlo p-value of one cloud, allowing for every number of groups tried."""
        return self.p_of(self.observed)

    def p_of(self, separation: float) -> float:
        """Give the chance that one cloud shows a valley at least this deep.

        Parameters
        ----------
        separation : float
        """
        return float((1 + np.sum(self.null >= separation)) / (1 + len(self.null)))


def separations(x: np.ndarray, mixture: Mixture) -> np.ndarray:
    """Measure the valley between each two groups, along their discriminant.

    Parameters
    ----------
    x : array of shape (samples, axes)
    mixture : Mixture

    Returns
    -------
    array of shape (pairs,)
        In the order of `itertools.combinations`. A z-score: by how much the emptiest window between the two
        centres holds fewer samples than the window at the lower centre. 0 if there is no valley.
    """
    groups, found = mixture.groups(x), []
    for first, second in combinations(range(len(mixture.means)), 2):
        step = mixture.means[second] - mixture.means[first]
        direction = mixture.precision @ step
        along = (x[(groups == first) | (groups == second)] - mixture.means[first]) @ direction
        counts = (np.abs(along[:, None] / (step @ direction + 1e-30) - WINDOWS) < HALF_WINDOW).sum(0)
        peak, valley = min(counts[0], counts[-1]), counts.min()
        found.append((peak - valley) / np.sqrt(max(peak + valley, 1)))
    return np.array(found)


def deepest_split(x: np.ndarray, ks: Sequence[int]) -> float:
    """Find the deepest valley that cuts the samples in two, over several numbers of groups.

    Two groups with a third between them are not apart, so the groups are joined by single linkage, and the
    last join counts.

    Parameters
    ----------
    x : array of shape (samples, axes)
    ks : sequence of int
    """
    valleys = (separations(x, mixture) for mixture in mixtures(x, ks))
    return max((float(single(pairs)[-1, 2]) for pairs in valleys if len(pairs)), default=0.0)


def one_cloud_test(
    x: np.ndarray, ks: Sequence[int], rng: np.random.Generator, clouds: int = NULL_CLOUDS
) -> CloudTest:
    """Test the samples against single clouds of the same size and covariance, clustered in the same way.

    The clouds are uniform, as in the gap statistic. A flat cloud shows chance valleys more readily than a
    peaked one, so that an even gradient is not taken for groups.

    Parameters
    ----------
    x : array of shape (samples, axes)
    ks : sequence of int
        The numbers of groups to try.
    rng : Generator
    clouds : int, default 199
    """
    spread = np.linalg.svd(x - x.mean(0), compute_uv=False) / np.sqrt(len(x))
    shape = len(x), len(spread)
    null = [deepest_split(rng.uniform(-1, 1, shape) * np.sqrt(3) * spread, ks) for _ in range(clouds)]
    return CloudTest(deepest_split(x, ks), np.array(null))
