"""Clustering by a Gaussian mixture with one shared covariance, and its consensus over subsamples.

scikit-learn's mixture is several times slower on small data, and a run fits more than a thousand.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import average, fcluster, ward
from scipy.spatial.distance import squareform

ROUNDS = 20
SETTLED = 0.01
"""EM stops once no membership moves by more than this."""
SHRINKAGE = 2.0
"""Times axes per sample, the share of the mean variance that is added to the covariance's diagonal."""
SUBSAMPLES, SUBSAMPLE_SHARE = 50, 0.8


class Mixture(NamedTuple):
    """Gaussian groups with one covariance, and so with linear boundaries.

    Attributes
    ----------
    means : array of shape (groups, axes)
    precision : array of shape (axes, axes)
    shares : array of shape (groups,)
    """

    means: np.ndarray
    precision: np.ndarray
    shares: np.ndarray

    def scores(self, x: np.ndarray) -> np.ndarray:
        """Compute each group's log posterior up to a constant, as samples × groups.

        Parameters
        ----------
        x : array of shape (samples, axes)
        """
        coef = self.means @ self.precision
        return x @ coef.T - (coef * self.means).sum(1) / 2 + np.log(self.shares)

    def groups(self, x: np.ndarray) -> np.ndarray:
        """Give the number of each sample's likeliest group.

        Parameters
        ----------
        x : array of shape (samples, axes)
        """
        return self.scores(x).argmax(1)

    def log_likelihood(self, x: np.ndarray) -> float:
        """Compute the samples' mean log likelihood.

        Parameters
        ----------
        x : array of shape (samples, axes)
        """
        each = np.logaddexp.reduce(self.scores(x), axis=1) - (x @ self.precision * x).sum(1) / 2
        return float(each.mean() + np.linalg.slogdet(self.precision / (2 * np.pi))[1] / 2)


class Consensus(NamedTuple):
    """How a clustering repeats in subsamples of the patients.

    Attributes
    ----------
    matrix : array of shape (samples, samples)
        Of the subsamples that held both samples, the share that grouped them together.
    mixture : Mixture
        Fitted to all samples, starting from the matrix's average-linkage clusters.
    overlaps : array of shape (subsamples, groups)
        Each group's Jaccard overlap with its best match in the subsample.
    """

    matrix: np.ndarray
    mixture: Mixture
    overlaps: np.ndarray

    @property
    def ambiguous(self) -> float:
        """The proportion of ambiguous clustering (PAC): pairs with a consensus between 0.1 and 0.9."""
        pairs = squareform(self.matrix, checks=False)
        return float(np.mean((pairs > 0.1) & (pairs < 0.9)))


def fit_mixture(x: np.ndarray, start: np.ndarray) -> Mixture:
    """Fit the mixture by EM.

    Parameters
    ----------
    x : array of shape (samples, axes)
    start : array of shape (samples,)
        Each sample's first group.
    """
    members, second_moment = (start[:, None] == np.unique(start)) * 1.0, x.T @ x / len(x)
    for _ in range(ROUNDS):
        sizes = members.sum(0) + 1e-9
        means, shares = members.T @ x / sizes[:, None], sizes / len(x)
        covariance = second_moment - (means.T * shares) @ means
        ridge = SHRINKAGE * np.trace(covariance) / len(x) + 1e-9
        mixture = Mixture(means, np.linalg.inv(covariance + ridge * np.eye(x.shape[1])), shares)
        scores = mixture.scores(x)
        likelihood = np.exp(scores - scores.max(1, keepdims=True))
        before, members = members, likelihood / likelihood.sum(1, keepdims=True)
        if np.abs(members - before).max() < SETTLED:
            break
    return mixture


def mixtures(x: np.ndarray, ks: Sequence[int]) -> list[Mixture]:
    """Fit a mixture for each number of groups.

    Each is the likelier of two: one started from Ward's clusters, and one from the next larger mixture with
    two groups merged. Ward's method alone slices a long gradient, and misses groups along a shorter axis.

    Parameters
    ----------
    x : array of shape (samples, axes)
    ks : sequence of int
    """
    tree, found = ward(x), dict[int, Mixture]()
    for k in sorted(ks, reverse=True):
        starts = [fcluster(tree, k, "maxclust")]
        if k + 1 in found and len(found[k + 1].means) > k:
            starts.append(_closest_merged(x, found[k + 1]))
        found[k] = max((fit_mixture(x, start) for start in starts), key=lambda fit: fit.log_likelihood(x))
    return [found[k] for k in ks]


def _closest_merged(x: np.ndarray, mixture: Mixture) -> np.ndarray:
    """Each sample's group, once the two with the least Mahalanobis distance are one."""
    steps = mixture.means[:, None] - mixture.means
    distances = (steps @ mixture.precision * steps).sum(2)
    np.fill_diagonal(distances, np.inf)
    first, second = np.unravel_index(distances.argmin(), distances.shape)
    groups = mixture.groups(x)
    return np.where(groups == second, first, groups)


def consensus_clusterings(x: np.ndarray, ks: Sequence[int], rng: np.random.Generator) -> list[Consensus]:
    """Cluster random subsamples, and find their consensus for each number of groups (Monti et al. 2003).

    Parameters
    ----------
    x : array of shape (samples, axes)
    ks : sequence of int
    rng : Generator
    """
    found = np.full((len(ks), SUBSAMPLES, len(x)), -1)
    for subsample in range(SUBSAMPLES):
        rows = rng.permutation(len(x))[: round(SUBSAMPLE_SHARE * len(x))]
        found[:, subsample, rows] = [mixture.groups(x[rows]) for mixture in mixtures(x[rows], ks)]
    return [_consensus(x, *each) for each in zip(found, ks, mixtures(x, ks), strict=True)]


def _consensus(x: np.ndarray, groups: np.ndarray, k: int, plain: Mixture) -> Consensus:
    """`groups` is subsamples × samples, with -1 for a sample that was not drawn."""
    members, drawn = (groups[..., None] == np.arange(k)) * 1.0, (groups >= 0) * 1.0
    side_by_side = np.hstack(list(members))
    matrix = side_by_side @ side_by_side.T / (drawn.T @ drawn).clip(1)
    start = fcluster(average(squareform(1 - matrix, checks=False)), k, "maxclust")
    # Average linkage may spend a cluster on one stray sample, so the plain fit to all gets its chance too.
    mixture = max([fit_mixture(x, start), plain], key=lambda fit: _agreement(fit, x, matrix))
    by_size = np.argsort(-np.bincount(mixture.groups(x), minlength=len(mixture.means)), kind="stable")
    mixture = Mixture(mixture.means[by_size], mixture.precision, mixture.shares[by_size])
    final = np.eye(len(by_size))[mixture.groups(x)]
    shared = final.T @ members
    either = (drawn @ final)[:, :, None] + members.sum(1)[:, None] - shared
    return Consensus(matrix, mixture, (shared / either.clip(1)).max(2))


def _agreement(mixture: Mixture, x: np.ndarray, matrix: np.ndarray) -> tuple[int, float]:
    """How many groups have members, then how closely they match the consensus."""
    groups = mixture.groups(x)
    return len(np.unique(groups)), -float(np.abs((groups[:, None] == groups) - matrix).mean())
